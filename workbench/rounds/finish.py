"""Ending a round: by taking it through its remaining stages, or by calling it off."""

from collections.abc import Sequence

from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.files import read_toml
from workbench.adjudication.queue import open_cases
from workbench.agreement.report import agreement_report
from workbench.guidelines.growth import grow_dictionary
from workbench.labelstudio.sync import exchange, exclusive_label_studio, synchronise
from workbench.models.current import current_model
from workbench.models.train import train_model
from workbench.rounds.afterwork import compare_and_extract, right_of_way
from workbench.rounds.checks import objection
from workbench.rounds.requests import Ending, Plan
from workbench.rounds.stages import WaitsError, attempt, broken_stage, in_charge
from workbench.rounds.start import plan_after, start_round
from workbench.rounds.suggestions import fetch_and_refresh, outdated
from workbench.settings import SETTINGS_FILE, Settings
from workbench.store.database import transaction
from workbench.store.rounds import (
    all_rounds,
    asked_for,
    close_round,
    drop_round,
    open_labelling_round,
    open_rounds,
    require_round,
    rounds_under_way,
    task_counts,
    update_round,
    withdraw_waiting,
)
from workbench.store.stages import AFTER_TRAINING, Stage, forget_unfinished, set_stage, supersede_afterwork
from workbench.workspace import Workspace


def finish_round(
    workspace: Workspace,
    progress: Progress,
    encoder: str | None = None,
    accept_agreement: bool = False,
    start_next: bool | None = None,
    numbers: Sequence[int] = (),
) -> str:
    """Finishes these rounds, by default every open one. After a failure, the same call carries on."""
    db, ending = workspace.db, Ending(encoder=encoder, accept_agreement=accept_agreement, start_next=start_next)
    chosen = list(numbers) or _to_finish(workspace)
    with in_charge(workspace, chosen):
        rounds = [require_round(db, number) for number in chosen]
        if cancelled := [round.number for round in rounds if round.cancelled]:
            raise UserError(f"Round {cancelled[0]} was cancelled. `workbench train` uses the labels that it brought.")
        if undealt := [number for number in chosen if not task_counts(db, number)]:
            raise UserError(f"Round {undealt[0]} has no abstracts, as its start failed. Run `workbench round start`.")
        lines = []
        if unclosed := [round.number for round in rounds if not round.finished_at]:
            for number in unclosed:
                update_round(db, number, ending=ending.model_dump_json())
            _take_in(workspace, unclosed, progress)
            lines += [_review(workspace, number, ending, progress) for number in unclosed]
            lines.append(_train(workspace, unclosed, ending, progress))
        # The operator may have changed their mind while the model trained.
        workspace.settings = read_toml(workspace.root / SETTINGS_FILE, Settings)
        is_latest = not any(round.purpose == "label" and round.number > max(chosen) for round in all_rounds(db))
        continues = workspace.settings.rounds.automatic == "continue" and any(one.purpose == "label" for one in rounds)
        wanted = continues if start_next is None else start_next
        lines += _supply_annotators(workspace, wanted and is_latest and not open_labelling_round(db), progress)
        lines += compare_and_extract(workspace, chosen, progress)
    if not numbers and not unclosed and (still_open := open_rounds(db)):
        lines.append(f"Round {still_open[0].number} is still open: run this again to finish that one too.")
    return "\n".join([f"Finished round {_listed(chosen)}.", *lines])


def retry_stage(workspace: Workspace, progress: Progress, number: int | None = None) -> str:
    """Carries on from a failed or interrupted stage, as it was asked for the first time."""
    db = workspace.db
    rounds = all_rounds(db) if number is None else [require_round(db, number)]
    broken = [(round.number, stage) for round in rounds if (stage := broken_stage(workspace, round))]
    if not broken:
        raise UserError("No stage has failed. `workbench round status` shows the next step.")
    number, stage = broken[-1]
    if stage.name == "select":
        return start_round(workspace, progress, number, **dict(Plan.model_validate_json(asked_for(db, number, "plan"))))
    ending = Ending.model_validate_json(asked_for(db, number, "ending"))
    return finish_round(workspace, progress, **dict(ending), numbers=[number])


def cancel_round(workspace: Workspace, progress: Progress, number: int | None = None) -> str:
    """Take back the tasks that still wait, in one round or all, and close it without training. Labels stay."""
    db = workspace.db
    rounds = [round for round in rounds_under_way(db) if number in (None, round.number)]
    if not rounds:
        raise UserError(f"{'No round is' if number is None else f'Round {number} is not'} under way.")
    unclosed = [round.number for round in rounds if not round.finished_at]
    with in_charge(workspace, unclosed):
        dealt = [round.number for round in rounds if task_counts(db, round.number)]
        for round in rounds:
            if round.number not in dealt:
                drop_round(db, round.number)
        if not dealt:
            return f"Dropped round {_listed(unclosed)}, which had no abstracts yet."
        with exclusive_label_studio(workspace, progress) as client:
            exchange(workspace, client, progress)
            with transaction(db):
                withdrawn = sum(withdraw_waiting(db, chosen) for chosen in dealt)
                for chosen in unclosed:
                    forget_unfinished(db, chosen, "The round was cancelled.")
                    close_round(db, chosen, cancelled=True)
            exchange(workspace, client, progress)
    return (
        f"Closed round {_listed(dealt)} and took back {withdrawn} unfinished tasks, "
        "whose abstracts can be picked again. Submitted work is kept."
    )


def _to_finish(workspace: Workspace) -> list[int]:
    db = workspace.db
    behind = [round.number for round in all_rounds(db) if round.finished_at and broken_stage(workspace, round)]
    counts = {round.number: found for round in open_rounds(db) if (found := task_counts(db, round.number))}
    # Repeating a command that broke off must not close the round that it had already started.
    if behind and (not counts or any(found["waiting"] for found in counts.values())):
        return behind
    if not counts:
        raise UserError(
            "No round is open. Start one with `workbench round start`, "
            "or use the labels at hand with `workbench train` and `workbench extract`."
        )
    return list(counts)


def _take_in(workspace: Workspace, numbers: list[int], progress: Progress) -> None:
    for number in numbers:
        forget_unfinished(workspace.db, number)
    with attempt(workspace, numbers, "annotate", progress) as stage:
        stage.note(synchronise(workspace, stage).summary)
        counts = [task_counts(workspace.db, number) for number in numbers]
        submitted, waiting = (sum(found[state] for found in counts) for state in ("submitted", "waiting"))
        stage.conclude(f"Tasks: {submitted:,} submitted, {waiting:,} unfinished.")


def _review(workspace: Workspace, number: int, ending: Ending, progress: Progress) -> str:
    with attempt(workspace, [number], "agreement", progress) as stage:
        report = agreement_report(workspace, round=number)
        stage.conclude(report.summary, figures={"kappa": report.fleiss_kappa})
    with attempt(workspace, [number], "adjudicate", progress) as stage:
        if not ending.accept_agreement and (reason := objection(workspace, number)):
            raise WaitsError(f"{reason} To train regardless, run `workbench round finish --accept-agreement`.")
        cases = len(open_cases(workspace, number))
        left = f"Open cases: {cases:,}. What is in dispute is left out of training until a curator settles it."
        stage.conclude(left if cases else "No case is open.", "skipped" if cases else "done")
    waiting = task_counts(workspace.db, number)["waiting"]
    unfinished = f" {waiting} unfinished tasks stay in Label Studio, and count once they are submitted."
    line = f"Round {number}: {report.summary}{unfinished if waiting else ''}"
    progress.note(line)
    return line


def _train(workspace: Workspace, numbers: list[int], ending: Ending, progress: Progress) -> str:
    db = workspace.db
    with attempt(workspace, numbers, "train", progress) as stage, right_of_way(workspace, numbers, stage):
        before = current_model(workspace)
        trained = train_model(workspace, stage, encoder=ending.encoder)
        summary = f"{trained.summary}\n{grow_dictionary(workspace, stage).summary}"
        stage.conclude(summary, figures={"model": trained.model.name, "before": before and before.name})
        with transaction(db):
            set_stage(db, numbers, stage.result)
            supersede_afterwork(db, f"Left to round {_listed(numbers)}, which has a newer model.")
            for name in AFTER_TRAINING:
                set_stage(db, numbers, Stage(name, "queued"))
            for number in numbers:
                close_round(db, number)
    return summary


def _supply_annotators(workspace: Workspace, start_next: bool, progress: Progress) -> list[str]:
    """Comes before the long work on the corpus, and does not hold that up by failing."""
    lines = []
    try:
        if start_next:
            lines.append(start_round(workspace, progress, **dict(plan_after(workspace))))
            progress.note(lines[-1])
        if outdated(workspace):
            progress.note(fetch_and_refresh(workspace, progress))
    except UserError as error:
        what = "The next round did not start" if start_next and not lines else "Open tasks keep their suggestions"
        lines.append(f"{what}: {error}")
        progress.note(lines[-1])
    return lines


def _listed(numbers: Sequence[int]) -> str:
    return " and ".join(map(str, numbers))
