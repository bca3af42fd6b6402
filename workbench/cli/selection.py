"""Seeing what a round would take, and what a strategy is worth."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from guidelines.errors import UserError
from training.selection.names import STRATEGIES
from workbench.cli.common import EXISTING_FILE, OutputPath, json_option, open_workspace, print_json
from workbench.selection.aims import Aim

COUNT = click.IntRange(min=1)
STRATEGY = click.Choice(list(STRATEGIES), case_sensitive=False)


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command the arguments `strategy` and `aim`."""

    @click.option("--strategy", type=STRATEGY, help="How to choose; by default the setting rounds.strategy.")
    @click.option("--property", metavar="NAME", help="Aim at abstracts that name this property.")
    @click.option("--label", metavar="LABEL", help="Aim at abstracts that seem to hold this label.")
    @click.option("--search", metavar="WORDS", help='Aim at abstracts with all these words and "quoted phrases".')
    @wraps(command)
    def aimed(property: str | None, label: str | None, search: str | None, **others: Any) -> None:
        command(aim=Aim(property, label, search), **others)

    return aimed


@click.command()
@click.option("--size", type=COUNT, metavar="N", help="How many abstracts; by default the setting rounds.size.")
@selection_options
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Makes the random draws the same each time.")
@json_option
def select(size: int | None, strategy: str | None, aim: Aim, seed: int | None, as_json: bool) -> None:
    """Show which abstracts a round could take, and why. Nothing is stored."""
    from workbench.cli.terminal import print_table, terminal_progress
    from workbench.selection import choosing

    workspace = open_workspace()
    with terminal_progress() as progress:
        picks = choosing.select(workspace, progress, size or workspace.settings.rounds.size, strategy, aim, seed)
    documents = workspace.db.table("documents")
    rows = [
        {"id": row["id"], "title": row["title"], "random": pick.random, "reason": pick.reason}
        for pick in picks
        if (row := documents.get(pick.document))
    ]
    if as_json:
        print_json(rows)
    else:
        print_table(["Abstract", "Reason"], ((row["id"], row["reason"]) for row in rows))


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--eval", "evaluation", type=EXISTING_FILE, required=True, help="Labelled abstracts to score on.")
@click.option("--seeds", type=COUNT, default=3, show_default=True, metavar="N", help="How often to replay the rounds.")
@click.option("--step", type=COUNT, metavar="N", help="Abstracts in a round; by default the setting rounds.size.")
@click.option("--budget", type=COUNT, metavar="N", help="Abstracts in all; by default six rounds.")
@click.option("--strategy", "strategies", type=STRATEGY, multiple=True, help="Another, beside random and default.")
@click.option("--off-topic", type=EXISTING_FILE, help="Abstracts to mix in, which cost their words and teach nothing.")
@click.option(
    "--off-topic-share",
    type=float,
    default=0.5,
    show_default=True,
    help="Their share of the abstracts to choose from.",
)
@click.option("--encoder", default="fast", show_default=True, metavar="NAME", help="What to train after each round.")
@click.option("--epochs", type=COUNT, metavar="N", help="By default as in `train`.")
@click.option("--workers", type=COUNT, metavar="N", help="Models to train at once; by default one for each core.")
@click.option("--html", type=OutputPath(), metavar="FILE", help="Also plot the curves, in one page that stands alone.")
@json_option
def simulate(file: Path, evaluation: Path, html: Path | None, as_json: bool, **options: Any) -> None:
    """Replay rounds on the labelled abstracts of FILE, and compare their choice with a random one."""
    from workbench.cli.terminal import print_table, terminal_progress
    from workbench.files import write_whole
    from workbench.selection import simulating
    from workbench.selection.plot import simulation_html

    if html and not html.parent.is_dir():
        raise UserError(f"Cannot write {html}: there is no folder {html.parent}.")
    with terminal_progress() as progress:
        simulation = simulating.simulate(open_workspace(), progress, file, evaluation, **options)
    if as_json:
        print_json(simulation.as_json())
    else:
        rows = (
            (name, at.abstracts, f"{at.words:,.0f}", *(f"{n:.1f}" for n in (at.f1, at.f1_low, at.f1_high, at.edits)))
            for name, curve in simulation.curves.items()
            for at in curve
        )
        print_table(["Strategy", "Abstracts", "Words", "F1", "Lowest", "Highest", "Edits an abstract"], rows)
        click.echo("\n".join(simulation.findings))
    if html:
        write_whole(html, simulation_html(simulation).encode())
        click.echo(f"Wrote {html}", err=True)


COMMANDS = [select, simulate]
