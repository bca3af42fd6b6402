"""Starting and cancelling jobs. Each runs in a process of its own, which outlives a restart of the site."""

import json
import subprocess
import sys
import threading
import time

from guidelines.errors import UserError
from workbench.jobs.state import Job, job_file, latest_job, save_job
from workbench.locks import hold
from workbench.workspace import Workspace


def start_job(workspace: Workspace, title: str, operation: str, **arguments: object) -> Job:
    """Run `operation(workspace, progress=…, **arguments)`, which returns a sentence or something with a `summary`.

    The operation is named as "module:function", so that the site need not import it. Arguments travel as JSON.
    """
    with hold(workspace.runtime / "jobs.lock", "Another job is just starting. Try again in a moment.", wait=10):
        previous = latest_job(workspace)
        if previous and previous.active:
            raise UserError(f"“{previous.title}” is still running. Wait for it to end, or cancel it.")
        job = Job(number=previous.number + 1 if previous else 1, title=title, started_at=time.time())
        save_job(workspace, job)
    order = {"root": str(workspace.root), "number": job.number, "operation": operation, "arguments": arguments}
    with job_file(workspace, job.number, "log").open("w") as log:
        # -P: a workspace has a `guidelines` folder, which must not stand in for the package.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "workbench.jobs.worker"],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    threading.Thread(target=process.communicate, args=(json.dumps(order).encode(),), daemon=True).start()
    return job


def cancel_job(workspace: Workspace, number: int) -> None:
    """The job stops at its next report of progress."""
    job_file(workspace, number, "cancel").touch()
