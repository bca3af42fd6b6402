"""Extraction runs, and how each document was last read."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlite_utils import Database

from extraction.entities import Entity
from workbench.store.database import now
from workbench.store.entities import publish_entities, replace_entities
from workbench.store.records import publish, replace_records

Outcome = Literal["read", "filtered", "screened", "unlabelled", "failed"]


@dataclass(frozen=True)
class Stamps:
    """Each changes whenever that step's result might."""

    tagger: str
    rules: str
    filter: str


@dataclass(frozen=True)
class Reading:
    """What became of one document."""

    document: int
    stamps: Stamps
    outcome: Outcome | None
    """None where the stored reading still holds."""
    error: str | None = None
    spans: str | None = None
    rows: Sequence[tuple[object, ...]] = ()
    entities: Sequence[Entity] = ()


@dataclass(frozen=True)
class Run:
    """A finished extraction."""

    run: int
    tagger: str
    filter: str
    started_at: str
    finished_at: str
    records: int = 0
    added: int = 0
    lost: int = 0
    altered: int = 0
    documents: int = 0
    """In the corpus. Each is counted under one of the next five."""
    read: int = 0
    filtered: int = 0
    screened: int = 0
    unlabelled: int = 0
    failed: int = 0
    unchanged: int = 0
    """Taken over from an earlier run, or from this one before it was interrupted."""

    @property
    def summary(self) -> str:
        remarks = {
            f"dropped by the {self.filter} filter": self.filtered,
            "dropped by the screen": self.screened,
            "without labels": self.unlabelled,
            "failed": self.failed,
            "not read again": self.unchanged,
        }
        said = ", ".join(f"{count:,} {what}" for what, count in remarks.items() if count)
        changes = f" Records since the last run: {self.added:,} added, {self.lost:,} lost, {self.altered:,} altered."
        return (
            f"Extracted {self.records:,} record{'s' * (self.records != 1)} "
            f"from {self.read:,} abstract{'s' * (self.read != 1)} with {self.tagger}"
            + (f" ({said})." if said else ".")
            + (changes if self.run > 1 else "")
        )


def begin_run(db: Database, tagger: str, filter: str) -> int:
    """Takes over an unfinished run, whose readings stay good wherever their inputs are the same."""
    (number,) = db.execute("select coalesce(max(number), 0) + 1 from extractions where finished_at not null").fetchone()
    db.execute(
        "insert or replace into extractions (number, tagger, filter, started_at) values (?, ?, ?, ?)",
        (number, tagger, filter, now()),
    )
    return int(number)


def save_readings(db: Database, run: int, readings: Sequence[Reading]) -> None:
    new = [found for found in readings if found.outcome]
    replace_records(db, run, {found.document: found.rows for found in new})
    replace_entities(db, {found.document: found.entities for found in new})
    db.conn.executemany(
        "insert or replace into readings values (?, ?, ?, ?, ?, ?, ?)",
        ((found.document, *vars(found.stamps).values(), found.outcome, found.error, found.spans) for found in new),
    )
    db.conn.executemany(
        "update readings set filter = ? where document = ?",
        ((found.stamps.filter, found.document) for found in readings if not found.outcome),
    )


def drop_replaced_variants(db: Database, run: int) -> None:
    """Forget the documents that another variant of their paper has replaced."""
    rows = db.execute("select key from documents cross join readings on document = key where variant_of is not null")
    nothing = {key: () for (key,) in rows}
    replace_records(db, run, nothing)
    replace_entities(db, nothing)
    db.conn.executemany("delete from readings where document = ?", ((key,) for key in nothing))


def finish_run(db: Database, run: int) -> None:
    db.execute("update extractions set finished_at = ? where number = ?", (now(), run))
    publish(db, run)
    publish_entities(db)


def save_counts(db: Database, run: int, counts: Mapping[str, int]) -> None:
    db.execute("update extractions set counts = ? where number = ?", (json.dumps(counts), run))


def outcomes(db: Database) -> Counter[str]:
    return Counter(dict(db.execute("select outcome, count(*) from readings group by outcome").fetchall()))


def failures(db: Database, most: int = -1) -> list[tuple[str, str]]:
    return db.execute(
        "select id, error from readings join documents on key = document where outcome = 'failed' limit ?", (most,)
    ).fetchall()


def finished_runs(db: Database) -> list[Run]:
    """Newest first."""
    rows = db.execute(
        """select counts, number, tagger, filter, started_at, finished_at from extractions
        where finished_at not null order by number desc"""
    )
    return [replace(Run(*row), **json.loads(counts)) for counts, *row in rows]


def last_run(db: Database) -> dict[str, Any] | None:
    return next(db.query("select * from extractions where finished_at not null order by number desc limit 1"), None)
