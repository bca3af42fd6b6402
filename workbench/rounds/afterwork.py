"""Comparing and extracting, which carry on behind the next round and give way when that one is ready to train."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from annotation.progress import Progress
from workbench.jobs.lock import heavy_work
from workbench.locks import GLANCE_SECONDS, hold, is_held
from workbench.records.extract import extract_records
from workbench.rounds.measuring import measure_progress
from workbench.rounds.stages import Attempt, attempt, is_busy
from workbench.store.rounds import all_rounds
from workbench.store.stages import Name, stored_stages
from workbench.workspace import Workspace

GIVE_WAY_SECONDS = 900
LOOK_EVERY_SECONDS = 0.5


class _Overtaken(BaseException):
    """Not an Exception, so that nothing on the way up mistakes it for a bad document."""


class _Yielding(Progress):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._claim, self._progress = _claim(workspace), progress
        self._looked_at = 0.0

    def stage(self, name: str, total: float | None = None) -> None:
        self.look()
        self._progress.stage(name, total)

    def advance(self, steps: float = 1) -> None:
        if time.monotonic() - self._looked_at > LOOK_EVERY_SECONDS:
            self.look()
        self._progress.advance(steps)

    def note(self, message: str) -> None:
        self._progress.note(message)

    def look(self) -> None:
        self._looked_at = time.monotonic()
        if is_held(self._claim):
            raise _Overtaken


@contextmanager
def right_of_way(workspace: Workspace, numbers: Collection[int], progress: Progress) -> Iterator[None]:
    """The lock on heavy work. An earlier round gives it up, since a new model makes its extraction out of date."""
    with hold(_claim(workspace), "Another round is training. Finish this one when that has ended."):
        behind = [
            round.number
            for round in all_rounds(workspace.db)
            if round.finished_at and round.number not in numbers and is_busy(workspace, round.number)
        ]
        if behind:
            progress.stage(f"Waiting for the extraction of round {behind[-1]} to give way")
        with heavy_work(workspace, "training", GIVE_WAY_SECONDS if behind else GLANCE_SECONDS):
            yield


def compare_and_extract(workspace: Workspace, numbers: list[int], progress: Progress) -> list[str]:
    """Runs whichever of the two is still to do, and returns what came of them."""
    steps: dict[Name, Callable[[Workspace, int, Attempt], None]] = {"compare": _compare, "extract": _extract}
    yielding, lines = _Yielding(workspace, progress), []
    for name, step in steps.items():
        stage = stored_stages(workspace.db, numbers[-1]).get(name)
        if not stage or stage.state in ("done", "skipped"):
            continue
        with attempt(workspace, numbers, name, yielding) as running:
            try:
                yielding.look()
                with heavy_work(workspace, f"the {name} stage"):
                    step(workspace, numbers[-1], running)
            except _Overtaken:
                running.conclude(f"The {name} stage gave way to a later round, whose own replaces it.", "skipped")
        lines.append(running.result.outcome)
    return lines


def _compare(workspace: Workspace, number: int, stage: Attempt) -> None:
    learning = measure_progress(workspace, number, stage)
    stage.conclude(learning.verdict, figures=learning.model_dump())


def _extract(workspace: Workspace, _number: int, stage: Attempt) -> None:
    report = extract_records(workspace, stage)
    counts = {name: getattr(report, name) for name in ("run", "records", "added", "lost", "altered")}
    stage.conclude(report.summary, figures=counts)


def _claim(workspace: Workspace) -> Path:
    return workspace.runtime / "round-training.lock"
