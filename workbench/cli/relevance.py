"""Commands that mark abstracts as relevant or not, and teach and use the classifier."""

import sys
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

import click

from workbench.cli.common import EXISTING_FILE, OutputPath, json_option, open_workspace, print_json
from workbench.records.filters import FILTER_NAMES

if TYPE_CHECKING:
    from workbench.relevance.learning import Evaluation
    from workbench.relevance.mark_files import MarkImport
    from workbench.relevance.status import Status

FILTER = click.Choice(FILTER_NAMES, case_sensitive=False)
PREVIEW_LINES = 20
annotator_option = click.option("--annotator", metavar="NAME", help="Whose marks these are; else they are final.")
column_option = click.option("--text-column", metavar="NAME", help="The column or field that holds the abstract.")


@click.group()
def relevance() -> None:
    """Decide which abstracts belong in the project."""


@relevance.command()
@json_option
def status(as_json: bool) -> None:
    """Show the marks, the classifier's accuracy and the filter in use."""
    from workbench.relevance.status import relevance_status

    _print(relevance_status(open_workspace()), as_json)


@relevance.command()
@click.argument("answer", type=click.Choice(["yes", "no", "withdraw"], case_sensitive=False))
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@annotator_option
def mark(answer: str, ids: tuple[str, ...], annotator: str | None) -> None:
    """Say whether documents are relevant, or take that back."""
    from workbench.relevance import questions

    changed = questions.mark(open_workspace(), ids, answer, "command line", annotator)
    click.echo(f"Changed {changed:,}, unchanged {len(ids) - changed:,}.")


@relevance.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=EXISTING_FILE)
@annotator_option
@column_option
@json_option
def import_(files: tuple[Path, ...], annotator: str | None, text_column: str | None, as_json: bool) -> None:
    """Add marks from files, and the abstracts that are new.

    FILE is a table or JSON with a column `relevant`, `included` or `label` (yes or no, 1 or 0), and each row's
    abstract, id or DOI.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.relevance.mark_files import import_marks

    with terminal_progress() as progress:
        report = import_marks(open_workspace(), files, progress, annotator, text_column)
    _print(report, as_json)


@relevance.command()
@click.option(
    "--questions", "count", type=click.IntRange(1, 10**6), metavar="N", help="Write N abstracts to mark instead."
)
@click.option("-o", "--output", type=OutputPath(), metavar="FILE", help="Standard output by default.")
def export(count: int | None, output: Path | None) -> None:
    """Write the marks as CSV, or the abstracts that the classifier doubts."""
    from workbench.files import write_whole
    from workbench.relevance.mark_files import marks_as_csv
    from workbench.relevance.questions import questions
    from workbench.store.relevance import verdicts

    workspace = open_workspace()
    table = marks_as_csv(islice(questions(workspace), count) if count else verdicts(workspace.db))
    if output and str(output) != "-":
        write_whole(output, table)
    else:
        sys.stdout.buffer.write(table)


@relevance.command()
@json_option
def train(as_json: bool) -> None:
    """Teach the classifier from the marks, and cross-validate it."""
    from workbench.cli.terminal import terminal_progress
    from workbench.relevance.learning import learn

    with terminal_progress() as progress:
        report = learn(open_workspace(), progress)
    _print(report, as_json)


@relevance.command()
@click.argument("file", type=EXISTING_FILE)
@column_option
@json_option
def evaluate(file: Path, text_column: str | None, as_json: bool) -> None:
    """Score the classifier on a file of marked abstracts, storing nothing."""
    from workbench.relevance import learning

    _print(learning.evaluate(open_workspace(), file, text_column), as_json)


@relevance.command()
@click.argument("name", metavar="[FILTER]", type=FILTER, required=False)
def preview(name: str | None) -> None:
    """Show what a filter drops from a sample of the corpus."""
    from workbench.relevance import questions

    found = questions.preview(open_workspace(), name)
    click.echo(f"The filter {found.filter} drops {len(found.dropped):,} of {found.sampled:,} unmarked abstracts.")
    for abstract in found.dropped[:PREVIEW_LINES]:
        click.echo("".join(filter(str.isprintable, f"{abstract.id}: {shorten(abstract.title or abstract.text, 100)}")))


@relevance.command()
@click.argument("name", type=FILTER)
def use(name: str) -> None:
    """Choose the filter for selection and extraction."""
    from workbench.relevance.status import use_filter

    click.echo(use_filter(open_workspace(), name))


def _print(report: "Status | MarkImport | Evaluation", as_json: bool) -> None:
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(report.summary)


COMMANDS: list[click.Command] = [relevance]
