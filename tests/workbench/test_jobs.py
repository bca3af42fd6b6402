import os
import signal
import time

import pytest

from guidelines.errors import UserError
from workbench.jobs.control import cancel_job, resume_jobs, start_job
from workbench.jobs.lock import heavy_work
from workbench.jobs.state import latest_job, load_job

OPERATIONS = """
import os, time
from guidelines.errors import UserError
from workbench.jobs.lock import heavy_work

def greet(workspace, progress, name):
    return f"Hello, {name}."

def refuse(workspace, progress):
    raise UserError("Mend this.")

def die(workspace, progress):
    with open(workspace.root / "attempts", "a") as attempts:
        attempts.write("x")
    os.kill(os.getpid(), 9)

def linger(workspace, progress):
    with heavy_work(workspace, "lingering"):
        progress.note(str(os.getpid()))
        progress.stage("Lingering", 1200)
        for _ in range(1200):
            time.sleep(0.05)
            progress.advance()
"""


@pytest.fixture(autouse=True)
def operations(tmp_path, monkeypatch):
    (tmp_path / "operations.py").write_text(OPERATIONS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def wait_for(workspace, job, condition):
    deadline = time.monotonic() + 60
    while not condition(job := load_job(workspace, job.number)):
        assert time.monotonic() < deadline, job
        time.sleep(0.05)
    return job


def ended(workspace, job):
    job = wait_for(workspace, job, lambda job: not job.active)
    return job.state, job.outcome


def test_a_job_ends_with_its_result_or_the_reason_it_failed(workspace):
    assert ended(workspace, start_job(workspace, "", "operations:greet", name="lab")) == ("done", "Hello, lab.")
    assert ended(workspace, start_job(workspace, "", "operations:refuse")) == ("failed", "Mend this.")


def test_a_running_job_reports_progress_excludes_others_and_can_be_cancelled(workspace):
    job = wait_for(workspace, start_job(workspace, "Lingering", "operations:linger"), lambda job: job.done)
    assert job.seconds_left > 0
    with pytest.raises(UserError, match="still running"):
        start_job(workspace, "", "operations:refuse")
    with pytest.raises(UserError, match="other long work"), heavy_work(workspace, "training"):
        pass
    beside = start_job(workspace, "Greeting", "operations:greet", alongside=True, name="lab")
    assert ended(workspace, beside)[0] == "done"
    assert latest_job(workspace).number == job.number
    assert resume_jobs(workspace) == []
    cancel_job(workspace, job.number)
    assert ended(workspace, job)[0] == "cancelled"


def test_a_killed_job_shows_as_interrupted_and_frees_the_workspace(workspace):
    job = wait_for(workspace, start_job(workspace, "", "operations:linger"), lambda job: job.notes)
    os.kill(int(job.notes[0]), signal.SIGKILL)
    assert ended(workspace, job)[0] == "interrupted"
    with heavy_work(workspace, "one step"), heavy_work(workspace, "a step within it"):
        assert ended(workspace, start_job(workspace, "", "operations:greet", name="again"))[0] == "done"


def test_a_killed_job_is_resumed_when_the_server_starts_but_not_for_ever(workspace):
    job = start_job(workspace, "", "operations:die")
    for resumed in ([job.number], [job.number], []):
        assert ended(workspace, job)[0] == "interrupted"
        assert [again.number for again in resume_jobs(workspace)] == resumed
    assert (workspace.root / "attempts").read_text() == "xxx"
