"""The workspace of the current request."""

from flask import current_app, g

from workbench.workspace import Workspace


def current_workspace() -> Workspace:
    if "workspace" not in g:
        g.workspace = Workspace(current_app.config["WORKSPACE"], look_for_damage=False)
    workspace: Workspace = g.workspace
    return workspace


def close_workspace(_error: BaseException | None) -> None:
    if workspace := g.pop("workspace", None):
        workspace.close()
