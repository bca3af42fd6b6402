"""What is known of each job. It is kept in files, so that a job can report while it holds the database's write lock."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from workbench.files import write_atomically
from workbench.locks import is_held
from workbench.workspace import Workspace

START_SECONDS = 60


class Job(BaseModel):
    number: int
    title: str
    started_at: float
    state: Literal["starting", "running", "done", "failed", "cancelled", "interrupted"] = "starting"
    stage: str = ""
    stage_started_at: float = 0
    done: float = 0
    total: float | None = None
    notes: list[str] = []
    outcome: str = ""

    @property
    def active(self) -> bool:
        return self.state in ("starting", "running")

    @property
    def seconds_left(self) -> float | None:
        if not self.total or not self.done:
            return None
        return max(self.total - self.done, 0) * (time.time() - self.stage_started_at) / self.done


class Order(BaseModel):
    """What a job is to do. It is kept until the job has ended, so that one that was killed can be started again."""

    operation: str
    arguments: dict[str, Any]
    alongside: bool
    resumptions: int = 0


def job_file(workspace: Workspace, number: int, kind: Literal["json", "order", "log", "lock", "cancel"]) -> Path:
    return workspace.runtime / f"job-{number}.{kind}"


def save_job(workspace: Workspace, job: Job) -> None:
    write_atomically(job_file(workspace, job.number, "json"), job.model_dump_json())


def load_job(workspace: Workspace, number: int) -> Job | None:
    path = job_file(workspace, number, "json")
    if not path.exists():
        return None
    # A job saves its last state before it lets go of the lock, so look at the lock on both sides of reading.
    lock = job_file(workspace, number, "lock")
    was_alive = is_held(lock)
    job = Job.model_validate_json(path.read_bytes())
    overdue = job.state == "starting" and time.time() > job.started_at + START_SECONDS
    if (job.state == "running" or overdue) and not was_alive and not is_held(lock):
        job.state = "interrupted"
        job.outcome = "The job stopped before its end. Start it again, and it carries on from what it had saved."
    return job


def load_order(workspace: Workspace, number: int) -> Order:
    return Order.model_validate_json(job_file(workspace, number, "order").read_bytes())


def unfinished_jobs(workspace: Workspace) -> list[tuple[Job, Order]]:
    """Those that run or were interrupted, newest first."""
    found = []
    for number in _numbers(workspace, "order"):
        with suppress(FileNotFoundError):  # it has just ended
            if job := load_job(workspace, number):
                found.append((job, load_order(workspace, number)))
    return found


def active_jobs(workspace: Workspace) -> list[Job]:
    return [job for job, _ in unfinished_jobs(workspace) if job.active]


def latest_job(workspace: Workspace) -> Job | None:
    """One that runs, or else the last to be started."""
    return next(iter(active_jobs(workspace)), None) or load_job(workspace, last_number(workspace))


def last_number(workspace: Workspace) -> int:
    return max(_numbers(workspace, "json"), default=0)


def _numbers(workspace: Workspace, kind: str) -> list[int]:
    paths = workspace.runtime.glob(f"job-*.{kind}")
    return sorted((int(path.stem.removeprefix("job-")) for path in paths), reverse=True)
