"""The process that runs one job."""

import pkgutil
import sys
import time
import traceback
from pathlib import Path

from annotation.progress import Progress
from workbench.faults import explain
from workbench.jobs.state import Job, job_file, load_order, save_job
from workbench.locks import hold
from workbench.workspace import Workspace

SAVE_EVERY_SECONDS = 0.5


class Cancelled(BaseException):
    """Not an Exception, so that nothing on the way up mistakes it for a fault."""


class JobProgress(Progress):
    def __init__(self, workspace: Workspace, job: Job) -> None:
        self._workspace = workspace
        self._job = job
        self._saved_at = 0.0

    def stage(self, name: str, total: float | None = None) -> None:
        self._job.stage, self._job.done, self._job.total, self._job.stage_started_at = name, 0, total, time.time()
        self._save()

    def advance(self, steps: float = 1) -> None:
        self._job.done += steps
        if time.monotonic() - self._saved_at > SAVE_EVERY_SECONDS:
            self._save()

    def note(self, message: str) -> None:
        self._job.notes.append(message)
        self._save()

    def _save(self) -> None:
        if job_file(self._workspace, self._job.number, "cancel").exists():
            raise Cancelled
        save_job(self._workspace, self._job)
        self._saved_at = time.monotonic()


def run(root: Path, number: int) -> None:
    workspace = Workspace(root)
    with hold(job_file(workspace, number, "lock"), f"Job {number} is running already.", wait=10):
        job = Job.model_validate_json(job_file(workspace, number, "json").read_bytes())
        order = load_order(workspace, number)
        job.state = "running"
        progress = JobProgress(workspace, job)
        try:
            progress.stage("Starting")
            result = pkgutil.resolve_name(order.operation)(workspace, progress=progress, **order.arguments)
            job.state, job.outcome = "done", getattr(result, "summary", result)
        except Cancelled:
            job.state, job.outcome = "cancelled", "Cancelled. Start it again, and it carries on from what it had saved."
        except Exception as error:
            if not (cause := explain(error)):
                traceback.print_exc()
                log = job_file(workspace, number, "log").relative_to(workspace.root)
                cause = f"{type(error).__name__}: {error}. The details are in {log}."
            job.state, job.outcome = "failed", cause
        save_job(workspace, job)
        job_file(workspace, number, "order").unlink(missing_ok=True)


if __name__ == "__main__":
    run(Path(sys.argv[1]), int(sys.argv[2]))
