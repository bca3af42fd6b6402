"""Running a round's stages on the record, and telling how they stand."""

import sqlite3
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.faults import explain
from workbench.locks import hold, is_held
from workbench.store.database import now
from workbench.store.rounds import Round, all_rounds, open_labelling_round, task_counts
from workbench.store.stages import NAMES, Name, Stage, State, add_to_log, set_stage, stored_stages
from workbench.workspace import Workspace

TITLES: dict[Name, str] = {name: name.capitalize() for name in NAMES} | {"agreement": "Check agreement"}
STOPPED = "An operator stopped it."


class WaitsError(UserError):
    """The stage has not failed: it is somebody's turn."""


class Attempt(Progress):
    """Passes progress on, and keeps what is said in the stage's log."""

    def __init__(self, workspace: Workspace, rounds: Collection[int], name: Name, progress: Progress) -> None:
        self._db, self._rounds, self._progress = workspace.db, rounds, progress
        self._unwritten: list[str] = []
        self.result = Stage(name, "done")

    def stage(self, name: str, total: float | None = None) -> None:
        self.log(name)
        self._progress.stage(name, total)

    def advance(self, steps: float = 1) -> None:
        self._progress.advance(steps)

    def note(self, message: str) -> None:
        self.log(message)
        self._progress.note(message)

    def log(self, line: str) -> None:
        self._unwritten.append(f"{now()}  {line}\n")
        # Work that reports from inside a read or a transaction may be unable to write, or have it rolled back.
        with suppress(sqlite3.OperationalError):
            if not self._db.conn.in_transaction:
                add_to_log(self._db, self._rounds, self.result.name, "".join(self._unwritten))
                self._unwritten.clear()

    def conclude(self, outcome: str, state: State = "done", figures: Mapping[str, Any] | None = None) -> None:
        self.result = Stage(self.result.name, state, outcome=outcome, figures=figures or {})

    def save(self) -> None:
        set_stage(self._db, self._rounds, self.result)
        self.log(f"{self.result.state.capitalize()}. {self.result.outcome}")


@contextmanager
def attempt(workspace: Workspace, rounds: Collection[int], name: Name, progress: Progress) -> Iterator[Attempt]:
    """One run of a stage, for rounds that the caller is `in_charge` of."""
    running = Attempt(workspace, rounds, name, progress)
    set_stage(workspace.db, rounds, Stage(name, "running"))
    try:
        yield running
    except BaseException as error:
        # On a full disk nothing can be recorded. The stage then shows as interrupted, and the cause is still raised.
        with suppress(sqlite3.Error):
            cause = explain(error) if isinstance(error, Exception) else STOPPED
            if not cause:
                running.log(traceback.format_exc())
            state: State = "waiting" if isinstance(error, WaitsError) else "failed"
            running.conclude(cause or f"{type(error).__name__}: {error}", state)
            running.save()
        raise
    running.save()


@contextmanager
def in_charge(workspace: Workspace, rounds: Collection[int]) -> Iterator[None]:
    with ExitStack() as locks:
        for number in sorted(rounds):
            refusal = f"Another command or job is at work on round {number}. `workbench round status` shows how far."
            locks.enter_context(hold(_lock(workspace, number), refusal))
        yield


def is_busy(workspace: Workspace, number: int) -> bool:
    return is_held(_lock(workspace, number))


def stages_of(workspace: Workspace, round: Round) -> list[Stage]:
    """All seven, in order."""
    stored = stored_stages(workspace.db, round.number)
    under_way = [name for name in NAMES if name in stored and stored[name].state in ("queued", "running")]
    if under_way and not is_busy(workspace, round.number):
        # A stage saves its end before its process lets go of the lock, so read again.
        stored = stored_stages(workspace.db, round.number)
        first = stored.get(under_way[0])
        if first and first.state in ("queued", "running") and not any(stage.broken for stage in stored.values()):
            stored[first.name] = replace(first, state="interrupted", outcome="Its process ended before it was done.")
    stored.setdefault("select", Stage("select", "done"))
    if not round.finished_at and stored["select"].state == "done" and "annotate" not in stored:
        waiting = task_counts(workspace.db, round.number)["waiting"]
        stored["annotate"] = Stage("annotate", "waiting" if waiting else "done")
    return [stored.get(name) or Stage(name, "skipped" if round.finished_at else "ahead") for name in NAMES]


def broken_stage(workspace: Workspace, round: Round) -> Stage | None:
    return next((stage for stage in stages_of(workspace, round) if stage.broken), None)


def number_to_start(workspace: Workspace) -> int | None:
    """The next number, or that of the round whose start failed. None while a round is open."""
    if round := open_labelling_round(workspace.db):
        stage = broken_stage(workspace, round)
        return round.number if stage and stage.name == "select" else None
    return max((round.number for round in all_rounds(workspace.db)), default=0) + 1


def _lock(workspace: Workspace, number: int) -> Path:
    return workspace.runtime / f"round-{number}.lock"
