"""Commands that say who may use the site."""

from dataclasses import asdict

import click

from workbench.cli.common import json_option, open_workspace, print_json
from workbench.roles import Role

ROLE = click.Choice(Role, case_sensitive=False)


@click.group()
def users() -> None:
    """Say who may sign in to the site, and in which role."""


@users.command("list")
@json_option
def list_users(as_json: bool) -> None:
    """List the users and their roles."""
    from workbench.cli.terminal import print_table
    from workbench.store.users import all_accounts

    accounts = all_accounts(open_workspace().db)
    if as_json:
        print_json([{"name": each.name, "role": each.role, "created_at": each.created_at} for each in accounts])
    else:
        print_table(("Name", "Role", "Added"), [(each.name, each.role, each.created_at) for each in accounts])


@users.command()
@click.argument("name")
@click.option("--role", type=ROLE, help="[default: viewer, or operator while there is none]")
def add(name: str, role: Role | None) -> None:
    """Add a user, and print their password."""
    from workbench.secrets import new_password
    from workbench.store.users import add_user

    password = new_password()
    account = add_user(open_workspace().db, name, password, role)
    click.echo(f"{account.name} ({account.role}) signs in with the password {password}")


@users.command()
@click.argument("name")
@click.argument("role", type=ROLE)
def role(name: str, role: Role) -> None:
    """Change a user's role, which ends their sessions and tokens."""
    from workbench.store.users import set_role

    set_role(open_workspace().db, name, role)
    click.echo(f"{name} has the role {role}.")


@users.command()
@click.argument("name")
def password(name: str) -> None:
    """Give a user a new password, which ends their sessions and tokens."""
    from workbench.secrets import new_password
    from workbench.store.users import set_password

    password = new_password()
    set_password(open_workspace().db, name, password)
    click.echo(f"{name} now signs in with the password {password}")


@users.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a user and their tokens. Their decisions stay."""
    from workbench.store.users import remove_user

    remove_user(open_workspace().db, name)
    click.echo(f"{name} can no longer sign in.")


@click.group()
def tokens() -> None:
    """Give scripts access to the site's API."""


@tokens.command("add")
@click.argument("user")
@click.option("--purpose", default="a script", show_default=True, help="What it is for, to know it by later.")
def new_token(user: str, purpose: str) -> None:
    """Print a new token that reads what USER may read. It is shown only this once."""
    from workbench.store.tokens import add_token

    click.echo(add_token(open_workspace().db, user, purpose))


@tokens.command("list")
@json_option
def show_tokens(as_json: bool) -> None:
    """List the tokens by number."""
    from workbench.cli.terminal import print_table
    from workbench.store.tokens import list_tokens

    rows = [asdict(token) for token in list_tokens(open_workspace().db)]
    if as_json:
        print_json(rows)
    else:
        print_table(("Number", "User", "Purpose", "Made"), [list(row.values()) for row in rows])


@tokens.command()
@click.argument("number", type=int)
def revoke(number: int) -> None:
    """End the token with this NUMBER at once."""
    from workbench.store.tokens import revoke_token

    revoke_token(open_workspace().db, number)
    click.echo(f"Token {number} no longer works.")


COMMANDS: list[click.Command] = [users, tokens]
