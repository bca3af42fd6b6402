"""Creating and opening the database, and writing to it safely."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.faults import DAMAGE, MEND_DAMAGE
from workbench.files import OWNER_ONLY

DATABASE_FILE = "workbench.db"
FORMAT_VERSION = 2
SCHEMA = Path(__file__).with_name("schema")
WRITER_WAIT_SECONDS = 60
# Up to this size, reading all of it takes no time that a command's user would notice.
ALWAYS_CHECKED_BYTES = 32 * 2**20


def create_database(path: Path) -> None:
    # It holds the hashes of passwords. SQLite gives its side files the same mode.
    path.touch(OWNER_ONLY)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"begin; {schema()} pragma user_version = {FORMAT_VERSION}; commit;")
        connection.execute("pragma journal_mode = wal")


def schema() -> str:
    return "\n".join(part.read_text("utf-8") for part in sorted(SCHEMA.glob("*.sql")))


def open_database(path: Path, look_for_damage: bool = True) -> Database:
    """Upgrades an older one. One that is damaged or newer is refused, and not written to."""
    if not path.is_file():
        raise UserError(f"{path} is missing. {MEND_DAMAGE}")
    if look_for_damage:
        # Closing a connection that can write would move what a crash left in the log into the damaged file.
        with closing(connect(path, "ro" if Path(f"{path}-wal").exists() else "rw")) as connection:
            known_format(connection, path)
            if path.stat().st_size <= ALWAYS_CHECKED_BYTES:
                require_sound(connection, path)
    connection = connect(path)
    try:
        if known_format(connection, path) < FORMAT_VERSION:
            from workbench.store.migrations import migrate

            migrate(connection, path)
        connection.execute("pragma foreign_keys = on")
    except BaseException:
        connection.close()
        raise
    return Database(connection, execute_plugins=False)


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode={mode}", WRITER_WAIT_SECONDS, isolation_level=None, uri=True
    )


def known_format(connection: sqlite3.Connection, name: Path | str) -> int:
    with _naming_damage(name):
        connection.execute("select count(*) from sqlite_schema")
        version: int = connection.execute("pragma user_version").fetchone()[0]
    if version < 1:
        raise DamagedError(name, "it holds no workspace")
    if version > FORMAT_VERSION:
        raise UserError(
            f"{name} has format {version}, and this workbench reads formats up to {FORMAT_VERSION}. "
            "Open it with the release that wrote it, or a later one."
        )
    return version


def require_sound(connection: sqlite3.Connection, name: Path | str, with_indexes: bool = False) -> None:
    """Reads the whole database."""
    with _naming_damage(name):
        (finding,) = connection.execute(f"pragma {'integrity' if with_indexes else 'quick'}_check(1)").fetchone()
    if finding != "ok":
        raise DamagedError(name, finding.splitlines()[-1])


def copy_database(path: Path, copy: Path) -> None:
    """As it was at one moment, while others go on writing."""
    copy.touch(OWNER_ONLY)
    with closing(connect(path)) as source, closing(connect(copy)) as target, _naming_damage(path):
        source.backup(target)


class DamagedError(UserError):
    def __init__(self, name: Path | str, finding: str) -> None:
        super().__init__(f"{name} is damaged: {finding}. {MEND_DAMAGE}")


@contextmanager
def _naming_damage(name: Path | str) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in DAMAGE:
            raise DamagedError(name, str(error)) from error
        raise
    except UnicodeDecodeError as error:  # SQLite's message quotes the garbled schema.
        raise DamagedError(name, "its list of tables cannot be read") from error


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
