"""Commands that read records."""

import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from guidelines.errors import UserError
from workbench.cli.common import OutputPath, json_option, open_workspace, print_json
from workbench.search.query import Query

FORMATS = ("jsonl", "csv", "xlsx", "parquet")
NO_RECORDS = "There are no records yet. Make them with `workbench extract`."


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for one in reversed(fields(Query)):
        flag = "--" + one.name.replace("_", "-")
        kind: dict[str, Any] = {"is_flag": True} if one.default is False else {"metavar": _metavar(one.metadata)}
        command = click.option(flag, help=one.metadata["description"], **kind)(command)
    return command


def _metavar(limits: Any) -> str:
    return "NUMBER" if "ge" in limits or "allow_inf_nan" in limits else "TEXT"


@click.command()
@filter_options
@click.option("--limit", type=click.IntRange(0), default=20, show_default=True, help="How many records to show.")
@json_option
def search(limit: int, as_json: bool, **filters: Any) -> None:
    """Find records. `export` takes the same filters, and writes all that fit."""
    from workbench.cli.terminal import print_table
    from workbench.records.export import exported_rows
    from workbench.search.selecting import open_search
    from workbench.search.wording import value_in_words
    from workbench.store.abstract_words import unmarked
    from workbench.store.records import decoded

    query, workspace = Query.parse(filters), open_workspace()
    with open_search(workspace) as everything:
        found = everything.select(query)
        records = [decoded(row) for row in exported_rows(workspace.db, found.ordered_keys(0, limit))]
    if everything.frame.empty:
        click.echo(NO_RECORDS, err=True)
    if as_json:
        print_json({"total": len(found), "records": records})
        return
    rows = [
        (
            unmarked(one["material"] or "–"),
            unmarked(one["property"]),
            value_in_words(one) + (f" ({one['flag']})" if one["flag"] else ""),
            one["composition"],
            one["year"],
            one["doi"] or one["document"],
        )
        for one in records
    ]
    if rows:
        print_table(["Material", "Property", "Value", "Sample", "Year", "Paper"], rows)
    click.echo(f"{len(rows):,} of {len(found):,} records." if len(found) else "No record matches.")


@click.command()
@click.option("--format", type=click.Choice(FORMATS), help="By default, as the file's name ends, or else jsonl.")
@click.option("-o", "--output", type=OutputPath(), help="Standard output by default.")
@filter_options
def export(format: str | None, output: Path | None, **filters: Any) -> None:
    """Write the records to a file: all of them, or those that fit the filters."""
    from workbench.files import replacing
    from workbench.records.export import export_records
    from workbench.store.extractions import last_run

    query, workspace = Query.parse(filters), open_workspace()
    if not last_run(workspace.db):
        click.echo(NO_RECORDS, err=True)
    ending = output.suffix.removeprefix(".").lower() if output else ""
    if not format and ending in ("xls", "tsv", "db", "sqlite", "sqlite3"):
        raise UserError(
            f"Records are written as {', '.join(FORMATS)}, not {ending}. For SQL, open workbench.db itself."
        )
    format = format or (ending if ending in FORMATS else "jsonl")
    if output and str(output) != "-":
        with replacing(output) as file:
            file.writelines(export_records(workspace, query, format))
        return
    stdout = sys.stdout.buffer
    if format in ("xlsx", "parquet") and stdout.isatty():
        raise UserError(f"A terminal cannot show {format}. Name a file with -o records.{format}.")
    stdout.writelines(export_records(workspace, query, format))


COMMANDS: list[click.Command] = [search, export]
