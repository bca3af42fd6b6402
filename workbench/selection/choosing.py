"""Choosing the abstracts of a round."""

from annotation.progress import Progress
from workbench.rounds.selection import pick_unlabelled
from workbench.selection.aims import NO_AIM, Aim
from workbench.store.picks import Pick
from workbench.workspace import Workspace


def select(
    workspace: Workspace,
    progress: Progress,
    size: int,
    strategy: str | None = None,
    aim: Aim = NO_AIM,
    seed: int | None = None,
) -> list[Pick]:
    return [Pick(key, "Drawn at random.", True) for key in pick_unlabelled(workspace, size)]
