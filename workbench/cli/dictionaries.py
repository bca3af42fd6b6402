"""Commands for the dictionaries that pre-annotate abstracts and give polymers their standard names."""

from pathlib import Path

import click

from workbench.cli.common import EXISTING_FILE, json_option, open_workspace, print_json
from workbench.cli.guidelines import author_option


@click.group()
def dictionary() -> None:
    """Add dictionaries, try them out, and grow one from settled labels."""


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


@dictionary.command()
@json_option
def grow(as_json: bool) -> None:
    """Learn terms from the training abstracts' settled labels, and switch off bad ones.

    `round finish` does this too.
    """
    from dataclasses import asdict

    from workbench.cli.terminal import terminal_progress
    from workbench.guidelines.growth import grow_dictionary

    with terminal_progress() as progress:
        growth = grow_dictionary(open_workspace(), progress)
    if as_json:
        print_json(asdict(growth))
    else:
        click.echo(growth.summary)


@dictionary.command()
@click.argument("words", default="")
@click.option("--only", type=click.Choice(["new", "off"]), help="Only new terms, or only those switched off.")
@json_option
def terms(words: str, only: str | None, as_json: bool) -> None:
    """List terms with their precision on the training abstracts, the most often wrong first."""
    from workbench.cli.terminal import print_table
    from workbench.guidelines.growth import entries_shown

    counts, entries = entries_shown(open_workspace(), only or "all", words)
    columns = ("term", "label", "precision", "correct", "suggested", "documents", "grown", "used")
    if as_json:
        print_json([{column: getattr(entry, column) for column in columns} for entry in entries])
    elif counts["all"]:
        rows = (
            (one.term, one.label, f"{one.precision:.0f}%", f"{one.correct} of {one.suggested}", ("off", "on")[one.used])
            for one in entries
        )
        print_table(["Term", "Label", "Precision", "Right", "State"], rows)
    else:
        click.echo("No term has been measured yet. Run `workbench dictionary grow` once a model has been trained.")


@dictionary.command()
@click.argument("term")
@click.argument("state", type=click.Choice(["on", "off", "auto"]))
@author_option
def switch(term: str, state: str, author: str) -> None:
    """Switch a term on or off for good, or leave it to its precision."""
    from workbench.guidelines.growth import switch_term

    click.echo(switch_term(open_workspace(), term, {"on": True, "off": False}.get(state), author))


COMMANDS: list[click.Command] = [dictionary]
