"""A damaged or newer workspace is refused in plain words, and not written to."""

import shutil

import pytest

from guidelines.errors import UserError
from workbench.demo.build import SAMPLE
from workbench.site.app import create_app

COMMANDS = [("import", SAMPLE / "unlabelled.jsonl"), ("extract",), ("users", "add", "a"), ("export",)]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda whole: b"", "is damaged"),
        (lambda whole: b"not a database " * 20, "is damaged"),
        (lambda whole: whole[: len(whole) // 2], "is damaged"),
        (lambda whole: whole[:-4096] + b"\xff" * 4096, "is damaged"),
        (lambda whole: whole.replace(b"CREATE TABLE users", b"CREATE \xff\xfeBLE users"), "is damaged"),
        (lambda whole: whole[:60] + (99).to_bytes(4) + whole[64:], "format 99"),
    ],
    ids=["empty", "another file", "cut short", "a bad page", "a bad schema", "newer"],
)
def test_it_is_refused_before_any_work(workspace, labelled, cli, digests, spoil, words):
    workspace.close()
    path = workspace.root / "workbench.db"
    path.write_bytes(spoil(path.read_bytes()))
    before = digests(workspace.root)
    for command in COMMANDS:
        assert words in cli(*command, fails=True).output
    assert digests(workspace.root) == before


def test_a_missing_database_is_not_made_anew(workspace, cli):
    workspace.close()
    (workspace.root / "workbench.db").unlink()
    assert "is missing" in cli("export", fails=True).output
    assert not (workspace.root / "workbench.db").exists()


def test_the_log_that_a_crash_left_is_not_written_into_a_damaged_file(workspace, cli, garble, tmp_path, digests):
    cli("import", SAMPLE / "unlabelled.jsonl")
    path, log = workspace.root / "workbench.db", workspace.root / "workbench.db-wal"
    crashed = shutil.copytree(workspace.root, tmp_path / "crashed")
    garble("users")
    spoilt = path.read_bytes()
    shutil.copy(crashed / log.name, log)
    assert "is damaged" in cli("export", fails=True).output
    assert (path.read_bytes(), log.read_bytes()) == (spoilt, (crashed / log.name).read_bytes())


def test_damage_met_in_the_middle_of_a_command_undoes_its_step(workspace, cli, garble, digests, monkeypatch):
    monkeypatch.setattr("workbench.store.database.ALWAYS_CHECKED_BYTES", 0)
    cli("labels", "import", SAMPLE / "labelled.jsonl", "--annotator", "annotator-a")
    garble("annotations")
    before = digests(workspace.root)
    for command in (("labels", "import", SAMPLE / "labelled.jsonl", "--annotator", "annotator-b"), ("agreement",)):
        assert "database is damaged" in cli(*command, fails=True).output
    assert digests(workspace.root) == before


@pytest.mark.parametrize("table", ["annotations", "users", "sqlite_schema"])
def test_pages_say_that_the_database_is_damaged(workspace, labelled, site, garble, table):
    if table == "sqlite_schema":
        workspace.close()
        (workspace.root / "workbench.db").write_text("not a database " * 20)
    else:
        garble(table)
    answer = site.get("/agreement/")
    assert (answer.status_code, "is damaged" in answer.text) == (503, True)


def test_damaged_secrets_are_named_and_not_replaced(workspace):
    (workspace.root / "secrets.json").write_text('{"site key": "abc')
    with pytest.raises(UserError, match=r"secrets\.json is damaged"):
        create_app(workspace.root)
    assert (workspace.root / "secrets.json").read_text() == '{"site key": "abc'
