"""Commands that fetch public data."""

import shlex
from pathlib import Path

import click

from workbench.public_data import GITHUB_FILES, PUBLIC_SETS, fetch, terms


@click.group()
def data() -> None:
    """Fetch public labels and dictionaries."""


@data.command("list")
def list_sets() -> None:
    """Show the public sets with their credit and licence."""
    click.echo("\n".join(f"{name}\n{terms(public)}" for name, public in PUBLIC_SETS.items()), nl=False)


@data.command()
@click.argument("names", nargs=-1, type=click.Choice(list(PUBLIC_SETS), case_sensitive=False))
@click.option(
    "--to",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where each set gets its folder; data/ in the workspace by default.",
)
@click.option("--mirror", default=GITHUB_FILES, metavar="URL", help="A server with the same paths as GitHub's.")
@click.pass_obj
def get(root: Path, names: tuple[str, ...], folder: Path | None, mirror: str) -> None:
    """Download the named public sets, or all of them, and check their hashes."""
    from workbench.cli.terminal import terminal_progress

    workbench = "workbench" if root == Path() else f"workbench -w {shlex.quote(str(root))}"
    for name in names or PUBLIC_SETS:
        click.echo(terms(PUBLIC_SETS[name]))
        with terminal_progress() as progress:
            commands = fetch(PUBLIC_SETS[name], (folder or root / "data") / name, mirror, progress)
        click.echo("The hashes match. Next:\n" + "".join(f"  {workbench} {command}\n" for command in commands))


COMMANDS: list[click.Command] = [data]
