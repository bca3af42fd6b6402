"""Extraction runs, and how each document was last read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlite_utils import Database

from workbench.store.database import now
from workbench.store.records import publish, replace_records

Outcome = Literal["read", "filtered", "unlabelled", "failed"]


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


def begin_run(db: Database, tagger: str, filter: str) -> int:
    """Takes over an unfinished run, whose readings stay good wherever their inputs are the same."""
    (number,) = db.execute("select coalesce(max(number), 0) + 1 from extractions where finished_at not null").fetchone()
    db.execute("insert or replace into extractions values (?, ?, ?, ?, null)", (number, tagger, filter, now()))
    return int(number)


def save_readings(db: Database, run: int, readings: Sequence[Reading]) -> None:
    replace_records(db, run, {reading.document: reading.rows for reading in readings})
    db.conn.executemany(
        "insert or replace into readings values (?, ?, ?, ?, ?, ?)",
        ((found.document, found.tagger, found.rules, found.outcome, found.error, found.spans) for found in readings),
    )


def finish_run(db: Database, run: int) -> None:
    """Also drops the records of documents that another variant of their paper has replaced."""
    replaced = [key for (key,) in db.execute("select key from documents where variant_of is not null")]
    replace_records(db, run, dict.fromkeys(replaced, ()))
    db.conn.executemany("delete from readings where document = ?", ((key,) for key in replaced))
    db.execute("update extractions set finished_at = ? where number = ?", (now(), run))
    publish(db, run)


def outcomes(db: Database) -> Counter[str]:
    return Counter(dict(db.execute("select outcome, count(*) from readings group by outcome").fetchall()))


def failures(db: Database, most: int) -> list[tuple[str, str]]:
    return db.execute(
        "select id, error from readings join documents on key = document where outcome = 'failed' limit ?", (most,)
    ).fetchall()


def last_run(db: Database) -> dict[str, Any] | None:
    return next(db.query("select * from extractions where finished_at not null order by number desc limit 1"), None)
