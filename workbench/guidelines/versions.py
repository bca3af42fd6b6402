"""Keeping every version of the guidelines. The folder is the truth, and teams may edit it by hand."""

from guidelines.errors import UserError
from guidelines.loader import Guidelines
from workbench.store.database import transaction
from workbench.store.guidelines import (
    Content,
    Version,
    add_version,
    all_versions,
    documents_by_stamp,
    find_version,
    is_kept,
)
from workbench.workspace import Workspace


def record_current(workspace: Workspace) -> str:
    """The stamp for work done now. The guidelines behind it are kept, if they are not yet."""
    db, guidelines = workspace.db, workspace.guidelines
    if not is_kept(db, guidelines.version):
        with transaction(db):
            if not is_kept(db, guidelines.version):
                add_version(db, guidelines.version, Content(guidelines.ontology, guidelines.text))
    return guidelines.version


def current_version(workspace: Workspace, author: str | None = None, note: str = "") -> Version:
    """What the folder holds at this moment, kept as a new version if it differs from the latest."""
    if version := _latest_if_current(workspace):
        return version
    # Publishing writes its two files under this lock, so half of a version is never taken for a hand edit.
    with transaction(workspace.db):
        if version := _latest_if_current(workspace):
            return version
        guidelines = workspace.guidelines
        return add_version(
            workspace.db, guidelines.version, Content(guidelines.ontology, guidelines.text), author, note
        )


def numbered_version(workspace: Workspace, number: int | None) -> Version:
    """Without a number, the current one."""
    current = current_version(workspace)
    if number is None:
        return current
    if not 1 <= number <= current.number or not (version := find_version(workspace.db, number)):
        raise UserError(f"The guidelines have no version {number}. The latest is {current.number}.")
    return version


def version_history(workspace: Workspace) -> list[tuple[Version, int]]:
    """Each version with the number of documents that were worked on under it."""
    current_version(workspace)
    documents = documents_by_stamp(workspace.db)
    return [(version, documents.get(version.stamp, 0)) for version in all_versions(workspace.db)]


def previous_content(workspace: Workspace, version: Version) -> Content:
    """The first version's own, since it changed nothing."""
    return (find_version(workspace.db, version.number - 1) or version).content


def _latest_if_current(workspace: Workspace) -> Version | None:
    workspace.guidelines = Guidelines(workspace.guidelines.folder)
    latest = find_version(workspace.db)
    return latest if latest and latest.stamp == workspace.guidelines.version else None
