"""Looking back over answers and groups."""

from workbench.store.synonyms import Answer, Group, accepted_groups, all_answers
from workbench.synonyms.grouping import Grouping
from workbench.workspace import Workspace


def listed_answers(workspace: Workspace, containing: str = "") -> list[tuple[Answer, str | None]]:
    """The newest first, each with the reason if it is a yes that is held back."""
    held, wanted = Grouping(workspace).held, containing.casefold()
    return [
        (answer, held.get(answer.key))
        for answer in reversed(all_answers(workspace.db))
        if wanted in f"{answer.one}\n{answer.other}".casefold()
    ]


def listed_groups(workspace: Workspace, containing: str = "") -> list[tuple[Group, list[Answer]]]:
    """Each with the yeses that hold it together."""
    grouping, wanted = Grouping(workspace), containing.casefold()
    return [
        (group, grouping.yeses(grouping.node(label, group.members[0].name)))
        for group in accepted_groups(workspace.db)
        if (label := workspace.guidelines.ontology.resolve(group.label))
        and any(wanted in member.name.casefold() for member in group.members)
    ]
