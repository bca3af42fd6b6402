"""Commands that run a round."""

import click

from guidelines.errors import UserError
from workbench.cli.annotators import hand_over, heirs_option, remind_to_serve
from workbench.cli.common import json_option, open_workspace
from workbench.cli.selection import selection_options
from workbench.selection.aims import Aim

SHARE = click.FloatRange(0, 1)
NUMBER = click.IntRange(1, 1_000_000)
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
@selection_options
def start(
    size: int | None,
    overlap: float | None,
    blind: float | None,
    shares: tuple[str, ...],
    checks: tuple[str, ...],
    strategy: str | None,
    aim: Aim,
) -> None:
    """Pick a batch, pre-annotate it, deal it out and push it to Label Studio."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.start import start_round

    counts = {name: int(count) for name, count in _numbers_by_name(checks, DEFAULT_CHECKS).items()}
    workspace = open_workspace()
    with terminal_progress() as progress:
        summary = start_round(
            workspace,
            progress,
            size=size,
            overlap=overlap,
            blind=blind,
            shares=_numbers_by_name(shares, 1) or None,
            checks=counts,
            strategy=strategy,
            aim=aim,
        )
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
@click.option("--round", "number", type=NUMBER, help="An earlier round; those under way by default.")
@json_option
def status(number: int | None, as_json: bool) -> None:
    """Pull new work from Label Studio, and show whose turn it is and how far the round has come."""
    from workbench.cli.round_reports import print_status
    from workbench.cli.terminal import terminal_progress
    from workbench.labelstudio.sync import synchronise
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
    print_status(workspace, number, fresh, as_json)


@rounds.command()
@json_option
def report(as_json: bool) -> None:
    """Show what each round cost and brought, F1 for each label, and whether another round is worth it."""
    from workbench.cli.round_reports import print_report

    print_report(open_workspace(), as_json)


@rounds.command()
@click.option("--round", "number", type=NUMBER, help="An earlier round; the last by default.")
@json_option
def picks(number: int | None, as_json: bool) -> None:
    """List a round's abstracts, each with the reason why it was picked."""
    from workbench.cli.round_reports import print_picks

    print_picks(open_workspace(), number, as_json)


@rounds.command()
@click.option("--round", "number", type=NUMBER, help="An earlier round; those under way by default.")
def log(number: int | None) -> None:
    """Print the log of each stage."""
    from workbench.cli.round_reports import print_logs

    print_logs(open_workspace(), number)


@rounds.command()
def sync() -> None:
    """Compare every task with Label Studio, pull and push what differs, and renew outdated suggestions."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.suggestions import fetch_and_refresh

    with terminal_progress() as progress:
        summary = fetch_and_refresh(open_workspace(), progress, everything=True)
    click.echo(summary)


@rounds.command()
@click.argument("name")
@heirs_option
def move(name: str, heirs: tuple[str, ...]) -> None:
    """Hand an annotator's unfinished work to others."""
    hand_over(name, heirs, leaves=False)


@rounds.command()
@click.option("--encoder", metavar="NAME", help="Train with this encoder instead of the workspace's.")
@click.option("--accept-agreement", is_flag=True, help="Train even if kappa is under the threshold.")
@click.option(
    "--next/--no-next",
    "start_next",
    default=None,
    help="Start a round like the last as soon as the model is trained; by default only after `round auto continue`.",
)
@click.option("--round", "number", type=NUMBER, help="Only this round; all that are open by default.")
def finish(encoder: str | None, accept_agreement: bool, start_next: bool | None, number: int | None) -> None:
    """Pull the work, check agreement, train, compare and extract. Unfinished tasks stay in Label Studio."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.finish import finish_round

    with terminal_progress() as progress:
        summary = finish_round(
            open_workspace(), progress, encoder, accept_agreement, start_next, [number] if number else []
        )
    click.echo(summary)


@rounds.command()
@click.option("--round", "number", type=NUMBER, help="The round; by default the last in which a stage has failed.")
def retry(number: int | None) -> None:
    """Run a failed or interrupted stage again as it was asked for, and those after it."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.finish import retry_stage

    with terminal_progress() as progress:
        summary = retry_stage(open_workspace(), progress, number)
    click.echo(summary)


@rounds.command()
@click.argument("mode", type=click.Choice(["off", "finish", "continue"]))
def auto(mode: str) -> None:
    """Say whether the server finishes a round once its work is in, and whether it continues with the next."""
    from workbench.rounds.requests import set_automatic

    click.echo(set_automatic(open_workspace(), mode))


@rounds.command()
@click.option("--round", "number", type=NUMBER, help="Only this round; all that are under way by default.")
def cancel(number: int | None) -> None:
    """Take back unfinished tasks and close the round without training. Submitted work is kept."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.finish import cancel_round

    with terminal_progress() as progress:
        summary = cancel_round(open_workspace(), progress, number)
    click.echo(summary)


COMMANDS: list[click.Command] = [rounds]
