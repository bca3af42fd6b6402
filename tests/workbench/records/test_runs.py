"""Runs with real worker processes, a real Dask cluster and kill -9."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from annotation.progress import SILENT, Progress
from workbench.records import extract
from workbench.records.planning import code_stamp
from workbench.records.workers import read_batch
from workbench.workspace import Workspace

POLYMERS = ["PMMA", "Polystyrene", "Polyethylene", "Chitosan"]
ABSTRACTS = 1500


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def expected(cli, jsonl, workspace, tmp_path):
    """The records of an undisturbed run in one process, made in a copy of the workspace."""
    rows = (
        {"id": f"d{n}", "abstract": f"{POLYMERS[n % 4]} film {n} has a tensile strength of {n % 90 + 5} MPa."}
        for n in range(ABSTRACTS)
    )
    cli("import", jsonl("corpus.jsonl", rows))
    copy = Workspace.create(tmp_path / "copy")
    workspace.db.conn.backup(copy.db.conn)
    extract.extract_records(copy, SILENT, workers=1)
    found = records(copy)
    assert len(found) == ABSTRACTS
    return found


def records(workspace):
    return workspace.db.execute("select * from records").fetchall()


def test_a_killed_run_shows_nothing_leaves_no_worker_and_resumes(expected, workspace, cli):
    small_batches = "from workbench.records import extract; extract.BATCH = 2; from workbench.cli import main; main()"
    run = subprocess.Popen([sys.executable, "-c", small_batches, "-w", workspace.root, "extract", "--workers", "2"])
    watcher = sqlite3.connect(workspace.root / "workbench.db")
    wait_until(lambda: watcher.execute("select count(*) from readings").fetchone()[0] > 20)
    workers = psutil.Process(run.pid).children()
    run.kill()
    run.wait()
    assert len(workers) >= 2
    wait_until(lambda: all(map(has_ended, workers)))
    assert records(workspace) == []
    report = json.loads(cli("extract", "--workers", "3", "--json").stdout)
    assert 20 < report["unchanged"] < ABSTRACTS
    assert records(workspace) == expected
    assert watcher.execute("pragma integrity_check").fetchone() == ("ok",)


def test_ctrl_c_while_workers_start_ends_them_without_a_traceback(expected, workspace):
    """From inside the workspace, whose `guidelines` folder is then on Python's path."""
    command = [sys.executable, "-m", "workbench", "extract", "--workers", "2"]
    # A shell that starts the tests in the background makes them, and their children, ignore Ctrl-C.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen(command, cwd=workspace.root, stderr=subprocess.PIPE, text=True, start_new_session=True)
    signal.signal(signal.SIGINT, earlier)

    def workers():
        return [child for child in psutil.Process(run.pid).children() if "spawn_main" in " ".join(child.cmdline())]

    wait_until(lambda: sum(child.cpu_times().user > 0.1 for child in workers()) == 2)
    started = workers()
    os.killpg(run.pid, signal.SIGINT)
    said = run.communicate()[1]
    assert (run.returncode, said.split()[-1], "Traceback" in said) == (1, "Aborted!", False)
    assert all(map(has_ended, started))


def test_the_folder_that_python_starts_in_is_no_change_of_rules(workspace):
    code = "from workbench.records.planning import code_stamp; print(code_stamp('guidelines'))"
    inside = subprocess.check_output([sys.executable, "-c", code], cwd=workspace.root, text=True)
    assert inside.strip() == code_stamp("guidelines")


def test_a_dead_worker_stops_the_run_with_advice(expected, workspace, monkeypatch):
    class KillWorkers(Progress):
        def advance(self, steps=1):
            for child in psutil.Process().children():
                if not has_ended(child) and "spawn_main" in " ".join(child.cmdline()):
                    child.kill()

    monkeypatch.setattr(extract, "BATCH", 2)
    with pytest.raises(extract.UserError, match="fewer --workers"):
        extract.extract_records(workspace, KillWorkers(), workers=2)


@pytest.fixture
def cluster(tmp_path):
    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
        return subprocess.Popen(command, cwd=tmp_path)

    file = tmp_path / "scheduler.json"
    processes = [dask("scheduler", "--port", 0, "--scheduler-file", file, "--dashboard-address", "127.0.0.1:0")]
    try:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        processes += [dask("worker", address, "--nthreads", 1, "--no-nanny", "--local-directory", ".") for _ in "ab"]
        yield address, *processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_records_though_a_worker_dies_and_its_loss_is_told(
    expected, workspace, cluster, monkeypatch
):
    from distributed import Client

    address, scheduler, *workers = cluster
    with Client(address) as client:
        client.wait_for_workers(2, timeout=120)

    class KillOne(Progress):
        done = 0

        def advance(self, steps=1):
            self.done += steps
            if self.done > ABSTRACTS / 3:
                workers[0].kill()

    monkeypatch.setattr(extract, "BATCH", 20)
    extract.extract_records(workspace, KillOne(), scheduler=address)
    assert (workers[0].wait(), workers[1].poll()) == (-9, None)
    assert records(workspace) == expected

    class EndAll(Progress):
        def advance(self, steps=1):
            workers[1].kill()

        def note(self, message):
            assert "no worker" in message
            scheduler.terminate()

    workspace.db.execute("delete from readings")
    monkeypatch.setattr("workbench.records.cluster.CONNECT_SECONDS", 3)
    with pytest.raises(extract.UserError, match=r"The cluster failed.* Run the command again"):
        extract.extract_records(workspace, EndAll(), scheduler=address)
    assert records(workspace) == expected


def test_a_worker_that_could_not_be_set_up_says_what_to_do():
    with pytest.raises(extract.UserError, match="Install this version"):
        read_batch("never assigned", [])


def test_a_scheduler_that_is_not_there_is_named(expected, cli, monkeypatch):
    monkeypatch.setattr("workbench.records.cluster.CONNECT_SECONDS", 0.2)
    for address in ("tcp://127.0.0.1:1", "no such address"):
        assert re.search(
            f"No Dask scheduler answers at {address}", cli("extract", "--scheduler", address, fails=True).output
        )
