"""Commands that run the servers and say who may use them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from workbench.addresses import LABEL_STUDIO_PORT, LOOPBACK, SITE_PORT, plan_addresses
from workbench.cli.common import open_workspace

Command = TypeVar("Command", bound=Callable[..., None])
PORT = click.IntRange(1, 65535)
FIRST_USER = "operator"


def address_options(command: Command) -> Command:
    for option in (
        click.option("--proxy", metavar="IP", help="Believe the proxy at this address about who a visitor is."),
        click.option("--label-studio-url", metavar="URL", help="How others reach Label Studio, if by another name."),
        click.option("--public-url", metavar="URL", help="How others reach the site; https:// behind a TLS proxy."),
        click.option("--label-studio-port", type=PORT, default=LABEL_STUDIO_PORT, show_default=True, metavar="PORT"),
        click.option("--port", type=PORT, metavar="PORT", help=f"The site's port.  [default: {SITE_PORT}]"),
        click.option("--host", default=LOOPBACK, show_default=True, help="0.0.0.0 opens both servers to the network."),
    ):
        command = option(command)
    return command


@click.command()
@address_options
@click.option("--no-label-studio", is_flag=True, help="Run the site alone.")
def serve(no_label_studio: bool, **addresses: Any) -> None:
    """Run the site and Label Studio until Ctrl+C. Installs Label Studio the first time."""
    from workbench.cli.terminal import terminal_progress
    from workbench.labelstudio import links
    from workbench.secrets import new_password
    from workbench.serving import Servers
    from workbench.store.annotators import active_annotators
    from workbench.store.users import add_user, user_names

    workspace = open_workspace()
    site, label_studio = plan_addresses(**addresses)

    def announce() -> None:
        click.echo(f"Workbench:    {site.public_url}")
        if names := user_names(workspace.db):
            click.echo(f"  Sign in as {', '.join(names)}. `workbench users password NAME` replaces a lost password.")
        else:
            password = new_password()
            add_user(workspace.db, FIRST_USER, password)
            click.echo(f"  Sign in as {FIRST_USER} with the password {password} (shown only this once)")
        if not no_label_studio:
            click.echo(f"Label Studio: {links.public_url(workspace)}")
            for annotator in active_annotators(workspace.db):
                click.echo(f"  {annotator.email}  {links.work_link(workspace, annotator)}")
        click.echo("Press Ctrl+C to stop.")

    with Servers(workspace, site, None if no_label_studio else label_studio) as servers:
        with terminal_progress() as progress:
            servers.start(progress)
            servers.wait_until_ready(progress)
        servers.serve(announce)


@click.command()
@click.argument("folder", metavar="[DIR]", default="demo-workspace", type=click.Path(file_okay=False, path_type=Path))
@address_options
def demo(folder: Path, **addresses: Any) -> None:
    """Build a workspace of made-up abstracts in DIR (./demo-workspace), train, extract, and serve it."""
    from workbench.cli.terminal import terminal_progress
    from workbench.demo.build import demo_annotators, demo_operator, demo_workspace, fill
    from workbench.serving import Servers

    site, label_studio = plan_addresses(**addresses)
    workspace = demo_workspace(folder)

    def announce() -> None:
        click.echo(f"\nThe demo is ready in {folder}. Its abstracts are made up and its labels model-labelled.\n")
        click.echo(f"Workbench:    {site.public_url}")
        click.echo(f"  Sign in as {FIRST_USER} with the password {demo_operator(workspace, FIRST_USER)}")
        click.echo(f"Label Studio: {label_studio.public_url}")
        for invitation in invitations:
            click.echo(f"  {invitation.email}  password {invitation.password}  {invitation.link}")
        click.echo("\nStart a round on the workbench's first page, then follow an annotator's link. Ctrl+C stops both.")

    with Servers(workspace, site, label_studio) as servers:
        with terminal_progress() as progress:
            servers.start(progress)
            fill(workspace, progress)
            servers.wait_until_ready(progress)
            invitations = demo_annotators(workspace, progress)
        servers.serve(announce)


@click.command()
@click.argument("url")
@click.option(
    "--token", prompt=True, hide_input=True, help="A legacy or personal access token; asked for if not given."
)
def connect(url: str, token: str) -> None:
    """Use a team's existing Label Studio at URL instead of running one."""
    from workbench.cli.terminal import terminal_progress
    from workbench.labelstudio.switching import connect_to

    with terminal_progress() as progress:
        url = connect_to(open_workspace(), progress, url, token)
    click.echo(f"This workspace now uses {url}. `workbench annotators add NAME` gives each annotator a link there.")


COMMANDS: list[click.Command] = [serve, demo, connect]
