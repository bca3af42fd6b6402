"""Audits: their samples, and the verdicts on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.store.database import now

Verdict = Literal["right", "wrong", "unsure"]


@dataclass(frozen=True)
class Audit:
    number: int
    curator: str
    created_at: str
    run: int
    property: str | None
    population: int
    digest: str
    size: int


@dataclass(frozen=True)
class Item:
    item: int
    property: str
    reviewed: bool
    verdict: Verdict | None
    judged_by: str | None
    judged_at: str | None


def add_audit(
    db: Database,
    curator: str,
    run: int,
    property: str | None,
    population: int,
    digest: str,
    sample: Sequence[dict[str, Any]],
) -> Audit:
    row = (curator, now(), run, property, population, digest, len(sample))
    number = db.execute("insert into audits values (null, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    db.conn.executemany(
        "insert into audit_items values (?, ?, ?, ?, ?)",
        ((number, item, one["property"], bool(one["review"]), json.dumps(one)) for item, one in enumerate(sample, 1)),
    )
    return numbered_audit(db, number)


def all_audits(db: Database) -> list[Audit]:
    """The newest first."""
    return [Audit(**row) for row in db.query("select * from audits order by number desc")]


def numbered_audit(db: Database, number: int | None) -> Audit:
    """Without a number, the newest."""
    audits = all_audits(db)
    if not audits:
        raise UserError("There is no audit yet. Draw one with `workbench audit start`.")
    if audit := next((audit for audit in audits if number in (None, audit.number)), None):
        return audit
    raise UserError(f"There is no audit {number}. The newest is {audits[0].number}.")


def audit_items(db: Database, audit: int) -> list[Item]:
    rows = db.execute(
        """select items.item, property, reviewed, verdict, curator, created_at from audit_items as items
        left join verdicts on key = (select max(key) from verdicts where audit = items.audit and item = items.item)
        where items.audit = ? order by items.item""",
        (audit,),
    )
    return [Item(item, property, bool(reviewed), *verdict) for item, property, reviewed, *verdict in rows]


def answered(db: Database, audit: int) -> int:
    return sum(item.verdict is not None for item in audit_items(db, audit))


def sampled_record(db: Database, audit: Audit, item: int) -> dict[str, Any]:
    """Decoded, as it was when it was drawn."""
    if not 1 <= item <= audit.size:
        raise UserError(f"Audit {audit.number} has no item {item}. Its items are 1 to {audit.size}.")
    row = db.execute("select record from audit_items where audit = ? and item = ?", (audit.number, item)).fetchone()
    return dict(json.loads(row[0]))


def add_verdict(db: Database, audit: Audit, item: int, verdict: Verdict | None, curator: str) -> None:
    """None withdraws the earlier one."""
    sampled_record(db, audit, item)
    db.execute("insert into verdicts values (null, ?, ?, ?, ?, ?)", (audit.number, item, verdict, curator, now()))
