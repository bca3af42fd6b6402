"""Giving and undoing answers. Groups and records follow in the same transaction."""

from extraction.entities import LONGEST_NAME
from guidelines.errors import UserError
from workbench.store import synonyms as store
from workbench.store.database import transaction
from workbench.store.entities import names_of, spelled_like
from workbench.store.synonyms import Answer, Verdict
from workbench.synonyms.applying import apply_at_once
from workbench.synonyms.grouping import Grouping, in_words
from workbench.synonyms.names import Node, extracted_names, namer_of
from workbench.workspace import Workspace

ANSWERS_NAMED = 5


def answer(workspace: Workspace, label: str | None, one: str, other: str, verdict: Verdict, curator: str) -> Answer:
    """Never overrules another answer. Without a label, it takes the one under which both names were extracted."""
    one, other = " ".join(one.split()), " ".join(other.split())
    label = _label_of(workspace, label, one, other)
    with transaction(workspace.db):
        grouping = Grouping(workspace)
        first, second = grouping.node(label, one), grouping.node(label, other)
        if first == second:
            raise UserError(f"“{one}” and “{other}” are one name already, by their spelling or the guidelines' tables.")
        earlier = grouping.answers.get(frozenset((first, second)))
        if earlier and verdict in (earlier.verdict, "unsure"):
            return earlier
        if earlier and earlier.verdict != "unsure":
            raise UserError(f"{in_words(earlier)}. Undo that answer if it is wrong.")
        if verdict == "yes" and (obstacle := grouping.obstacle(first, second)):
            raise UserError(f"“{one}” and “{other}” were not joined. {obstacle}")
        if verdict == "no" and grouping.leader(first) == grouping.leader(second):
            yeses = "".join(f"\n{in_words(yes)}." for yes in grouping.yeses(first)[-ANSWERS_NAMED:])
            raise UserError(f"“{one}” and “{other}” are in one group. First undo the yes that is wrong.{yeses}")
        given = store.add_answer(workspace.db, label, one, other, verdict, curator)
        if verdict == "yes":
            apply_at_once(workspace)
    return given


def undo_answer(workspace: Workspace, key: int, curator: str) -> Answer:
    with transaction(workspace.db):
        found = next((one for one in store.all_answers(workspace.db) if one.key == key), None)
        if not found:
            raise UserError(f"There is no answer {key}. `workbench synonyms answers` lists them.")
        if found.undone_by:
            raise UserError(f"Answer {key} was undone already, by {found.undone_by}.")
        store.mark_undone(workspace.db, [key], curator)
        apply_at_once(workspace)
    return found


def undo_group(workspace: Workspace, label: str | None, name: str, curator: str) -> list[Answer]:
    """Undoes every yes in the group of this name."""
    with transaction(workspace.db):
        grouping = Grouping(workspace)
        groups = {
            one: yeses for one in _labels(workspace, label) if (yeses := grouping.yeses(grouping.node(one, name)))
        }
        if not groups:
            raise UserError(f"“{name}” is in no group. `workbench synonyms groups` lists them.")
        if len(groups) > 1:
            raise UserError(f"“{name}” is in a group under each of {', '.join(groups)}. Choose a label.")
        (yeses,) = groups.values()
        store.mark_undone(workspace.db, [yes.key for yes in yeses], curator)
        apply_at_once(workspace)
    return yeses


def resolved_label(workspace: Workspace, label: str) -> str:
    ontology = workspace.guidelines.ontology
    labels = list(ontology.entity_labels)
    if (found := ontology.resolve(label)) in labels:
        return str(found)
    raise UserError(f"{label!r} is not a label of names. Use one of {', '.join(labels)}.")


def _labels(workspace: Workspace, label: str | None) -> list[str]:
    return [resolved_label(workspace, label)] if label else list(workspace.guidelines.ontology.entity_labels)


def _label_of(workspace: Workspace, label: str | None, *names: str) -> str:
    """One of the names may be new to the corpus if the tables have it, but a slip of the pen makes no group."""
    if not all(0 < len(name) <= LONGEST_NAME for name in names):
        raise UserError(f"Give two names, of at most {LONGEST_NAME} characters each.")
    namer, labels = namer_of(workspace), _labels(workspace, label)
    nodes = {(one, name): Node(one, namer.identity(one, name)) for one in labels for name in names}
    extracted = extracted_names(workspace, nodes.values())
    known = {place for place, node in nodes.items() if node in extracted or namer.standard(*place)}
    for name in names:
        if not any((one, name) in known for one in labels):
            like = names_of(workspace.db, (key for key, _ in spelled_like(workspace.db, name, 3))).values()
            hint = " or ".join(f"“{one.name}” ({one.label})" for one in like)
            raise UserError(
                f"No abstract has “{name}” as {label or 'a name'} of its own. "
                + (f"It is extracted as {hint}." if hint else "Check the spelling, or run `workbench extract`.")
            )
    shared = [one for one in labels if all((one, name) in known for name in names)]
    if not shared:
        raise UserError("The two names were extracted under different labels, and synonyms must share one.")
    if len(shared) > 1:
        raise UserError(f"Both names occur under each of {', '.join(shared)}. Choose a label.")
    return shared[0]
