"""Storing a curator's work as final labels, and taking it back."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from annotation.adjudication.conflicts import Spans, tangled
from annotation.adjudication.decisions import Stretch
from annotation.documents import Annotation, Span
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from workbench.adjudication.worksheet import Worksheet, arrived_since, lay_out, open_worksheet, with_unsaved_work
from workbench.guidelines.versions import record_current
from workbench.store.adjudications import (
    add_to_decision,
    decided_documents,
    decision_origin,
    document_as_of,
    document_stamp,
    mark_skip_read,
    noted_skips,
    start_decision,
)
from workbench.store.database import transaction
from workbench.store.labels import append_annotation, withdraw_annotation
from workbench.workspace import Workspace


class Saved(NamedTuple):
    decision: int
    stamp: int


class Undone(NamedTuple):
    documents: list[int]
    summary: str


class Overtaken(UserError):
    """The document changed while the curator worked on it. `sheet` holds both sides' work."""

    def __init__(self, sheet: Worksheet, stamp: int) -> None:
        names = [
            version.annotator or version.origin.edited_by or "An import" for version in arrived_since(sheet, stamp)
        ]
        super().__init__(
            f"Not saved yet. {' and '.join(names) or 'Somebody'} changed this document while you worked on it. "
            "Your decisions are kept, and any that the change goes against are open again. Look, then save again."
        )
        self.sheet = sheet


def checked_spans(text: str, spans: Iterable[tuple[int, int, str]], ontology: Ontology) -> Spans:
    checked = []
    for start, end, written in spans:
        label = ontology.resolve(written)
        if label is None:
            raise UserError(f"There is no label {written}. Choose one of {', '.join(ontology.names)}.")
        checked.append(Span(*checked_stretch(text, (start, end)), label))
    if tangled(ordered := tuple(sorted(checked))):
        raise UserError("Final labels cannot nest or cross. Remove one of the spans that overlap.")
    return ordered


def checked_stretch(text: str, stretch: Stretch) -> Stretch:
    start, end = stretch
    if not 0 <= start < end <= len(text):
        raise UserError(f"{start} to {end} is not a stretch of this text, which has {len(text)} characters.")
    return stretch


def save_work(workspace: Workspace, key: int, work: Annotation, stamp: int, curator: str) -> Saved:
    """Make this the document's final labels, unless anybody's labels on it have changed since `stamp`."""
    db = workspace.db
    with transaction(db):
        sheet = open_worksheet(workspace, key)
        if sheet.stamp != stamp:
            raise Overtaken(with_unsaved_work(workspace, sheet, work, stamp), stamp)
        left = f", {len(work.disputed):,} left open" if work.disputed else ""
        decision = start_decision(db, curator, f"Saved {sheet.found.document.id}{left}")
        add_to_decision(db, decision, key, work, decision_origin(decision, curator, record_current(workspace)))
        # The editor shows these notes above the text.
        for skip in noted_skips(db, key):
            mark_skip_read(db, skip.assignment)
        return Saved(decision, document_stamp(db, key))


def undo_decision(workspace: Workspace, decision: int, curator: str) -> Undone:
    """Put back what stood before, except in documents whose final labels have since been changed again."""
    db = workspace.db
    origin = decision_origin(decision, curator, record_current(workspace))
    with transaction(db):
        stamps = decided_documents(db, decision)
        sheets = [open_worksheet(workspace, key) for key in stamps]
        standing = [sheet for sheet in sheets if sheet.found.final and sheet.found.final.origin.source == origin.source]
        if not standing:
            raise UserError(
                "That decision no longer stands: it was undone already, or later final labels have replaced it. "
                "Undo those first, or open the document and correct it."
            )
        for sheet in standing:
            withdraw_annotation(db, sheet.found.key, None, origin)
            _reopen_as_before(workspace, sheet, stamps[sheet.found.key])
    kept = len(stamps) - len(standing)
    but = f", except in {kept:,} of the {len(stamps):,} documents, which were settled again since" if kept else ""
    return Undone([sheet.found.key for sheet in standing], f"The decision is undone{but}.")


def _reopen_as_before(workspace: Workspace, sheet: Worksheet, stamp: int) -> None:
    """Final labels that are put back are the newest row, and so would hide the edits that had reopened them."""
    earlier = document_as_of(workspace.db, workspace.guidelines.ontology, sheet.found.key, stamp).final
    if earlier is None:
        return
    theirs = [version for version in sheet.found.annotations if version.annotator is not None]
    found = replace(sheet.found, annotations=(earlier, *theirs))
    if found.edits_since_final:
        work = keeping_remarks_unread(lay_out(workspace, found, sheet.stamp))
        append_annotation(workspace.db, found.key, work, earlier.origin)


def keeping_remarks_unread(sheet: Worksheet) -> Annotation:
    """The sheet's work, to be stored unseen: where annotators left a remark, the document stays in the queue."""
    final = sheet.found.final
    unread = sheet.found.edits_since_final if final else sheet.found.annotations
    remarks = any(version.unsure or version.note or version.origin.edited_by for version in unread)
    return replace(sheet.work, unsure=remarks or bool(final and final.unsure), note=final.note if final else "")
