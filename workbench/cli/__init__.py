"""The `workbench` command. Commands import their work when they run, so that `--help` stays quick."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from workbench.faults import explain


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            raise click.ClickException(message) from error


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
    "setup",
    "data",
    "corpus",
    "relevance",
    "labels",
    "dictionaries",
    "guidelines",
    "annotators",
    "selection",
    "rounds",
    "agreement",
    "adjudication",
    "models",
    "extraction",
    "records",
    "curation",
    "prediction",
    "entities",
    "embeddings",
    "synonyms",
    "serving",
    "accounts",
    "upkeep",
):
    for command in import_module(f"workbench.cli.{area}").COMMANDS:
        main.add_command(command)
