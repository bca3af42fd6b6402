"""Real processes that are killed, or run out of room. Run again, each must end as if nothing had happened."""

import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest
from safetensors import SafetensorError

from workbench.faults import DISK_FULL, explain
from workbench.workspace import Workspace

TRAIN = ("train", "--epochs", "3")


@pytest.fixture
def start(workspace):
    """With `room`, the system refuses to let any file grow past that many bytes."""

    def start(*arguments, room=resource.RLIM_INFINITY):
        limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
        program = [sys.executable, "-B", "-c", f"{limit}; from workbench.cli import main; main()"]
        command = [*program, "-w", workspace.root, *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    return start


@pytest.fixture
def films(jsonl):
    def write(count):
        spans = [{"start": 0, "end": 2, "label": "POLYMER"}]
        return jsonl(
            "films.jsonl", [{"text": f"PS film {number} is clear.", "spans": spans} for number in range(count)]
        )

    return write


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def kill_when(process, condition):
    while process.poll() is None and not condition():
        time.sleep(0.005)
    process.kill()
    assert process.wait() == -signal.SIGKILL, process.stdout.read()


def is_being_written(workspace):
    with closing(sqlite3.connect(workspace.root / "workbench.db", timeout=0)) as connection:
        try:
            connection.execute("begin immediate")
        except sqlite3.OperationalError:
            return True
    return False


def assert_says_full(process):
    printed, _ = process.communicate()
    assert (process.returncode, "is full" in printed, "Traceback" in printed) == (1, True, False), printed


def assert_sound(workspace):
    assert workspace.db.execute("pragma integrity_check").fetchall() == [("ok",)]


def test_training_survives_a_full_disk_and_a_kill(workspace, films, start, cli):
    cli("labels", "import", films(12), "--split", "train")
    labels = list(workspace.db["annotations"].rows)
    with room_for(1_000_000):
        assert "is full" in cli(*TRAIN, fails=True).output
    kill_when(start(*TRAIN), lambda: any(workspace.root.glob("models/.*/checkpoint.safetensors")))
    assert workspace.db["models"].count == 0
    assert "Resuming after epoch" in cli(*TRAIN).stderr
    assert [path.name for path in (workspace.root / "models").iterdir()] == ["model-1"]
    assert list(workspace.db["annotations"].rows) == labels
    assert_sound(workspace)


def test_importing_labels_survives_a_kill_and_a_full_disk(workspace, films, start, cli):
    command = ("labels", "import", films(1500), "--annotator", "annotator-a")
    kill_when(start(*command), lambda: is_being_written(workspace))
    assert workspace.db["annotations"].count < 1500
    with room_for(100_000):
        assert "is full" in cli(*command, fails=True).output
    cli(*command)
    assert workspace.db.execute("select count(*), count(distinct document) from annotations").fetchone() == (1500, 1500)
    assert_sound(workspace)


def test_importing_abstracts_survives_a_full_disk(workspace, jsonl, start, cli):
    path = jsonl("many.jsonl", [{"id": number, "text": f"Film {number} is clear."} for number in range(10_000)])
    assert_says_full(start("import", path, room=1_000_000))
    assert 0 < workspace.db["documents"].count < 10_000
    cli("import", path)
    assert workspace.db["documents"].count == 10_000
    assert_sound(workspace)


def test_a_full_disk_leaves_no_half_of_a_file_or_a_workspace(workspace, labelled, cli, tmp_path):
    cli("backup", tmp_path / "first.zip")
    (tmp_path / "labels.jsonl").write_text("an earlier export")
    commands = [
        ("init", tmp_path / "new"),
        ("backup", tmp_path / "second.zip"),
        ("restore", tmp_path / "first.zip", tmp_path / "restored"),
        ("labels", "export", "-o", tmp_path / "labels.jsonl"),
    ]
    before = set(tmp_path.iterdir())
    for command in commands:
        with room_for(10_000):
            printed = cli(*command, fails=True).output
        assert "is full" in printed
    assert (set(tmp_path.iterdir()), (tmp_path / "labels.jsonl").read_text()) == (before, "an earlier export")
    for command in commands:
        cli(*command)
    Workspace(tmp_path / "new").close()


def test_guidelines_are_not_half_published_on_a_full_disk(workspace, cli, digests):
    cli("guidelines", "add-label", "SOLVENT", "--description", "A liquid.")
    before = digests(workspace.guidelines.folder)
    # The open connection keeps the log from being emptied, so the files fit and the commit does not.
    with room_for((workspace.root / "workbench.db-wal").stat().st_size):
        assert "is full" in cli("guidelines", "publish", fails=True).output
    assert digests(workspace.guidelines.folder) == before
    cli("guidelines", "publish", "--note", "Solvents matter.")
    assert "Solvents matter." in cli("guidelines", "history").stdout


def test_a_page_says_that_the_disk_is_full_and_others_still_open(workspace, site):
    with room_for(1):
        refused, read = site.post("/account/tokens", data={"purpose": "a test"}), site.get("/account/")
    assert (refused.status_code, "is full" in refused.text, read.status_code) == (503, True, 200)
    assert workspace.db["tokens"].count == 0
    assert site.post("/account/tokens", data={"purpose": "a test"}).status_code == 200


def test_a_full_disk_is_known_by_whatever_reports_it(workspace):
    ((pages,),) = workspace.db.execute("pragma page_count")
    workspace.db.execute(f"pragma max_page_count = {pages}")
    with pytest.raises(Exception) as sqlite_error:
        workspace.db.execute("create table more (a)")
    masked = RuntimeError("unexpected position")
    masked.__context__ = OSError(28, "No space left on device")
    from_rust = SafetensorError("Error while serializing: I/O error: No space left on device (os error 28)")
    assert {explain(error) for error in (sqlite_error.value, masked, from_rust)} == {DISK_FULL}
    assert explain(KeyError("a fault in the program")) is None
