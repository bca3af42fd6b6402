import click

from workbench.cli.common import json_option, open_workspace, print_json


@click.command()
@click.option("--top", type=click.IntRange(min=1), default=20, show_default=True, help="How many to print.")
@click.option("--last", is_flag=True, help="Print what is left of the last search instead of searching again.")
@json_option
def suspects(top: int, last: bool, as_json: bool) -> None:
    """Rank likely mistakes in the settled labels.

    Trains three fast models, and has each read the documents that it has not seen. Correct or dismiss the
    suspects on the site's Adjudication page.
    """
    from workbench.adjudication.suspects import open_suspects, search_for_suspects
    from workbench.cli.terminal import print_table, terminal_progress

    workspace = open_workspace()
    if not last:
        with terminal_progress() as progress:
            progress.note(search_for_suspects(workspace, progress))
    found = open_suspects(workspace)[:top]
    if as_json:
        print_json([one.as_json() for one in found])
    elif found:
        print_table(
            ("Document", "At", "Labelled", "Suggested", "Evidence"),
            (
                (
                    one.document.id,
                    one.suspect.start,
                    one.spelled(one.suspect.labelled),
                    one.spelled(one.suspect.suggested),
                    one.suspect.evidence,
                )
                for one in found
            ),
        )
    else:
        click.echo("No suspect labels are open.")


COMMANDS: list[click.Command] = [suspects]
