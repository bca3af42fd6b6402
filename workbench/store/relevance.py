"""People's marks of abstracts as relevant or not, and the classifier that has learned from them."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from typing import Any, NamedTuple

from sqlite_utils import Database

from workbench.store.database import now, transaction

_UNMARKED = "corpus.key not in (select paper from relevance_verdicts)"


class Abstract(NamedTuple):
    """A paper, and what the marks on it come to."""

    key: int
    id: str
    doi: str | None
    title: str | None
    text: str
    relevant: bool | None = None
    """None where it has no marks, or annotators are tied."""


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
            (document, annotator or None),
        ).fetchone()
        if standing == relevant:
            return False
        db.conn.execute(
            "insert into relevance_marks (document, annotator, relevant, source, created_at) values (?, ?, ?, ?, ?)",
            (document, annotator or None, relevant, source, now()),
        )
        return True


def verdicts(db: Database, limit: int = -1, offset: int = 0) -> list[Abstract]:
    """The latest first."""
    rows = db.execute(
        """select key, id, doi, title, text, relevant
        from (select * from relevance_verdicts order by latest desc limit ? offset ?) join documents on key = paper
        order by latest desc""",
        (limit, offset),
    )
    return list(map(_abstract, rows))


def abstract_with_id(db: Database, id: str) -> Abstract | None:
    rows = db.execute(
        """select key, id, doi, title, text, (select relevant from relevance_verdicts where paper = key) from documents
        where key = (select coalesce(variant_of, key) from documents where id = ?)""",
        (id,),
    )
    return next(map(_abstract, rows), None)


def marks_on(db: Database, paper: int) -> list[tuple[str | None, bool, str]]:
    """Each standing mark's annotator, answer and source."""
    rows = db.execute("select annotator, relevant, source from current_relevance_marks where paper = ?", (paper,))
    return [(annotator, bool(relevant), source) for annotator, relevant, source in rows]


def tied(db: Database) -> Iterator[Abstract]:
    rows = db.execute(
        """select key, id, doi, title, text, null from relevance_verdicts join documents on key = paper
        where relevant is null order by latest"""
    )
    return map(_abstract, rows)


def unmarked_doubts(db: Database) -> Iterator[Abstract]:
    rows = db.execute(
        f"""select key, id, doi, title, text, null from relevance_doubts cross join corpus on key = document
        where {_UNMARKED} order by rank"""
    )
    return map(_abstract, rows)


def unmarked_sample(db: Database, size: int, containing: str = "") -> Iterator[Abstract]:
    """Those that are unmarked, and contain the words, among `size` drawn at random. The rest are never read."""
    (last,) = db.execute("select coalesce(max(key), 0) from documents").fetchone()
    rows = db.execute(
        f"""select corpus.key, corpus.id, doi, title, text, null from json_each(?1) as drawn
        cross join corpus on corpus.key = drawn.value
        where {_UNMARKED} and (?2 = '' or instr(lower(coalesce(title, '') || ' ' || text), lower(?2)))""",
        (json.dumps(random.sample(range(1, last + 1), min(size, last))), containing),
    )
    return map(_abstract, rows)


def _abstract(row: Sequence[Any]) -> Abstract:
    return Abstract._make((*row[:-1], None if row[-1] is None else bool(row[-1])))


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
