import hashlib
import sqlite3
from contextlib import closing

import pytest

from workbench.demo.build import SAMPLE


@pytest.fixture
def labelled(cli):
    cli("labels", "import", SAMPLE / "labelled.jsonl", "--annotator", "annotator-a")


@pytest.fixture
def dump():
    def dump(path):
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("pragma integrity_check").fetchone() == ("ok",)
            return list(connection.iterdump())

    return dump


@pytest.fixture
def digests():
    def digests(folder):
        files = (path for path in folder.rglob("*") if path.is_file() and "runtime" not in path.parts)
        return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}

    return digests


@pytest.fixture
def garble(workspace):
    """Overwrites the first page of a table, as a failing disk might."""

    def garble(table):
        ((page,),) = workspace.db.execute("select rootpage from sqlite_schema where name = ?", (table,))
        ((size,),) = workspace.db.execute("pragma page_size")
        workspace.close()
        with (workspace.root / "workbench.db").open("r+b") as file:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)

    return garble
