"""One heavy job at a time in a workspace."""

from contextlib import AbstractContextManager

from workbench.locks import hold
from workbench.workspace import Workspace


def heavy_work(workspace: Workspace, what: str) -> AbstractContextManager[None]:
    return hold(
        workspace.runtime / "heavy.lock",
        f"Cannot start {what}: other long work is running in this workspace. Wait for it to end, or cancel it.",
    )
