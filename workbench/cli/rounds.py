"""Commands that run a round."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from guidelines.errors import UserError
from workbench.cli.annotators import hand_over, heirs_option, remind_to_serve
from workbench.cli.common import json_option, open_workspace, print_json

if TYPE_CHECKING:
    from workbench.rounds.status import RoundStatus

SHARE = click.FloatRange(0, 1)
DEFAULT_CHECKS = 5


@click.group("round")
def rounds() -> None:
    """Send abstracts to annotators, follow their work, and learn from it."""


@rounds.command()
@click.option("--size", type=click.IntRange(min=1), help="How many abstracts. The defaults are in workbench.toml.")
@click.option("--overlap", type=SHARE, help="The share of them that every annotator labels.")
@click.option("--blind", type=SHARE, help="The share of that overlap which comes without suggestions.")
@click.option(
    "--annotator",
    "shares",
    multiple=True,
    metavar="NAME[=SHARE]",
    help="Who labels, and how much beside the others. Everybody, equally, by default.",
)
@click.option(
    "--check",
    "checks",
    multiple=True,
    metavar="NAME[=COUNT]",
    help=f"Mix known-answer abstracts into this annotator's work to score it; {DEFAULT_CHECKS} by default.",
)
def start(
    size: int | None, overlap: float | None, blind: float | None, shares: tuple[str, ...], checks: tuple[str, ...]
) -> None:
    """Pick a batch, pre-annotate it, deal it out and push it to Label Studio."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.start import start_round

    counts = {name: int(count) for name, count in _numbers_by_name(checks, DEFAULT_CHECKS).items()}
    workspace = open_workspace()
    with terminal_progress() as progress:
        summary = start_round(workspace, progress, size, overlap, blind, _numbers_by_name(shares, 1) or None, counts)
    click.echo(summary)
    remind_to_serve(workspace)


def _numbers_by_name(options: tuple[str, ...], default: float) -> dict[str, float]:
    numbers = {}
    for option in options:
        name, separator, number = option.rpartition("=")
        if separator and not number.replace(".", "", 1).isdecimal():
            raise UserError(f"In {option}, a number must follow the equals sign.")
        numbers[name if separator else option] = float(number) if separator else default
    return numbers


@rounds.command()
@click.option("--round", "number", type=int, help="An earlier round; those under way by default.")
@json_option
def status(number: int | None, as_json: bool) -> None:
    """Pull new work from Label Studio, and show how far each annotator is."""
    from workbench.cli.terminal import terminal_progress
    from workbench.labelstudio.sync import synchronise
    from workbench.rounds.status import current_statuses, round_status
    from workbench.store.rounds import all_rounds

    workspace = open_workspace()
    fresh = True
    with terminal_progress() as progress:
        try:
            if all_rounds(workspace.db):
                synchronise(workspace, progress)
        except UserError as error:
            fresh = False
            progress.note(f"{error}\nWhat follows is as of the last pull.")
    statuses = current_statuses(workspace) if number is None else [round_status(workspace, number)]
    if as_json:
        print_json({"fresh": fresh, "rounds": [asdict(found) for found in statuses]})
        return
    if not statuses:
        click.echo("There has been no round yet. Start one with `workbench round start`.")
    for found in statuses:
        _print_status(found)


def _print_status(status: "RoundStatus") -> None:
    from workbench.cli.terminal import print_table

    state = "finished" if status.round.finished_at else "open"
    click.echo(f"Round {status.round.number} ({state}): {status.abstracts} abstracts, {status.waiting} tasks waiting")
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


@rounds.command()
def sync() -> None:
    """Pull people's work from Label Studio, and push whatever is missing there."""
    from workbench.cli.terminal import terminal_progress
    from workbench.labelstudio.sync import synchronise

    with terminal_progress() as progress:
        report = synchronise(open_workspace(), progress)
    click.echo(report.summary)


@rounds.command()
@click.argument("name")
@heirs_option
def move(name: str, heirs: tuple[str, ...]) -> None:
    """Hand an annotator's unfinished work to others."""
    hand_over(name, heirs, leaves=False)


@rounds.command()
@click.option("--encoder", metavar="NAME", help="Train with this encoder instead of the workspace's.")
@click.option("--accept-agreement", is_flag=True, help="Train even if kappa is under the threshold.")
def finish(encoder: str | None, accept_agreement: bool) -> None:
    """Pull the work, report agreement, train on the settled labels and extract."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.finish import finish_round

    with terminal_progress() as progress:
        summary = finish_round(open_workspace(), progress, encoder, accept_agreement)
    click.echo(summary)


@rounds.command()
@click.option("--round", "number", type=int, help="Only this round; all that are under way by default.")
def cancel(number: int | None) -> None:
    """Take back unfinished tasks and close the round without training. Submitted work is kept."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.finish import cancel_round

    with terminal_progress() as progress:
        summary = cancel_round(open_workspace(), progress, number)
    click.echo(summary)


COMMANDS: list[click.Command] = [rounds]
