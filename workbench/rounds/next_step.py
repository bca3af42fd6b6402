"""Whose turn it is, and what they are to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.adjudication.queue import open_cases
from workbench.rounds.checks import objection
from workbench.rounds.learning import current_outlook
from workbench.rounds.stages import TITLES
from workbench.rounds.status import RoundStatus
from workbench.store.annotators import active_annotators
from workbench.workspace import Workspace

Action = Literal["import", "add annotators", "start", "stop", "annotate", "adjudicate", "finish", "retry", "wait"]
Turn = Literal["operator", "annotators", "curator", "workbench"]


@dataclass(frozen=True)
class NextStep:
    turn: Turn
    action: Action
    text: str
    command: str | None = None
    round: int | None = None

    @property
    def headline(self) -> str:
        if self.turn == "workbench":
            return "The workbench is at work"
        return "The annotators' turn" if self.turn == "annotators" else f"The {self.turn}'s turn"


def next_step(workspace: Workspace, statuses: Sequence[RoundStatus]) -> NextStep:
    """`statuses` are the current ones. Extraction behind a finished round holds nobody up."""
    unclosed = [status for status in statuses if not status.round.finished_at]
    main = next((status for status in unclosed if status.round.purpose == "label"), next(iter(unclosed), None))
    # Once the next round's work is in, finishing that replaces whatever an earlier one left undone.
    for status in reversed(unclosed if main and not main.waiting else statuses):
        number = status.round.number
        if stage := status.broken:
            what = "failed" if stage.state == "failed" else "was interrupted"
            text = f"In round {number}, the stage “{TITLES[stage.name]}” {what}. {stage.outcome}"
            if not status.abstracts:
                text += " The round has no abstracts yet, so it can also be started with other choices, or cancelled."
            return NextStep("operator", "retry", text, "workbench round retry", number)
        if (stage := status.running) and not status.round.finished_at:
            return NextStep(
                "workbench", "wait", f"Round {number} is at the stage “{TITLES[stage.name]}”.", None, number
            )
    if not main:
        return _between_rounds(workspace)
    if not main.waiting:
        return _with_the_work_in(workspace, main)
    left: dict[str, int] = {}
    for row in (row for status in unclosed for row in status.annotators if row.waiting):
        left[row.name] = left.get(row.name, 0) + row.waiting
    then = "finish the round" if workspace.settings.rounds.automatic == "off" else "the server finishes the round"
    text = (
        f"Tasks to do: {', '.join(f'{name} has {count:,}' for name, count in left.items())}. When they are in, {then}."
    )
    return NextStep("annotators", "annotate", text, None, main.round.number)


def _with_the_work_in(workspace: Workspace, status: RoundStatus) -> NextStep:
    number = status.round.number
    if reason := objection(workspace, number):
        return NextStep("curator", "adjudicate", reason, None, number)
    submitted = any(row.submitted for row in status.annotators)
    text = (
        f"The work of round {number} is in."
        if submitted
        else f"Round {number} has no task left, and brought no labels."
    )
    if submitted and workspace.settings.rounds.automatic != "off":
        text += " While the server runs, it finishes the round by itself."
        return NextStep("workbench", "finish", text, "workbench round finish", number)
    text += " Finish it to train and extract."
    if cases := len(open_cases(workspace, number)):
        text += (
            f" A curator may first settle its open cases ({cases:,}); what stays in dispute is left out of training."
        )
    return NextStep("operator", "finish", text, "workbench round finish", number)


def _between_rounds(workspace: Workspace) -> NextStep:
    abstracts, labelled = count_abstracts(workspace)
    if abstracts <= labelled:
        text = f"Import {'more ' if abstracts else ''}abstracts to label."
        return NextStep("operator", "import", text, "workbench import FILE")
    if not active_annotators(workspace.db):
        text = "Add the people who will label. Each gets one link to their work."
        return NextStep("operator", "add annotators", text, "workbench annotators add NAME")
    if current_outlook(workspace).advice == "stop":
        return NextStep("operator", "stop", "Going by the learning curve, another round would teach the model little.")
    text = f"Start a round: up to {workspace.settings.rounds.size} abstracts go to the annotators, with suggestions."
    return NextStep("operator", "start", text, "workbench round start")


def count_abstracts(workspace: Workspace) -> tuple[int, int]:
    """In the corpus, and labelled."""
    # Counted as a difference, which the indexes answer without reading any text.
    abstracts, labelled = workspace.db.execute(
        """select (select count(*) from documents) - (select count(*) from documents where variant_of is not null),
        (select count(distinct document) from current_annotations)"""
    ).fetchone()
    return abstracts, labelled
