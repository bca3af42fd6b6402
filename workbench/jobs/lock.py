"""One heavy job at a time in a workspace."""

from contextlib import AbstractContextManager

from workbench.locks import GLANCE_SECONDS, hold, is_held
from workbench.workspace import Workspace

LOCK_FILE = "heavy.lock"


def heavy_work(workspace: Workspace, what: str, wait: float = GLANCE_SECONDS) -> AbstractContextManager[None]:
    return hold(
        workspace.runtime / LOCK_FILE,
        f"Cannot start {what}: other long work is running in this workspace. Wait for it to end, or cancel it.",
        wait,
    )


def heavy_work_is_running(workspace: Workspace) -> bool:
    return is_held(workspace.runtime / LOCK_FILE)
