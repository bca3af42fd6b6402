"""What the commands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from workbench.workspace import Workspace

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON value.")


class OutputPath(click.Path):
    """A path to write to, which is never one of a workspace's own files."""

    def __init__(self, dir_okay: bool = False) -> None:
        super().__init__(dir_okay=dir_okay, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from workbench.workspace import is_workspace_file

        if is_workspace_file(Path(value)):
            self.fail(f"{value} belongs to a workspace and would be overwritten. Choose another name.", param, ctx)
        return super().convert(value, param, ctx)


def open_workspace() -> "Workspace":
    from workbench.workspace import Workspace

    context = click.get_current_context()
    workspace = Workspace(context.obj)
    context.call_on_close(workspace.close)
    return workspace


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))
