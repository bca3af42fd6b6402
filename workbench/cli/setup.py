"""Commands that make a workspace and fetch data for it."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--ontology", default="polymer", show_default=True, help="A starter's name or an ontology file.")
@click.option("--encoder", metavar="NAME", help="A hub id, a folder, `compact` or `fast`. MaterialsBERT by default.")
def init(folder: Path, ontology: str, encoder: str | None) -> None:
    """Make a new workspace in DIR."""
    from workbench.settings import DEFAULT_ENCODER
    from workbench.workspace import Workspace

    Workspace.create(folder, ontology, encoder or DEFAULT_ENCODER).close()
    click.echo(f"Made a workspace in {folder}. Next: workbench -w {folder} import FILE")


COMMANDS: list[click.Command] = [init]
