"""Commands about the people who label."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from workbench.cli.common import json_option, open_workspace, print_json

if TYPE_CHECKING:
    from workbench.rounds.team import Invitation
    from workbench.workspace import Workspace

heirs_option = click.option(
    "--to", "heirs", multiple=True, metavar="NAME", help="Who takes the unfinished work; everybody else by default."
)


@click.group()
def annotators() -> None:
    """Add, list and remove the people who label in Label Studio."""


@annotators.command()
@click.argument("name")
@click.option("--email", help="What they sign in with. No mail is sent, so by default one is made up from NAME.")
@json_option
def add(name: str, email: str | None, as_json: bool) -> None:
    """Make an annotator's account and project, and print the link to their work."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.team import add_annotator

    workspace = open_workspace()
    with terminal_progress() as progress:
        invitation = add_annotator(workspace, progress, name, email)
    _print_invitation(invitation, as_json)
    remind_to_serve(workspace)


@annotators.command("list")
@json_option
def list_annotators(as_json: bool) -> None:
    """Show each annotator's sign-in name and link."""
    from workbench.cli.terminal import print_table
    from workbench.labelstudio.links import work_link
    from workbench.store.annotators import active_annotators

    workspace = open_workspace()
    rows = [(known.name, known.email, work_link(workspace, known)) for known in active_annotators(workspace.db)]
    if as_json:
        print_json([dict(zip(("name", "email", "link"), row, strict=True)) for row in rows])
    elif rows:
        print_table(("Annotator", "Signs in as", "Link"), rows)
    else:
        click.echo("No annotators yet. Add one with `workbench annotators add NAME`.")


@annotators.command()
@click.argument("name")
@json_option
def password(name: str, as_json: bool) -> None:
    """Give an annotator a new password."""
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.team import renew_password

    with terminal_progress() as progress:
        invitation = renew_password(open_workspace(), progress, name)
    _print_invitation(invitation, as_json)


@annotators.command()
@click.argument("name")
@heirs_option
def remove(name: str, heirs: tuple[str, ...]) -> None:
    """Move an annotator's unfinished work and leave them out of later rounds. Their labels stay."""
    hand_over(name, heirs, leaves=True)


def hand_over(name: str, heirs: tuple[str, ...], leaves: bool) -> None:
    from workbench.cli.terminal import terminal_progress
    from workbench.rounds.team import move_work

    with terminal_progress() as progress:
        summary = move_work(open_workspace(), progress, name, heirs, leaves)
    click.echo(summary)


def remind_to_serve(workspace: "Workspace") -> None:
    from workbench.labelstudio.server import running_url

    if not workspace.settings.label_studio.url and not running_url(workspace):
        click.echo("Annotators can work once `workbench serve` is running. It prints their links.", err=True)


def _print_invitation(invitation: "Invitation", as_json: bool) -> None:
    if as_json:
        print_json(asdict(invitation))
        return
    click.echo(f"Give this to {invitation.name}:")
    click.echo(f"  Link:     {invitation.link}")
    click.echo(f"  E-mail:   {invitation.email}")
    click.echo(f"  Password: {invitation.password or '(the one their account has already)'}")


COMMANDS: list[click.Command] = [annotators]
