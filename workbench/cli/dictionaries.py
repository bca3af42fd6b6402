"""Commands for the dictionaries that pre-annotate abstracts and give polymers their standard names."""

from pathlib import Path

import click

from workbench.cli.common import EXISTING_FILE, json_option, open_workspace, print_json


@click.group()
def dictionary() -> None:
    """Add dictionaries and try them out."""


@dictionary.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--replace", is_flag=True, help="Overwrite an added dictionary of the same name.")
@json_option
def add(file: Path, replace: bool, as_json: bool) -> None:
    """Put a dictionary on top of the workspace's own.

    FILE is a CSV of terms (columns term and label), a CSV of polymers (name, class, smiles, synonyms), or the
    public normalized_polymer_dictionary.json.
    """
    from workbench.dictionaries import add_dictionary

    added = add_dictionary(open_workspace().guidelines, file, replace)
    if as_json:
        print_json({"path": str(added.path), "kind": added.kind, "rows": added.rows, "changed": added.changed})
    elif added.changed:
        rows = "1 row" if added.rows == 1 else f"{added.rows:,} rows"
        click.echo(f"Added {rows} of {added.kind} as {added.path}. Edit or delete that file at any time.")
    else:
        click.echo(f"Nothing to do: {added.path} is the same.")


@dictionary.command("try")
@click.argument("text")
@json_option
def try_out(text: str, as_json: bool) -> None:
    """Show what the dictionaries find in TEXT, with standard names."""
    from dataclasses import asdict, astuple

    from workbench.cli.terminal import print_table
    from workbench.dictionaries import try_dictionaries

    found = try_dictionaries(open_workspace().guidelines, text)
    if as_json:
        print_json([asdict(one) for one in found])
    elif found:
        print_table(["Text", "Label", "Standard name", "Class"], map(astuple, found))
    else:
        click.echo("The dictionaries find nothing. Short abbreviations and property names need a whole sentence.")


COMMANDS: list[click.Command] = [dictionary]
