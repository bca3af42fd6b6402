"""Commands that make records and write them out."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from guidelines.errors import UserError
from workbench.cli.common import OutputPath, json_option, open_workspace, print_json

FORMATS = ("jsonl", "csv", "xlsx", "parquet")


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


@click.command()
@click.option("--format", type=click.Choice(FORMATS), help="By default, as the file's name ends, or else jsonl.")
@click.option("-o", "--output", type=OutputPath(), help="Standard output by default.")
def export(format: str | None, output: Path | None) -> None:
    """Write all records to a file."""
    from workbench.files import replacing
    from workbench.records.export import export_records
    from workbench.store.records import last_run

    db = open_workspace().db
    if not last_run(db):
        click.echo("There are no records yet. Make them with `workbench extract`.", err=True)
    ending = output.suffix.removeprefix(".").lower() if output else ""
    if not format and ending in ("xls", "tsv", "db", "sqlite", "sqlite3"):
        raise UserError(
            f"Records are written as {', '.join(FORMATS)}, not {ending}. For SQL, open workbench.db itself."
        )
    format = format or (ending if ending in FORMATS else "jsonl")
    if output and str(output) != "-":
        with replacing(output) as file:
            export_records(db, format, file)
        return
    stdout = sys.stdout.buffer
    if format in ("xlsx", "parquet") and stdout.isatty():
        raise UserError(f"A terminal cannot show {format}. Name a file with -o records.{format}.")
    export_records(db, format, stdout)


COMMANDS: list[click.Command] = [extract, export]
