"""Keeping the accepted groups, and the records that name their members, in step with the answers."""

from collections.abc import Collection, Iterable

from workbench.store.entities import publish_entities
from workbench.store.synonyms import Group, accepted_groups, replace_groups
from workbench.synonyms.grouping import Grouping
from workbench.synonyms.names import Node
from workbench.synonyms.renaming import convert_units, rename_records
from workbench.workspace import Workspace


def apply_groups(workspace: Workspace, run: int) -> None:
    """In a run's last transaction, before its units are converted."""
    publish_entities(workspace.db)  # They say which abstract names what.
    renamed = "select distinct document from extracted where ungrouped is not null and coalesce(removed_in > ?, true)"
    documents = {document for (document,) in workspace.db.execute(renamed, (run,))}
    _, names = _regroup(workspace)
    rename_records(workspace, names, names, documents)


def apply_at_once(workspace: Workspace) -> None:
    """After an answer: only the abstracts that name something whose group has changed."""
    before, names = _regroup(workspace)
    changed = {node for node, _ in before.items() ^ names.items()}
    convert_units(workspace, rename_records(workspace, names, changed))


def apply_to_documents(workspace: Workspace, documents: Collection[int]) -> None:
    """After a record has been brought back as it once was, perhaps with the name of a group that is no more."""
    names = _names(workspace, accepted_groups(workspace.db))
    convert_units(workspace, rename_records(workspace, names, (), documents))


def _regroup(workspace: Workspace) -> tuple[dict[Node, str], dict[Node, str]]:
    """The group's name for each name that has no standard one, as it was and as it is now."""
    before, groups = accepted_groups(workspace.db), list(Grouping(workspace).groups())
    replace_groups(workspace.db, groups)
    return _names(workspace, before), _names(workspace, groups)


def _names(workspace: Workspace, groups: Iterable[Group]) -> dict[Node, str]:
    return {
        Node(label, member.identity): group.name
        for group in groups
        if (label := workspace.guidelines.ontology.resolve(group.label))
        for member in group.members
        if not member.is_standard
    }
