"""What the commands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from workbench.workspace import Workspace

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON value.")


def open_workspace() -> "Workspace":
    from workbench.workspace import Workspace

    context = click.get_current_context()
    workspace = Workspace(context.obj)
    context.call_on_close(workspace.close)
    return workspace


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))
