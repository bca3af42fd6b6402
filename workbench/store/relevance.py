"""People's marks of abstracts as relevant or not, and the classifier that has learned from them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from typing import NamedTuple

from sqlite_utils import Database

from workbench.store.database import now, transaction


class Verdict(NamedTuple):
    """What the marks on one paper come to."""

    key: int
    id: str
    doi: str | None
    title: str | None
    text: str
    relevant: bool | None
    """None where annotators are tied."""


@dataclass(frozen=True)
class Learned:
    trained_at: str
    last_mark: int
    relevant: int
    irrelevant: int
    precision: float
    recall: float
    f1: float
    kept: float | None


def add_mark(db: Database, document: int, relevant: bool | None, *, annotator: str | None, source: str) -> bool:
    """None withdraws a mark, and one with no annotator is a curator's. False if it only repeats what stands."""
    with transaction(db):
        (standing,) = db.conn.execute(
            """with paper as (select coalesce(variant_of, key) as key from documents where key = ?)
            select (
                select relevant from relevance_marks
                where annotator is ? and document in (
                    select key from paper union select documents.key from paper join documents on variant_of = paper.key
                )
                order by key desc limit 1
            )""",
            (document, annotator),
        ).fetchone()
        if standing == relevant:
            return False
        db.conn.execute(
            "insert into relevance_marks (document, annotator, relevant, source, created_at) values (?, ?, ?, ?, ?)",
            (document, annotator, relevant, source, now()),
        )
        return True


def verdicts(db: Database, limit: int = -1, offset: int = 0) -> list[Verdict]:
    """The latest first."""
    rows = db.execute(
        """select key, id, doi, title, text, relevant
        from (select * from relevance_verdicts order by latest desc limit ? offset ?) join documents on key = paper
        order by latest desc""",
        (limit, offset),
    )
    return [Verdict._make((*paper, None if relevant is None else bool(relevant))) for *paper, relevant in rows]


def verdict_counts(db: Database) -> dict[bool | None, int]:
    counts = dict(db.execute("select relevant, count(*) from relevance_verdicts group by relevant").fetchall())
    return {verdict: counts.get(verdict, 0) for verdict in (True, False, None)}


def last_mark(db: Database) -> int:
    return int(db.execute("select coalesce(max(key), 0) from relevance_marks").fetchone()[0])


def save_classifier(db: Database, learned: Learned, weights: str, doubts: Sequence[int]) -> None:
    with transaction(db):
        db.conn.execute("delete from relevance_classifier")
        db.conn.execute("delete from relevance_doubts")
        db.conn.execute(
            "insert into relevance_classifier values (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*astuple(learned), weights)
        )
        db.conn.executemany("insert into relevance_doubts values (?, ?)", enumerate(doubts))


def what_was_learned(db: Database) -> Learned | None:
    row = db.execute(
        f"select {', '.join(field.name for field in fields(Learned))} from relevance_classifier"
    ).fetchone()
    return Learned(*row) if row else None


def classifier_weights(db: Database) -> str | None:
    return next((weights for (weights,) in db.execute("select weights from relevance_classifier")), None)
