"""Ending a round: by pulling, checking agreement, training and extracting, or by calling it off."""

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.adjudication.queue import open_cases
from workbench.agreement.report import agreement_report
from workbench.guidelines.growth import grow_dictionary
from workbench.jobs.lock import heavy_work
from workbench.labelstudio.sync import exchange, exclusive_label_studio, synchronise
from workbench.models.train import train_model
from workbench.records.extract import extract_records
from workbench.rounds.status import round_status
from workbench.store.database import transaction
from workbench.store.rounds import close_round, open_rounds, rounds_under_way, withdraw_waiting
from workbench.workspace import Workspace


def finish_round(
    workspace: Workspace, progress: Progress, encoder: str | None = None, accept_agreement: bool = False
) -> str:
    """Finishes every open round. They stay open until the last step is done, so a failed run can be repeated."""
    with heavy_work(workspace, "finishing the round"):
        numbers = [round.number for round in open_rounds(workspace.db)]
        if not numbers:
            raise UserError(
                "No round is open. Start one with `workbench round start`, "
                "or use the labels at hand with `workbench train` and `workbench extract`."
            )
        progress.note(synchronise(workspace, progress).summary)
        lines = [_review(workspace, number, accept_agreement) for number in numbers]
        for line in lines:
            progress.note(line)
        lines.append(train_model(workspace, progress, encoder=encoder).summary)
        lines.append(grow_dictionary(workspace, progress).summary)
        lines.append(extract_records(workspace, progress).summary)
        with transaction(workspace.db):
            for number in numbers:
                close_round(workspace.db, number)
    return "\n".join([f"Finished round {' and '.join(map(str, numbers))}.", *lines])


def cancel_round(workspace: Workspace, progress: Progress, number: int | None = None) -> str:
    """Take back the tasks that still wait, in one round or all, and close it without training. Labels stay."""
    db = workspace.db
    numbers = [round.number for round in rounds_under_way(db) if number in (None, round.number)]
    if not numbers:
        raise UserError(f"{'No round is' if number is None else f'Round {number} is not'} under way.")
    with exclusive_label_studio(workspace, progress) as client:
        exchange(workspace, client, progress)
        with transaction(db):
            withdrawn = sum(withdraw_waiting(db, chosen) for chosen in numbers)
            for chosen in numbers:
                close_round(db, chosen)
        exchange(workspace, client, progress)
    return (
        f"Closed round {' and '.join(map(str, numbers))} and took back {withdrawn} unfinished tasks, "
        "whose abstracts can be picked again. Submitted work is kept."
    )


def _review(workspace: Workspace, number: int, accept_agreement: bool) -> str:
    report = agreement_report(workspace, round=number)
    kappa, least = report.fleiss_kappa, workspace.settings.rounds.min_kappa
    if kappa is not None and kappa < least and not accept_agreement and (cases := open_cases(workspace, number)):
        raise UserError(
            f"Round {number} waits for the curator: its Fleiss kappa is {kappa:.3f}, under the threshold of {least}. "
            f"Settle its {len(cases)} open cases on the Adjudication page and finish it again, "
            "or train regardless with `workbench round finish --accept-agreement`."
        )
    waiting = round_status(workspace, number).waiting
    unfinished = f" {waiting} unfinished tasks stay in Label Studio, and count once they are submitted."
    return f"Round {number}: {report.summary}{unfinished if waiting else ''}"
