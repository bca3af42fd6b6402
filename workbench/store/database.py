"""Creating and opening the database, and writing to it safely."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from guidelines.errors import UserError

DATABASE_FILE = "workbench.db"
FORMAT_VERSION = 1
SCHEMA = Path(__file__).with_name("schema")
WRITER_WAIT_SECONDS = 60


def create_database(path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("pragma journal_mode = wal")
        statements = "\n".join(part.read_text("utf-8") for part in sorted(SCHEMA.glob("*.sql")))
        connection.executescript(f"begin; {statements} pragma user_version = {FORMAT_VERSION}; commit;")


def open_database(path: Path) -> Database:
    try:
        connection = sqlite3.connect(f"{path.as_uri()}?mode=rw", WRITER_WAIT_SECONDS, isolation_level=None, uri=True)
        (version,) = connection.execute("pragma user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise UserError(f"{path} cannot be opened: {error}. Restore it from a backup.") from error
    if version != FORMAT_VERSION:
        raise UserError(
            f"{path} has format {version}, and this workbench reads format {FORMAT_VERSION}. "
            "Open it with the release that wrote it, or a later one."
        )
    connection.execute("pragma foreign_keys = on")
    return Database(connection, execute_plugins=False)


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """All or nothing. Takes the write lock first, so what is read inside stays true until the end."""
    if db.conn.in_transaction:
        yield
        return
    db.conn.execute("begin immediate")
    with db.conn:
        yield


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
