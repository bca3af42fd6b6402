"""What the `round` commands print."""

import click
from pydantic_core import to_jsonable_python

from guidelines.errors import UserError
from workbench.agreement.report import figure
from workbench.cli.common import print_json
from workbench.cli.terminal import print_table
from workbench.rounds.history import RoundSummary, history, label_scores
from workbench.rounds.learning import current_outlook, latest_learning
from workbench.rounds.next_step import next_step
from workbench.rounds.stages import TITLES
from workbench.rounds.status import RoundStatus, chosen_abstracts, current_statuses, shown_statuses
from workbench.store.rounds import all_rounds
from workbench.store.stages import stage_logs
from workbench.workspace import Workspace

NO_ROUND = "There has been no round yet."


def print_status(workspace: Workspace, number: int | None, fresh: bool, as_json: bool) -> None:
    statuses, step = shown_statuses(workspace, number), next_step(workspace, current_statuses(workspace))
    if as_json:
        print_json(to_jsonable_python({"fresh": fresh, "next_step": step, "rounds": statuses}))
        return
    if not statuses:
        click.echo(NO_ROUND)
    for status in statuses:
        _print_round(status)
    if learning := latest_learning(workspace.db):
        click.echo(f"{learning.verdict} `workbench round report` has the details.")
    click.echo(f"{step.headline}. {step.text}" + (f"\n  {step.command}" if step.command else ""))


def _print_round(status: RoundStatus) -> None:
    round = status.round
    click.echo(f"Round {round.number} ({round.state}): {status.abstracts} abstracts, {status.waiting} tasks waiting")
    stages = (stage.name + ("" if stage.state == "ahead" else f" ({stage.state})") for stage in status.stages)
    click.echo(f"Stages: {', '.join(stages)}")
    if status.annotators:
        print_table(
            ("Annotator", "Submitted", "Skipped", "Waiting", "Median time", "Known answers"),
            (
                (
                    row.name,
                    row.submitted,
                    row.skipped,
                    row.waiting,
                    f"{row.median_seconds:.0f} s" if row.median_seconds else None,
                    f"F1 {row.check_f1:.1f} on {row.checks}" if row.checks else None,
                )
                for row in status.annotators
            ),
        )
    for flag in status.flags:
        click.echo(f"  {flag.id}, {flag.annotator}: {flag.what}")
    click.echo()


def print_report(workspace: Workspace, as_json: bool) -> None:
    learning, outlook = latest_learning(workspace.db), current_outlook(workspace)
    rounds, labels = history(workspace, learning), label_scores(learning)
    if as_json:
        verdict, curve = (learning.verdict, learning.points) if learning else (None, [])
        parts = {"rounds": rounds, "verdict": verdict, "curve": curve, "labels": labels, "outlook": outlook}
        print_json(to_jsonable_python(parts))
        return
    if not rounds:
        click.echo(f"{NO_ROUND} Start one with `workbench round start`.")
        return
    headings = ("Round", "Labelled", "Hours", "Kappa", "Model", "F1 (95% interval)", "Records", "Gained", "Lost")
    print_table(headings, map(_row, rounds))
    if labels:
        click.echo()
        print_table(
            ("Label", "Spans", "F1 (95% interval)", "Change"),
            (
                (
                    row.label,
                    row.scores.gold,
                    row.scores.f1_text if row.scores.gold else None,
                    None if row.change is None else f"{row.change:+z.1f}",
                )
                for row in labels
            ),
        )
    if learning:
        if learning.points:
            click.echo(f"\nAll scores are on the same {learning.points[0].scores.documents:,} validation abstracts.")
        click.echo(learning.verdict)
    click.echo(outlook.text)


def _row(summary: RoundSummary) -> tuple[object, ...]:
    round, records = summary.round, summary.records
    return (
        round.number if round.state == "finished" else f"{round.number} ({round.state})",
        summary.labelled,
        f"{summary.hours:.1f}",
        figure(summary.kappa),
        summary.model,
        summary.scores.f1_text if summary.scores else None,
        *((records.records, records.added, records.lost) if records else (None,) * 3),
    )


def print_picks(workspace: Workspace, number: int | None, as_json: bool) -> None:
    labelling = [round.number for round in all_rounds(workspace.db) if round.purpose == "label"]
    if not number and not labelling:
        raise UserError(f"{NO_ROUND} Start one with `workbench round start`.")
    chosen = chosen_abstracts(workspace, number or labelling[-1])
    if as_json:
        print_json(to_jsonable_python(chosen))
    else:
        print_table(("Abstract", "Title", "Why it was picked"), ((row.id, row.title, row.reason) for row in chosen))


def print_logs(workspace: Workspace, number: int | None) -> None:
    statuses = shown_statuses(workspace, number)
    if not statuses:
        click.echo(NO_ROUND)
    for status in statuses:
        for name, log in stage_logs(workspace.db, status.round.number).items():
            click.echo(f"Round {status.round.number}: {TITLES[name]}\n{log}")
