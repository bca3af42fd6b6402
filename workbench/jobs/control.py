"""Starting, resuming and cancelling jobs. Each runs in a process of its own, which outlives a restart of the site."""

import subprocess
import sys
import threading
import time
from contextlib import AbstractContextManager
from typing import Any

from guidelines.errors import UserError
from workbench.files import write_atomically
from workbench.jobs.state import Job, Order, active_jobs, job_file, last_number, save_job, unfinished_jobs
from workbench.locks import hold
from workbench.workspace import Workspace

# A job that brings the computer down must not do so at every start.
MOST_RESUMPTIONS = 2


def start_job(workspace: Workspace, title: str, operation: str, *, alongside: bool = False, **arguments: Any) -> Job:
    """Run `operation(workspace, progress=…, **arguments)`, which returns a sentence or something with a `summary`.

    The operation is named as "module:function", so that the site need not import it. Arguments travel as JSON.
    One that takes its own turn with the locks may start `alongside` other jobs.
    """
    order = Order(operation=operation, arguments=arguments, alongside=alongside)
    with _starting(workspace):
        if rival := _in_the_way(workspace, title, order):
            raise UserError(f"“{rival.title}” is still running. Wait for it to end, or cancel it.")
        for job, earlier in unfinished_jobs(workspace):
            if not job.active and earlier.operation == operation:
                job_file(workspace, job.number, "order").unlink(missing_ok=True)
        job = Job(number=last_number(workspace) + 1, title=title, started_at=time.time())
        _launch(workspace, job, order)
    return job


def resume_jobs(workspace: Workspace) -> list[Job]:
    """Start again those that were killed, as by a restart of the computer."""
    resumed = []
    with _starting(workspace):
        for job, order in unfinished_jobs(workspace):
            if job.active:
                continue
            wanted = job.state == "interrupted" and not job_file(workspace, job.number, "cancel").exists()
            if wanted and order.resumptions < MOST_RESUMPTIONS and not _in_the_way(workspace, job.title, order):
                notes = [*job.notes, "It was interrupted, and carries on since the server started again."]
                resumed.append(Job(number=job.number, title=job.title, started_at=time.time(), notes=notes))
                _launch(workspace, resumed[-1], order.model_copy(update={"resumptions": order.resumptions + 1}))
            else:
                job_file(workspace, job.number, "order").unlink(missing_ok=True)
    return resumed


def cancel_job(workspace: Workspace, number: int) -> None:
    """The job stops at its next report of progress."""
    job_file(workspace, number, "cancel").touch()


def _starting(workspace: Workspace) -> AbstractContextManager[None]:
    return hold(workspace.runtime / "jobs.lock", "Another job is just starting. Try again in a moment.", wait=10)


def _in_the_way(workspace: Workspace, title: str, order: Order) -> Job | None:
    return next((job for job in active_jobs(workspace) if not order.alongside or job.title == title), None)


def _launch(workspace: Workspace, job: Job, order: Order) -> None:
    save_job(workspace, job)
    write_atomically(job_file(workspace, job.number, "order"), order.model_dump_json())
    with job_file(workspace, job.number, "log").open("a") as log:
        # -P: a workspace has a `guidelines` folder, which must not stand in for the package.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "workbench.jobs.worker", workspace.root, str(job.number)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
