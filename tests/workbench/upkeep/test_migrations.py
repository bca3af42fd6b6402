import hashlib
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.conftest import PASSWORD
from workbench.site.app import create_app
from workbench.store import migrations
from workbench.store.database import FORMAT_VERSION
from workbench.store.migrations import declarations
from workbench.workspace import Workspace

# A change of the schema needs a new format once the present one is released; see docs/development.md.
SCHEMA_DIGESTS = {2: "1498721ab85c"}
REBUILT = {"readings"}


def rows(connection, table, columns="*"):
    return sorted(connection.execute(f"select {columns} from {table}"), key=repr)


@pytest.fixture
def fresh(workspace):
    return declarations(workspace.db.conn)


@pytest.fixture
def old(fresh, workspace):
    """The path of the workspace's database, which is now one of format 1."""
    workspace.close()
    path = workspace.root / "workbench.db"
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"begin; {Path(__file__).with_name('format-1.sql').read_text('utf-8')} commit;")
        connection.execute("pragma journal_mode = wal")
    return path


def test_the_schema_is_the_one_that_its_format_stands_for(fresh):
    bare = sorted(" ".join(re.sub("--.*", "", statement).split()) for _, statement in fresh.values())
    assert hashlib.sha256(repr(bare).encode()).hexdigest()[:12] == SCHEMA_DIGESTS[FORMAT_VERSION]


def test_it_gets_todays_schema_loses_no_row_and_leaves_a_copy(fresh, old, dump):
    before = dump(old)
    upgraded = Workspace(old.parent).db.conn
    assert declarations(upgraded) == fresh
    assert upgraded.execute("pragma user_version").fetchone() == (FORMAT_VERSION,)
    copy = old.with_name("workbench.format-1.db")
    assert dump(copy) == before
    assert {path.stat().st_mode & 0o777 for path in (old, copy)} == {0o600}
    with closing(sqlite3.connect(copy)) as earlier:
        for table, (kind, _) in declarations(earlier).items():
            if kind == "table" and table not in REBUILT | {"extracted_words"}:
                columns = ", ".join(f'"{column[1]}"' for column in earlier.execute(f"pragma table_info({table})"))
                assert rows(upgraded, table, columns) == rows(earlier, table, columns), table


def test_it_opens_whole_and_work_goes_on(old, cli):
    site = create_app(old.parent, TESTING=True, WTF_CSRF_ENABLED=False).test_client()
    menu = site.post("/sign-in", data={"name": "curator-a", "password": PASSWORD}, follow_redirects=True).text
    links = [*re.findall(r'class="nav-link" href="([^"]+)"', menu), "/rounds/?round=1"]
    assert "/users/" in links
    assert {link: site.get(link, follow_redirects=True).status_code for link in links} == dict.fromkeys(links, 200)
    assert ("175" in site.get("/records/?words=lactic").text, "175" in site.get("/records/?words=tensile").text) == (
        True,
        False,
    )
    before = cli("export").stdout.splitlines()
    cli("extract")
    after = cli("export").stdout.splitlines()
    assert [[json.loads(line)["value"] for line in lines] for lines in (before, after)] == [[100, 175, 31]] * 2


def test_what_a_team_added_to_the_database_stays(old):
    with closing(sqlite3.connect(old)) as connection:
        connection.executescript(
            """create table ours as select 1; create view our_view as select name from users;
            create index our_index on extracted (unit)"""
        )
    db = Workspace(old.parent).db
    assert {"ours", "our_view", "our_index"} <= declarations(db.conn).keys()
    assert db["our_view"].count == 2


def test_a_failure_at_the_last_step_changes_nothing(old, cli, dump, monkeypatch):
    before, statements = dump(old), migrations._statements
    with monkeypatch.context() as patch:
        failing = {"before": [], "after": ["select * from nowhere"]}
        patch.setattr(migrations, "_statements", lambda formats, when: [*statements(formats, when), *failing[when]])
        assert "is as it was" in cli("users", "list", fails=True).output
    assert dump(old) == before
    assert "curator-a" in cli("users", "list").stdout


def test_two_processes_upgrade_it_once(fresh, old, dump):
    before = dump(old)
    program = (
        "import sys, pathlib, workbench.store.database as d; connect = d.connect\n"
        "def watched(*arguments):\n"
        "    connection = connect(*arguments)\n"
        "    connection.set_trace_callback(lambda sql: sql == 'begin immediate' and print(flush=True))\n"
        "    return connection\n"
        "d.connect = watched; d.open_database(pathlib.Path(sys.argv[1]))"
    )
    with closing(sqlite3.connect(old)) as gate:
        gate.execute("begin immediate")
        processes = [subprocess.Popen([sys.executable, "-c", program, old], stdout=subprocess.PIPE) for _ in range(2)]
        assert all(process.stdout.readline() for process in processes)
    assert [process.wait() for process in processes] == [0, 0]
    assert dump(old.with_name("workbench.format-1.db")) == before
    assert declarations(Workspace(old.parent).db.conn) == fresh
