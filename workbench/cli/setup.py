"""Commands that make a workspace and fetch data for it."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--ontology", default="polymer", show_default=True, help="polymer, inorganic or an ontology file.")
@click.option("--encoder", metavar="NAME", help="A hub id, a folder, `compact` or `fast`. MaterialsBERT by default.")
def init(folder: Path, ontology: str, encoder: str | None) -> None:
    """Make a new workspace in DIR."""
    from importlib.util import find_spec

    from guidelines.extras import install_line
    from workbench.settings import DEFAULT_ENCODER
    from workbench.workspace import Workspace

    workspace = Workspace.create(folder, ontology, encoder or DEFAULT_ENCODER)
    workspace.close()
    if workspace.guidelines.ontology.formula_labels and not find_spec("pymatgen"):
        click.echo(f"Extraction will need pymatgen for formulae. Install it with: {install_line('pymatgen')}", err=True)
    click.echo(f"Made a workspace in {folder}. Next: workbench -w {folder} import FILE")


COMMANDS: list[click.Command] = [init]
