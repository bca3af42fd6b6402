from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from workbench.cli.common import json_option, open_workspace, print_json
from workbench.cli.guidelines import author_option

if TYPE_CHECKING:
    from workbench.store.synonyms import Verdict
    from workbench.synonyms.questions import Question, Side
    from workbench.workspace import Workspace

KEYS: dict[str, "Verdict"] = {"y": "yes", "n": "no", "s": "unsure"}
label_option = click.option("--label", help="Only names with this label.")


@click.group()
def synonyms() -> None:
    """Find names that mean the same, and join those that a curator accepts."""


@synonyms.command()
def find() -> None:
    """Search the extracted names for likely synonyms. Joins nothing."""
    from workbench.cli.terminal import terminal_progress
    from workbench.synonyms.proposing import propose_synonyms

    with terminal_progress() as progress:
        summary = propose_synonyms(open_workspace(), progress)
    click.echo(f"{summary} Next: workbench synonyms ask")


@synonyms.command()
@label_option
@click.option("--top", type=click.IntRange(1, 10**9), default=20, show_default=True, help="How many to print.")
@json_option
def proposals(label: str | None, top: int, as_json: bool) -> None:
    """List the likeliest pairs that are still open."""
    from workbench.cli.terminal import print_table

    found = _questions(open_workspace(), top, label)
    if as_json:
        print_json([asdict(question) for question in found])
    elif found:
        print_table(
            ("Label", "Name", "Abstracts", "Other name", "Abstracts", "Likelihood"),
            (
                (
                    one.label,
                    one.one.name,
                    one.one.abstracts,
                    one.other.name,
                    one.other.abstracts,
                    f"{one.probability:.0%}",
                )
                for one in found
            ),
        )


@synonyms.command()
@label_option
@author_option
def ask(label: str | None, author: str) -> None:
    """Answer the likeliest pairs, a key for each. Every answer is saved at once."""
    from workbench.synonyms import answering

    workspace, given = open_workspace(), list[int]()
    while found := _questions(workspace, 1, label):
        (question,) = found
        click.echo(f"\n{question.label}, {question.probability:.0%} likely")
        click.echo(f"{_in_words(question.one)}\n{_in_words(question.other)}")
        click.echo("The same? [y]es, [n]o, [s]kip for good, [u]ndo, [q]uit: ", nl=False)
        click.echo(key := click.getchar().lower())
        if key in ("q", ""):
            return
        if key == "u" and given:
            answering.undo_answer(workspace, given.pop(), author)
        elif key in KEYS:
            names = (question.one.name, question.other.name)
            given.append(answering.answer(workspace, question.label, *names, KEYS[key], author).key)


@synonyms.command()
@click.argument("verdict", type=click.Choice(list(KEYS.values())))
@click.argument("name")
@click.argument("other")
@click.option("--label", help="The names' label, if they share more than one.")
@author_option
def answer(verdict: "Verdict", name: str, other: str, label: str | None, author: str) -> None:
    """Say whether two names mean the same, whether or not they were proposed."""
    from workbench.synonyms import answering
    from workbench.synonyms.grouping import in_words

    click.echo(f"{in_words(answering.answer(open_workspace(), label, name, other, verdict, author))}.")


@synonyms.command()
@json_option
def answers(as_json: bool) -> None:
    """List the answers, the newest first."""
    from workbench.cli.terminal import print_table
    from workbench.synonyms.listing import listed_answers

    listed = listed_answers(open_workspace())
    if as_json:
        print_json([one._asdict() | {"held_back": held} for one, held in listed])
    else:
        print_table(
            ("Answer", "Label", "Name", "Other name", "Same", "By", "When", ""),
            ((*one[:-1], f"undone by {one.undone_by}" if one.undone_by else held or "") for one, held in listed),
        )


@synonyms.command()
@json_option
def groups(as_json: bool) -> None:
    """List the accepted groups, the commonest first."""
    from workbench.cli.terminal import print_table
    from workbench.store.synonyms import accepted_groups

    found = accepted_groups(open_workspace().db)
    if as_json:
        print_json([group._asdict() | {"members": [one._asdict() for one in group.members]} for group in found])
    else:
        print_table(
            ("Label", "Group", "Names (abstracts)"),
            (
                (label, name, "; ".join(f"{one.name} ({one.abstracts:,})" for one in members))
                for label, name, members in found
            ),
        )


@synonyms.command()
@click.argument("number", type=int)
@author_option
def undo(number: int, author: str) -> None:
    """Take back the answer with this number. Records get their earlier names again."""
    from workbench.synonyms.answering import undo_answer
    from workbench.synonyms.grouping import in_words

    click.echo(f"{in_words(undo_answer(open_workspace(), number, author))}. That is undone.")


@synonyms.command()
@click.argument("name")
@click.option("--label", help="The group's label, if the name is in more than one.")
@author_option
def ungroup(name: str, label: str | None, author: str) -> None:
    """Take back every yes in the group that has NAME."""
    from workbench.synonyms.answering import undo_group

    undone = undo_group(open_workspace(), label, name, author)
    click.echo(f"Took the group apart. Answers undone: {', '.join(str(one.key) for one in undone)}.")


def _questions(workspace: "Workspace", most: int, label: str | None) -> "list[Question]":
    from workbench.synonyms.answering import resolved_label
    from workbench.synonyms.questions import next_questions, retrain_if_due

    retrain_if_due(workspace)
    found = next_questions(workspace, most, resolved_label(workspace, label) if label else None)
    if not found:
        click.echo("No pair is open. `workbench synonyms find` searches the extracted names.", err=True)
    return found


def _in_words(side: "Side") -> str:
    remarks = {"standard name": [side.standard or ""], "also written": side.also_written, "with": side.grouped_with}
    said = "".join(f"; {what}: {', '.join(names)}" for what, names in remarks.items() if any(names))
    return f"  {click.style(side.name, bold=True)} (abstracts: {side.abstracts:,}{said})\n      {side.example.sentence}"


COMMANDS: list[click.Command] = [synonyms]
