import pytest

from annotation.documents import Annotation, Span
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, annotated_documents, append_annotation


class Desk:
    """Labels given by their wording: "PEO" is a polymer, ("PEO", "MONOMER") is not, and every mention is marked."""

    def __init__(self, workspace):
        self.workspace = workspace

    def spans(self, text, *marks):
        found = []
        for mark in marks:
            wording, label = (mark, "POLYMER") if isinstance(mark, str) else mark
            starts = [start for start in range(len(text)) if text.startswith(wording, start)]
            found += [Span(start, start + len(wording), label) for start in starts]
        return tuple(sorted(found))

    def label(self, text, annotator, *marks, round=None, edited_by=None, source="a file", served=None, **remarks):
        db = self.workspace.db
        key = add_labelled_text(db, text, source="test")
        if round:
            db.execute(
                "insert or ignore into rounds values (?, 'label', '', '', '2024-01-01', null, 0, '{}', '{}')", (round,)
            )
        origin = Origin(source, "v", round, edited_by, served)
        append_annotation(db, key, Annotation(annotator, self.spans(text, *marks), **remarks), origin)
        return key

    def relabel(self, text, annotator, *marks, **remarks):
        self.workspace.db.execute(
            "insert or ignore into rounds values (9, 'relabel', '', '', '2024-01-01', null, 0, '{}', '{}')"
        )
        return self.label(text, annotator, *marks, round=9, source="a later task", **remarks)

    def stored(self, key):
        return next(annotated_documents(self.workspace.db, self.workspace.guidelines.ontology, [key]))

    def settled(self, key):
        """The wordings with their labels, and those that are masked."""
        found = self.stored(key).settled
        return (
            [(found.text[span.start : span.end], span.label) for span in found.spans],
            [found.text[start:end] for start, end in found.disputed],
        )


@pytest.fixture
def desk(workspace):
    return Desk(workspace)
