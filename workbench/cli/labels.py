"""Commands that bring labels in from files and write them out."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.common import OutputPath, json_option, open_workspace, print_json

if TYPE_CHECKING:
    from workbench.labels.importing import LabelImport

SPLIT = click.Choice(["train", "dev", "test"], case_sensitive=False)
NOTES_SHOWN = 10


@click.group()
def labels() -> None:
    """Import and export labels."""


@labels.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--annotator", metavar="NAME", help="Whose work this is. A file that names nobody holds final labels.")
@click.option("--split", type=SPLIT, help="Put the documents in this split.")
@click.option("--map", "mapped", metavar="OLD=NEW", multiple=True, help="Read the files' label OLD as NEW.")
@click.option("--drop", "dropped", metavar="LABEL,...", multiple=True, help="Leave out the spans with these labels.")
@json_option
def import_(
    files: tuple[Path, ...],
    annotator: str | None,
    split: str | None,
    mapped: tuple[str, ...],
    dropped: tuple[str, ...],
    as_json: bool,
) -> None:
    """Add labelled documents, all of them or none.

    FILE is span JSONL, words with tags, a Label Studio, Prodigy or doccano export, CoNLL, a brat file or folder, or
    a saved Hugging Face dataset.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.labels.importing import import_labels

    renames = _renames(mapped, dropped)
    workspace = open_workspace()
    with terminal_progress() as progress:
        report = import_labels(workspace, files, annotator, split, renames, progress)
    if as_json:
        print_json(asdict(report))
    else:
        _print_report(report)


def _renames(mapped: tuple[str, ...], dropped: tuple[str, ...]) -> dict[str, str | None]:
    renames: dict[str, str | None] = {name: None for names in dropped for name in names.split(",") if name.strip()}
    for pair in mapped:
        old, _, new = pair.rpartition("=")
        if not old or not new or renames.setdefault(old, new) != new:
            raise click.BadParameter(f"{pair!r} is not OLD=NEW with an OLD that is named once.", param_hint="--map")
    return renames


def _print_report(report: "LabelImport") -> None:
    click.echo(f"Documents: {report.documents:,}, of which {report.new_documents:,} are new.")
    click.echo(f"Labelled versions: {report.added:,} added, {report.unchanged:,} there already.")
    if report.replaced:
        click.echo(f"Versions that replace an earlier one, which stays in the history: {report.replaced:,}.")
    if report.outdated:
        click.echo(f"Versions imported before and revised since, where the revision stands: {report.outdated:,}.")
    click.echo(f"Annotators: {', '.join(report.annotators) or 'none, so these are final labels'}.")
    if report.left_out:
        click.echo(f"Left out: {', '.join(f'{count:,} {reason}' for reason, count in report.left_out.items())}.")
    for note in report.notes[:NOTES_SHOWN]:
        click.echo(note)
    if len(report.notes) > NOTES_SHOWN:
        click.echo(f"… and {len(report.notes) - NOTES_SHOWN:,} more notes, which --json lists.")


@labels.command()
@click.option(
    "--format",
    type=click.Choice(["jsonl", "conll", "label-studio", "huggingface"], case_sensitive=False),
    help="By default conll for a .conll file, label-studio for a .json file, and otherwise jsonl.",
)
@click.option("-o", "--output", type=OutputPath(dir_okay=True), help="Standard output by default.")
@click.option("--per-annotator", is_flag=True, help="Everyone's own versions instead of the settled labels.")
@click.option("--annotator", metavar="NAME", help="Only this person's versions.")
@click.option("--split", type=SPLIT, help="Only the documents in this split.")
def export(
    format: str | None, output: Path | None, per_annotator: bool, annotator: str | None, split: str | None
) -> None:
    """Write the settled labels, or each annotator's, in a form that imports again unchanged."""
    from workbench.labels.exporting import labels_as_text, labels_to_export, write_labels

    workspace = open_workspace()
    texts = labels_to_export(workspace, per_annotator, annotator, split)
    if output is None:
        click.echo(labels_as_text(texts, format or "jsonl").encode(), nl=False)
    else:
        write_labels(workspace, texts, output, format)
        click.echo(f"Wrote {output}. Documents: {len(texts):,}.")


COMMANDS: list[click.Command] = [labels]
