"""The `workbench` command. Commands import their work when they run, so that `--help` stays quick."""

from pathlib import Path
from typing import Any

import click

from guidelines.errors import UserError
from workbench.cli import (
    adjudication,
    agreement,
    annotators,
    corpus,
    data,
    dictionaries,
    guidelines,
    labels,
    models,
    records,
    rounds,
    serving,
    setup,
)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "-w",
    "--workspace",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="The workspace; the current folder by default.",
)
@click.version_option(package_name="materials-workbench")
@click.pass_context
def main(context: click.Context, workspace: Path) -> None:
    """Turn a lab's abstracts into a database of material properties."""
    context.obj = workspace


for area in (
    setup,
    data,
    corpus,
    labels,
    dictionaries,
    guidelines,
    annotators,
    rounds,
    agreement,
    adjudication,
    models,
    records,
    serving,
):
    for command in area.COMMANDS:
        main.add_command(command)
