"""The command that searches entities."""

from dataclasses import asdict

import click

from workbench.cli.common import json_option, open_workspace, print_json

TITLE_WIDTH = 90


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--without", metavar="NAME", multiple=True, help="Leave out abstracts that name this. May be repeated.")
@click.option("--top", type=click.IntRange(0, 10**6), default=8, show_default=True, help="Names to show of each label.")
@click.option("--limit", type=click.IntRange(0, 10**9), default=10, show_default=True, help="Abstracts to show.")
@json_option
def entities(names: tuple[str, ...], without: tuple[str, ...], top: int, limit: int, as_json: bool) -> None:
    """Find the abstracts that have every NAME, and what they most often name besides.

    A NAME may have its label in front (APL:anode), offer alternatives ("ZnO OR TiO2"), or stand for anything with a
    label ("APL:*").
    """
    from workbench.cli.terminal import print_table
    from workbench.entities.search import search_entities
    from workbench.store.abstract_words import unmarked
    from workbench.store.entities import stored_labels

    workspace = open_workspace()
    found = search_entities(workspace, names, without, top=top, limit=limit)
    if not stored_labels(workspace.db):
        click.echo("There are no entities yet. Find them with `workbench extract`.", err=True)
    for term in found.terms:
        if term.unknown:
            offer = f" Try {', '.join(unmarked(one.term) for one in term.suggestions)}." if term.suggestions else ""
            click.echo(f"No abstract names {' or '.join(term.unknown)}.{offer}", err=True)
    if as_json:
        print_json(asdict(found))
        return
    for term in found.terms:
        if term.meanings:
            meanings = " or ".join(unmarked(one.term) for one in term.meanings)
            click.echo(f"{'With' if term.wanted else 'Without'} {meanings}")
    click.echo(f"{found.total:,} {'abstract' if found.total == 1 else 'abstracts'}")
    alongside = [
        (label, ", ".join(f"{unmarked(one.name)} ({one.abstracts:,})" for one in commonest))
        for label, commonest in found.alongside.items()
        if commonest
    ]
    papers = [(one.doi or one.id, one.year, unmarked(one.title or one.text)[:TITLE_WIDTH]) for one in found.abstracts]
    for headings, rows in ((["Label", "Most often named"], alongside), (["Paper", "Year", "Title"], papers)):
        if rows:
            click.echo()
            print_table(headings, rows)


COMMANDS: list[click.Command] = [entities]
