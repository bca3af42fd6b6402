"""Bringing a database of an earlier format up to date, in one transaction.

The tables, indexes, views and triggers are made to match schema/ by comparing the two. What no comparison can know
is in upgrades/, for each format N: N-before.sql drops what has gone and adds columns that have no default, and
N-after.sql fills new tables from old ones.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from guidelines.errors import UserError
from workbench.faults import explain
from workbench.files import OWNER_ONLY, UNFINISHED
from workbench.store.abstract_words import searchable
from workbench.store.database import FORMAT_VERSION, copy_database, known_format, require_sound, schema

UPGRADES = Path(__file__).with_name("upgrades")


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """The connection must not enforce foreign keys yet, since tables are replaced under them."""
    connection.execute("begin immediate")
    try:
        with connection:
            # Another process may have done it while this one waited for the lock.
            if (version := known_format(connection, path)) < FORMAT_VERSION:
                require_sound(connection, path)
                _keep_copy(path, version)
                _upgrade(connection, range(version + 1, FORMAT_VERSION + 1))
    except sqlite3.Error as error:
        reason = explain(error) or f"{error}. Go on with the release that wrote it."
        raise UserError(
            f"{path} could not be upgraded to format {FORMAT_VERSION}, and is as it was: {reason}"
        ) from error
    path.chmod(OWNER_ONLY)


def declarations(connection: sqlite3.Connection) -> dict[str, tuple[str, str]]:
    """The type and the statement of everything that a schema declares, by name, in the order of declaring."""
    rows = connection.execute(
        """select name, type, sql from sqlite_schema where sql is not null and name not like 'sqlite!_%' escape '!'
        and name not in (select name from pragma_table_list where type = 'shadow') order by rowid"""
    )
    return {name: (kind, statement) for name, kind, statement in rows}


def missing_parts(connection: sqlite3.Connection) -> list[str]:
    with closing(_fresh_database()) as fresh:
        return sorted(declarations(fresh).keys() - declarations(connection).keys())


def _fresh_database() -> sqlite3.Connection:
    fresh = sqlite3.connect(":memory:")
    fresh.executescript(schema())
    return fresh


def _keep_copy(path: Path, version: int) -> None:
    draft = path.with_name(f"{UNFINISHED}-{path.name}")
    try:
        draft.unlink(missing_ok=True)
        copy_database(path, draft)
        draft.replace(path.with_suffix(f".format-{version}.db"))
    finally:
        draft.unlink(missing_ok=True)


def _upgrade(connection: sqlite3.Connection, formats: range) -> None:
    # Otherwise the views and references that name a table would follow it when it is set aside.
    connection.execute("pragma legacy_alter_table = on")
    for statement in _statements(formats, "before"):
        connection.execute(statement)
    with closing(_fresh_database()) as fresh:
        _match(connection, fresh)
    connection.create_function("searchable", 1, searchable)
    for statement in _statements(formats, "after"):
        connection.execute(statement)
    if orphan := connection.execute("pragma foreign_key_check").fetchone():
        raise sqlite3.IntegrityError(f"a row of {orphan[0]} refers to one that {orphan[2]} lacks")
    connection.execute("pragma legacy_alter_table = off")
    connection.execute(f"pragma user_version = {FORMAT_VERSION}")


def _match(connection: sqlite3.Connection, fresh: sqlite3.Connection) -> None:
    """Whatever else a team has added to the database stays."""
    wanted, present = declarations(fresh), declarations(connection)
    for name, (kind, statement) in wanted.items():
        if kind != "table" and present.get(name) != wanted[name]:
            connection.execute(f'drop {kind} if exists "{name}"')
        elif name not in present:
            connection.execute(statement)
            for row in fresh.execute(f'select * from "{name}"'):
                connection.execute(f'insert into "{name}" values ({", ".join("?" * len(row))})', row)
        elif present[name] != wanted[name]:
            _rebuild(connection, name, statement)
    remaining = declarations(connection)
    for name, (kind, statement) in (present | wanted).items():
        if kind != "table" and name not in remaining:
            connection.execute(statement)


def _rebuild(connection: sqlite3.Connection, table: str, statement: str) -> None:
    """Fails rather than lose a column that the new table lacks."""
    columns = ", ".join(
        f'"{name}"' for (name,) in connection.execute("select name from pragma_table_info(?)", (table,))
    )
    connection.execute(f'alter table "{table}" rename to set_aside')
    connection.execute(statement)
    connection.execute(f'insert into "{table}" ({columns}) select {columns} from set_aside')
    connection.execute("drop table set_aside")


def _statements(formats: range, when: str) -> Iterator[str]:
    """One by one, because `executescript` would commit."""
    for number in formats:
        statement = ""
        for line in (UPGRADES / f"{number}-{when}.sql").read_text("utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
