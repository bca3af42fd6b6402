import pytest

from annotation.documents import Annotation, Span
from workbench.guidelines.drafts import current_draft, save_text
from workbench.guidelines.publishing import publish
from workbench.guidelines.versions import record_current
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, append_annotation
from workbench.store.splits import set_split


class Curator:
    def __init__(self, workspace):
        self.workspace = workspace

    def label(self, text, annotator=None, split=None, **wordings):
        """Marks the first mention of the wording given for each label."""
        db = self.workspace.db
        key = add_labelled_text(db, text, source="test")
        spans = [Span(text.index(one), text.index(one) + len(one), label) for label, one in wordings.items()]
        append_annotation(db, key, Annotation(annotator, tuple(spans)), Origin("test", record_current(self.workspace)))
        if split:
            set_split(db, key, split)
        return key

    @property
    def draft(self):
        return current_draft(self.workspace)

    def reword(self, old, new, opened=None, author="curator-a"):
        opened = opened or self.draft
        assert old in opened.content.text
        return save_text(self.workspace, opened.content.text.replace(old, new), opened.key, author)

    def edit_file(self, name, old, new):
        path = self.workspace.guidelines.folder / name
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    def publish(self):
        return publish(self.workspace, self.draft.key, "curator-a")


@pytest.fixture
def curator(workspace):
    return Curator(workspace)
