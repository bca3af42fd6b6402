"""Whether a round's work is fit to train on."""

from workbench.adjudication.queue import open_cases
from workbench.agreement.report import agreement_report, figure
from workbench.store.rounds import open_rounds, task_counts
from workbench.workspace import Workspace


def with_companions(workspace: Workspace, number: int) -> list[int]:
    """The round, and any other open one that is ready, so that one training serves them all."""
    counts = {round.number: task_counts(workspace.db, round.number) for round in open_rounds(workspace.db)}
    others = (other for other, found in counts.items() if other != number and found and not found["waiting"])
    return sorted([number, *(other for other in others if number in counts and not objection(workspace, other))])


def objection(workspace: Workspace, number: int) -> str | None:
    """Why the round must wait for the curator, if it must."""
    kappa, least = agreement_report(workspace, round=number).fleiss_kappa, workspace.settings.rounds.min_kappa
    if kappa is None or kappa >= least or not (cases := open_cases(workspace, number)):
        return None
    return (
        f"Round {number} waits for the curator: its Fleiss kappa is {figure(kappa)}, under the threshold of {least}, "
        f"and {len(cases):,} of its abstracts must be settled on the Adjudication page."
    )
