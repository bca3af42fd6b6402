"""Writing extraction runs. Readers see a run only once it has finished."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from sqlite_utils import Database

from extraction.records import Record
from workbench.store.database import now

Outcome = Literal["read", "filtered", "unlabelled", "failed"]

JSON_FIELDS = ("components", "monomers", "conditions")
RECORD_FIELDS = tuple(field.name for field in fields(Record))
ROW_FIELDS = (*RECORD_FIELDS, "model", "as_reported")
_REPORTED_UNIT = "coalesce(json_extract(as_reported, '$.unit'), unit)"
_INSERT = f"insert into extracted (document, added_in, {', '.join(ROW_FIELDS)}) values (?, ?{', ?' * len(ROW_FIELDS)})"


@dataclass(frozen=True)
class Reading:
    """What became of one document."""

    document: int
    tagger: str
    rules: str
    outcome: Outcome
    error: str | None = None
    spans: str | None = None
    rows: Sequence[tuple[object, ...]] = ()


def record_row(record: Record, model: str) -> tuple[object, ...]:
    cells = (
        json.dumps(getattr(record, name), ensure_ascii=False) if name in JSON_FIELDS else getattr(record, name)
        for name in RECORD_FIELDS
    )
    return (*cells, model, None)


def decoded(row: dict[str, Any]) -> dict[str, Any]:
    return row | {name: json.loads(row[name]) for name in JSON_FIELDS}


def begin_run(db: Database, tagger: str, filter: str) -> int:
    """Takes over an unfinished run, whose readings stay good wherever their inputs are the same."""
    (number,) = db.execute("select coalesce(max(number), 0) + 1 from extractions where finished_at not null").fetchone()
    db.execute("insert or replace into extractions values (?, ?, ?, ?, null)", (number, tagger, filter, now()))
    return int(number)


def save_readings(db: Database, run: int, readings: Sequence[Reading]) -> None:
    _retire(db, run, "document", [reading.document for reading in readings])
    db.conn.executemany(
        "insert or replace into readings values (?, ?, ?, ?, ?, ?)",
        ((found.document, found.tagger, found.rules, found.outcome, found.error, found.spans) for found in readings),
    )
    db.conn.executemany(_INSERT, ((reading.document, run, *row) for reading in readings for row in reading.rows))


def replace_row(db: Database, run: int, row: dict[str, Any]) -> None:
    _retire(db, run, "key", [row["key"]])
    db.execute(_INSERT, (row["document"], run, *(row[name] for name in ROW_FIELDS)))


def unit_groups(db: Database) -> list[tuple[str, str, str, int]]:
    """Of the run under way: each property, unit as reported and present unit, with its number of records."""
    return db.execute(
        f"""select property, {_REPORTED_UNIT}, unit, count(*) from extracted
        where removed_in is null and unit is not null group by 1, 2, 3"""
    ).fetchall()


def rows_in_group(db: Database, property: str, reported: str, unit: str) -> list[dict[str, Any]]:
    group = f"property = ? and {_REPORTED_UNIT} = ? and unit = ?"
    return list(db.query(f"select * from extracted where removed_in is null and {group}", [property, reported, unit]))


def finish_run(db: Database, run: int) -> None:
    """Also drops the records of documents that another variant of their paper has replaced."""
    replaced = [key for (key,) in db.execute("select key from documents where variant_of is not null")]
    _retire(db, run, "document", replaced)
    db.conn.executemany("delete from readings where document = ?", ((key,) for key in replaced))
    db.execute("update extractions set finished_at = ? where number = ?", (now(), run))
    db.execute("delete from extracted where removed_in <= ?", (run,))


def _retire(db: Database, run: int, column: Literal["document", "key"], values: Sequence[int]) -> None:
    chosen = f"{column} in (select value from json_each(?))"
    db.execute(f"delete from extracted where {chosen} and added_in = ?", (json.dumps(values), run))
    db.execute(f"update extracted set removed_in = ? where {chosen} and removed_in is null", (run, json.dumps(values)))


def outcomes(db: Database) -> Counter[str]:
    return Counter(dict(db.execute("select outcome, count(*) from readings group by outcome").fetchall()))


def failures(db: Database, most: int) -> list[tuple[str, str]]:
    return db.execute(
        "select id, error from readings join documents on key = document where outcome = 'failed' limit ?", (most,)
    ).fetchall()


def count_records(db: Database) -> int:
    return int(db.execute("select count(*) from published").fetchone()[0])


def last_run(db: Database) -> dict[str, Any] | None:
    return next(db.query("select * from extractions where finished_at not null order by number desc limit 1"), None)
