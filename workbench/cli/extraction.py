"""Commands that make records."""

from dataclasses import asdict

import click

from workbench.cli.common import json_option, open_workspace, print_json


@click.command()
@click.option(
    "--tagger",
    type=click.Choice(["labels", "dictionary", "model"]),
    help="Use only this. By default: a document's labels, else the current model, else the dictionaries.",
)
@click.option("--model", metavar="NAME", help="A model to use in place of the current one.")
@click.option(
    "--filter",
    type=click.Choice(["none", "paper"]),
    default="none",
    show_default=True,
    help="`paper` reads only abstracts with one of the ontology's candidate words, such as “poly”.",
)
@json_option
def extract(tagger: str | None, model: str | None, filter: str, as_json: bool) -> None:
    """Extract property records from the corpus into the database."""
    from workbench.cli.terminal import terminal_progress
    from workbench.records.extract import extract_records

    with terminal_progress() as progress:
        report = extract_records(open_workspace(), progress, tagger, model, filter)
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(report.summary)


COMMANDS: list[click.Command] = [extract]
