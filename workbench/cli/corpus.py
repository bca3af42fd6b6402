from pathlib import Path

import click

from workbench.cli.common import json_option, open_workspace, print_json


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@json_option
def import_(files: tuple[Path, ...], as_json: bool) -> None:
    """Add abstracts to the corpus."""
    from workbench.cli.terminal import terminal_progress
    from workbench.corpus.importing import import_files

    with terminal_progress() as progress:
        report = import_files(open_workspace(), files, progress)
    if as_json:
        print_json(vars(report))
    else:
        click.echo(f"Added {report.added}, duplicates {report.duplicates}, skipped {report.skipped}.")


COMMANDS: list[click.Command] = [import_]
