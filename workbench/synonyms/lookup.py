"""The accepted group of a name that somebody typed."""

from collections.abc import Collection

from guidelines.ontology import Role
from guidelines.spelling import spelling_key
from workbench.store.synonyms import Group, accepted_groups
from workbench.workspace import Workspace


def group_of(workspace: Workspace, name: str, roles: Collection[Role]) -> Group | None:
    """The commonest, if the name is in a group under more than one label with these roles."""
    ontology = workspace.guidelines.ontology
    groups = (group for identity in (spelling_key(name), name) for group in accepted_groups(workspace.db, identity))
    return next((group for group in groups if ontology.roles.get(ontology.resolve(group.label) or "") in roles), None)
