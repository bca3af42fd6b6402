from collections.abc import Iterable
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

import click

from guidelines.errors import UserError
from workbench.cli.common import json_option, open_workspace, print_json

if TYPE_CHECKING:
    from workbench.store.dropped import Dropped


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--text-column", metavar="NAME", help="The column or field that holds the abstract.")
@json_option
def import_(files: tuple[Path, ...], text_column: str | None, as_json: bool) -> None:
    """Add abstracts to the corpus, from exports or folders.

    Reads CSV, TSV, Excel, JSON, JSONL, RIS, BibTeX, text, HTML and the exports of Web of Science, PubMed, Crossref and
    OpenAlex, gzipped or not. A paper that is there already is not added again.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.corpus.importing import import_files

    with terminal_progress() as progress:
        report = import_files(open_workspace(), files, progress, text_column)
    if as_json:
        listed = [row._asdict() for row in report.first_skipped]
        print_json(vars(report) | {"skipped": report.skipped, "first_skipped": listed})
    elif report.added or report.duplicates or report.skipped or not report.refused:
        click.echo(report.summary)
        _print_dropped(report.first_skipped)
        if report.passages_removed or report.skipped > len(report.first_skipped):
            click.echo("`workbench dropped` lists everything that was left out.")
    if report.refused:
        raise UserError("\n".join(report.refused))


@click.command()
@click.option("--reason", default="", metavar="TEXT", help="Only those whose reason contains this, such as notice.")
@click.option("--counts", "only_counts", is_flag=True, help="Only how many there are for each reason.")
@json_option
def dropped(reason: str, only_counts: bool, as_json: bool) -> None:
    """List the rows and passages that import left out, and why."""
    from workbench.store.dropped import dropped_counts, list_dropped

    db = open_workspace().db
    counts, rows = dict(dropped_counts(db, reason)), () if only_counts else list_dropped(db, reason)
    if as_json:
        print_json(counts if only_counts else [row._asdict() for row in rows])
    elif counts:
        _print_dropped(rows)
        click.echo(f"In all: {', '.join(f'{name} ({count:,})' for name, count in counts.items())}.")
    else:
        click.echo("Nothing was left out for that reason." if reason else "Nothing was left out.")


def _print_dropped(rows: Iterable["Dropped"]) -> None:
    for row in rows:
        about = shorten((row.title if row.whole else "") or row.text, 300 if row.place == "file" else 100)
        printable = "".join(filter(str.isprintable, about))
        click.echo(f"{row.source}, {row.place}: {row.reason}{f': {printable}' if printable else ''}")


COMMANDS: list[click.Command] = [import_, dropped]
