"""One document as the curator meets it: everybody's version, the conflicts, and the labels to start from."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.adjudication.conflicts import Conflict, find_conflicts
from annotation.adjudication.decisions import Change, carry_over
from annotation.documents import Annotation
from workbench.store.adjudications import document_as_of, document_stamp, imported_final, is_adjudicated
from workbench.store.labels import AnnotatedDocument, StoredAnnotation
from workbench.store.relabelling import relabelled_since
from workbench.workspace import Workspace


@dataclass(frozen=True)
class Worksheet:
    found: AnnotatedDocument
    stamp: int
    versions: Sequence[Annotation]
    """Annotators' that are not outdated, then final labels, then any unsaved work."""
    conflicts: Sequence[Conflict]
    work: Annotation
    """Agreed and decided spans are accepted, and open conflicts are its disputed stretches."""


def open_worksheet(workspace: Workspace, key: int) -> Worksheet:
    stamp = document_stamp(workspace.db, key)
    return lay_out(workspace, document_as_of(workspace.db, workspace.guidelines.ontology, key, stamp), stamp)


def lay_out(workspace: Workspace, found: AnnotatedDocument, stamp: int) -> Worksheet:
    final = found.final
    versions = [version for version in found.annotations if version.annotator is not None]
    if final and is_adjudicated(final):
        versions += filter(None, [imported_final(workspace.db, workspace.guidelines.ontology, found.key)])
    versions = [version for version in versions if not is_outdated(version, found)]
    versions += filter(None, [final])
    conflicts = find_conflicts(found.document.text, versions)
    work = Annotation(None, found.settled.spans, disputed=tuple((one.start, one.end) for one in conflicts))
    if final:
        work = carry_over(final, _changes(workspace, found.key, found.edits_since_final, final.key), conflicts, work)
    return Worksheet(found, stamp, versions, conflicts, work)


def is_outdated(version: StoredAnnotation, found: AnnotatedDocument) -> bool:
    """A relabelling came after it, and it is not an edit that still waits for the curator."""
    since = relabelled_since((one.origin.round, one.key) for one in found.annotations if one.relabels)
    return version.key < since and version not in found.edits_since_final


def arrived_since(sheet: Worksheet, stamp: int) -> list[StoredAnnotation]:
    return [version for version in sheet.found.annotations if version.key > stamp]


def with_unsaved_work(workspace: Workspace, sheet: Worksheet, work: Annotation, stamp: int) -> Worksheet:
    """Lay work that was begun at an earlier stamp over what is stored now."""
    versions = [*sheet.versions, work]
    conflicts = find_conflicts(sheet.found.document.text, versions)
    changes = _changes(workspace, sheet.found.key, arrived_since(sheet, stamp), stamp)
    return Worksheet(sheet.found, sheet.stamp, versions, conflicts, carry_over(work, changes, conflicts, sheet.work))


def _changes(workspace: Workspace, key: int, later: Sequence[StoredAnnotation], stamp: int) -> list[Change]:
    if not later:
        return []
    then = document_as_of(workspace.db, workspace.guidelines.ontology, key, stamp)
    # Work on a new task is a fresh opinion, even where it repeats one that the curator has overruled.
    seen = {_lineage(version): version for version in then.annotations}
    return [Change(version, seen.get(_lineage(version))) for version in later]


def _lineage(version: StoredAnnotation) -> tuple[str, str] | None:
    return None if version.annotator is None else (version.annotator, version.origin.source)
