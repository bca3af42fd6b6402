"""Storing the labels of files, all of them or none."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from annotation.documents import Annotation
from annotation.formats import LabelledText, read_label_files
from annotation.formats.checking import Renames
from annotation.progress import SILENT, Progress
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from workbench.corpus.limits import DOCUMENT_CHARACTERS
from workbench.guidelines.versions import record_current
from workbench.store.database import transaction
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, annotated_documents, append_annotation, stored_spans
from workbench.store.splits import set_split, stored_splits
from workbench.workspace import Workspace

Outcome = Literal["added", "replaced", "unchanged", "outdated"]


@dataclass
class LabelImport:
    documents: int = 0
    """Distinct texts in the files."""
    new_documents: int = 0
    added: int = 0
    """This and the next three count versions: one person's labels, or the final ones, for one document."""
    replaced: int = 0
    unchanged: int = 0
    outdated: int = 0
    """Imported before and revised since. The revision stands."""
    annotators: list[str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def import_labels(
    workspace: Workspace,
    paths: Sequence[Path],
    annotator: str | None = None,
    split: str | None = None,
    renames: Renames | None = None,
    progress: Progress = SILENT,
) -> LabelImport:
    db, guidelines = workspace.db, workspace.guidelines
    if annotator is not None and not (annotator := annotator.strip()):
        raise UserError("The annotator's name is empty. Give one, or leave --annotator out for final labels.")
    progress.stage("Reading labels")
    files = read_label_files(paths, guidelines.ontology, renames, annotator, _known_annotators(db))
    if not files.texts:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in files.left_out.items()) or "no entries"
        raise UserError(f"There are no labelled texts in {', '.join(map(str, paths))} ({reasons}).")
    if len((longest := max(files.texts, key=lambda labelled: len(labelled.text))).text) > DOCUMENT_CHARACTERS:
        raise UserError(
            f"{longest.source}: the text that begins “{longest.text[:40]}” has {len(longest.text):,} characters, "
            f"and the limit is {DOCUMENT_CHARACTERS:,}. Split it into several documents."
        )
    names = {one.annotator for labelled in files.texts for one in labelled.annotations if one.annotator}
    report = LabelImport(len(files.texts), annotators=sorted(names), left_out=dict(files.left_out), notes=files.notes)
    progress.stage("Storing labels", len(files.texts))
    with transaction(db):
        documents_before, splits_before, moved = db["documents"].count, stored_splits(db), 0
        for labelled in files.texts:
            key = _add_document(db, labelled)
            # --split is an order, while a split that a file remembers only places documents that have none.
            if side := split or splits_before.get(key) or labelled.split:
                moved += splits_before.get(key, side) != side
                set_split(db, key, side)
            origin = Origin(labelled.source, record_current(workspace))
            for annotation in labelled.annotations:
                outcome = _outcome(db, guidelines.ontology, key, annotation, origin)
                if outcome in ("added", "replaced"):
                    append_annotation(db, key, annotation, origin)
                setattr(report, outcome, getattr(report, outcome) + 1)
            progress.advance()
        report.new_documents = db["documents"].count - documents_before
    if moved:
        report.notes.append(f"Documents moved to {split} from another split: {moved:,}.")
    return report


def _known_annotators(db: Database) -> list[str]:
    names = db.execute("select name from annotators union all select distinct annotator from annotations")
    return [name for (name,) in names if name]


def _add_document(db: Database, labelled: LabelledText) -> int:
    return add_labelled_text(
        db,
        labelled.text,
        id=labelled.id,
        doi=labelled.doi,
        title=labelled.title,
        year=labelled.year,
        source=labelled.source,
    )


def _outcome(db: Database, ontology: Ontology, key: int, annotation: Annotation, origin: Origin) -> Outcome:
    work = (set(annotation.spans), annotation.disputed, annotation.unsure, annotation.note)
    stored = next(annotated_documents(db, ontology, [key]), None)
    if stored is None:
        return "added"
    current = next((one for one in stored.annotations if one.annotator == annotation.annotator), None)
    # An export of an open dispute, read back: as final labels it would hide the dispute from the curator.
    is_open = annotation.annotator is None and (stored.edits_since_final if current else annotation.disputed)
    if is_open and work[:2] == (set(stored.settled.spans), stored.settled.disputed):
        return "unchanged"
    if current is None:
        return "added"
    if work == (set(current.spans), current.disputed, current.unsure, current.note):
        return "unchanged"
    # Reading an old file again must not undo a curator's decision, though a file may take back its own change.
    history = db.execute(
        """select spans, disputed, unsure, note from annotations
        where document = ? and annotator is ? and spans is not null""",
        (key, annotation.annotator),
    )
    seen = any(
        work == (set(stored_spans(spans, ontology)), tuple(map(tuple, json.loads(disputed))), unsure, note)
        for spans, disputed, unsure, note in history
    )
    return "outdated" if seen and current.origin.source != origin.source else "replaced"
