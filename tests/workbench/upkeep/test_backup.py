import json
import sqlite3
import stat
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from workbench.secrets import own_secret
from workbench.store.database import transaction
from workbench.upkeep.backup import MANIFEST
from workbench.workspace import Workspace


@pytest.fixture
def backup(cli, tmp_path):
    return lambda: Path(json.loads(cli("backup", tmp_path, "--json").stdout)["path"])


@pytest.fixture
def altered(backup, tmp_path):
    """A backup with these files put in, or with None taken out, and a list that agrees."""

    def alter(changes, listed=True):
        with zipfile.ZipFile(backup()) as archive:
            files = {name: archive.read(name) for name in archive.namelist()} | changes
        files = {name: content for name, content in files.items() if content is not None}
        if listed:
            files[MANIFEST] = json.dumps({"made_at": "", "files": [name for name in files if name != MANIFEST]})
        with zipfile.ZipFile(tmp_path / "altered.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return tmp_path / "altered.zip"

    return alter


def test_everything_comes_back_and_only_for_its_owner(workspace, labelled, cli, backup, tmp_path, dump, digests):
    own_secret(workspace, "site key")
    for name in ("models/model-1/weights.safetensors", "models/.unfinished-fast/part", "notes/größe.txt"):
        (workspace.root / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace.root / name).write_text(name)
    cli("backup", workspace.root)
    made, copy = backup(), tmp_path / "copy"
    cli("restore", made, copy)
    assert dump(copy / "workbench.db") == dump(workspace.root / "workbench.db")
    workspace.close()
    before, after = digests(workspace.root), digests(copy)
    assert {Path(name).suffix or name for name in before.keys() - after} == {".zip", "models/.unfinished-fast/part"}
    assert {name for name in after if after[name] != before[name]} <= {"workbench.db"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in (made, *copy.rglob("*"))} == {0o600, 0o700}


def test_a_backup_during_writing_holds_one_moment_of_both_databases(workspace, cli, backup, tmp_path):
    (workspace.root / "label-studio").mkdir()
    names, begun, stop = ("workbench.db", "label-studio/label_studio.sqlite3"), threading.Event(), threading.Event()
    connections = [sqlite3.connect(workspace.root / name, 60, check_same_thread=False) for name in names]
    for connection in connections:
        connection.executescript("create table pairs (filler); insert into pairs values (1), (2)")

    def write():
        while not stop.wait(0.005):
            for connection in connections:
                with connection:
                    connection.executemany("insert into pairs values (randomblob(3000))", [(), ()])
            begun.set()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        begun.wait(60)
        made = backup()
    finally:
        stop.set()
        writer.join()
    cli("restore", made, tmp_path / "copy")
    for name in names:
        with closing(sqlite3.connect(tmp_path / "copy" / name)) as restored:
            (count,) = restored.execute("select count(*) from pairs").fetchone()
        assert count > 2 and count % 2 == 0


def test_a_backup_does_not_wait_for_a_long_transaction(workspace, cli, backup, tmp_path):
    with transaction(workspace.db):
        workspace.db.execute("create table uncommitted (a)")
        cli("restore", backup(), tmp_path / "copy")
    assert "uncommitted" not in Workspace(tmp_path / "copy").db.table_names()


def test_links_are_followed_for_the_workspaces_own_folders_and_reported_otherwise(workspace, cli, tmp_path):
    (tmp_path / "large disk").mkdir()
    (tmp_path / "large disk" / "weights").write_text("1")
    (tmp_path / "large disk" / "loop").symlink_to(tmp_path / "large disk")
    for name in ("models", "elsewhere"):
        (workspace.root / name).symlink_to(tmp_path / "large disk")
    made = json.loads(cli("backup", tmp_path / "b.zip", "--json").stdout)
    assert made["left_out"] == ["elsewhere, a link", "models/loop, a link"]
    assert "models/weights" in zipfile.ZipFile(made["path"]).namelist()


def test_nothing_is_overwritten(workspace, cli, backup, digests):
    made = backup()
    assert "exists already" in cli("backup", made, fails=True).output
    workspace.close()
    before = digests(workspace.root)
    assert "not empty" in cli("restore", made, fails=True).output
    assert digests(workspace.root) == before


def test_a_damaged_database_makes_no_backup(labelled, garble, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.store.database.ALWAYS_CHECKED_BYTES", 0)
    garble("annotations")
    assert "is damaged" in cli("backup", tmp_path, fails=True).output
    assert [path.name for path in tmp_path.iterdir()] == ["workspace"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        *(({name: "x"}, "it holds") for name in ("../out", "a/../../out", "/out", "a\\b", "c:out", "a//b", ".", "a/")),
        *(({name: "x"}, "it holds") for name in ("Runtime/job-1.json", "label-studio/.env", "workbench.db-wal")),
        ({"workbench.toml/inside": "x"}, "damaged"),
        ({"zeros": bytes(50_000_000)}, "times its size"),
        ({"workbench.db": None}, "lacks workbench.db"),
        ({"workbench.db": "no database " * 50}, "integrity check"),
        ({"label-studio/label_studio.sqlite3": "no database " * 50}, "integrity check"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_an_archive_with_what_no_backup_holds_is_refused(altered, cli, tmp_path, changes, reason):
    archive = altered(changes)
    before = set(tmp_path.iterdir())
    assert reason in cli("restore", archive, tmp_path / "copy", fails=True).output
    assert set(tmp_path.iterdir()) == before


def test_a_backup_that_lost_a_file_is_refused(altered, cli, tmp_path):
    archive = altered({"guidelines/ontology.toml": None}, listed=False)
    assert "differ from its list" in cli("restore", archive, tmp_path / "copy", fails=True).output


def test_a_backup_that_is_cut_short_or_garbled_is_refused(backup, cli, tmp_path):
    whole = backup().read_bytes()
    places = range(1000, len(whole) // 2, len(whole) // 12)
    for content in (b"", whole[:-30], *(whole[:at] + b"\xaa" * 200 + whole[at + 200 :] for at in places)):
        (tmp_path / "bad.zip").write_bytes(content)
        assert "Nothing is restored" in cli("restore", tmp_path / "bad.zip", tmp_path / "copy", fails=True).output
        assert not (tmp_path / "copy").exists()


def test_a_backup_from_a_newer_release_is_refused(workspace, altered, cli, tmp_path):
    newer = tmp_path / "newer.db"
    with closing(sqlite3.connect(newer)) as connection:
        connection.execute("pragma user_version = 99")
    archive = altered({"workbench.db": newer.read_bytes()})
    assert "format 99" in cli("restore", archive, tmp_path / "copy", fails=True).output
