"""Commands that read records."""

import sys
from pathlib import Path

import click

from guidelines.errors import UserError
from workbench.cli.common import OutputPath, open_workspace

FORMATS = ("jsonl", "csv", "xlsx", "parquet")


@click.command()
@click.option("--format", type=click.Choice(FORMATS), help="By default, as the file's name ends, or else jsonl.")
@click.option("-o", "--output", type=OutputPath(), help="Standard output by default.")
def export(format: str | None, output: Path | None) -> None:
    """Write all records to a file."""
    from workbench.files import replacing
    from workbench.records.export import export_records
    from workbench.store.extractions import last_run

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


COMMANDS: list[click.Command] = [export]
