"""Rounds, and who is to label what in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from annotation.documents import Span
from workbench.store.database import now
from workbench.store.labels import Served, dump_spans

Purpose = Literal["label", "relabel"]
State = Literal["waiting", "submitted", "skipped", "withdrawn"]


@dataclass(frozen=True)
class Round:
    number: int
    purpose: Purpose
    suggested_by: str
    guideline_version: str
    started_at: str
    finished_at: str | None


@dataclass(frozen=True)
class NewAssignment:
    document: int
    annotator: str
    served: Served
    suggestions: Sequence[Span] = ()


@dataclass(frozen=True)
class Assignment:
    key: int
    round: int
    document: int
    annotator: str
    served: Served
    suggestions: str
    state: State
    note: str
    id: str
    title: str | None
    text: str


def all_rounds(db: Database) -> list[Round]:
    return [Round(**row) for row in db.query("select * from rounds order by number")]


def open_rounds(db: Database) -> list[Round]:
    return [round for round in all_rounds(db) if round.finished_at is None]


def create_round(db: Database, purpose: Purpose, suggested_by: str, guideline_version: str) -> int:
    number = db.execute(
        "insert into rounds (purpose, suggested_by, guideline_version, started_at) values (?, ?, ?, ?)",
        (purpose, suggested_by, guideline_version, now()),
    ).lastrowid
    assert number is not None
    return number


def close_round(db: Database, number: int) -> None:
    db.execute("update rounds set finished_at = coalesce(finished_at, ?) where number = ?", (now(), number))


def assign(db: Database, round: int, assignments: Iterable[NewAssignment]) -> None:
    """Work that was once moved away from an annotator can come back to them."""
    db.conn.executemany(
        """insert into assignments (round, document, annotator, served, suggestions) values (?, ?, ?, ?, ?)
        on conflict do update set state = 'waiting' where state = 'withdrawn'""",
        ((round, new.document, new.annotator, new.served, dump_spans(new.suggestions)) for new in assignments),
    )


def assignments_of(db: Database, annotator: str) -> dict[int, Assignment]:
    rows = db.query(
        """select assignments.*, id, title, text from assignments join documents on documents.key = document
        where annotator = ? order by assignments.key""",
        [annotator],
    )
    return {row["key"]: Assignment(**row) for row in rows}


def set_state(db: Database, assignment: int, state: State, note: str = "") -> None:
    db.execute("update assignments set state = ?, note = ? where key = ?", (state, note, assignment))


def withdraw_waiting(db: Database, round: int) -> int:
    return db.execute(
        "update assignments set state = 'withdrawn' where round = ? and state = 'waiting'", (round,)
    ).rowcount


def rounds_under_way(db: Database) -> list[Round]:
    """The open ones, and finished ones that have left tasks in Label Studio."""
    waiting = {number for (number,) in db.execute("select distinct round from assignments where state = 'waiting'")}
    return [round for round in all_rounds(db) if round.finished_at is None or round.number in waiting]


def out_for_relabelling(db: Database) -> set[int]:
    rows = db.execute(
        "select document from assignments join rounds on number = round where purpose = 'relabel' and state = 'waiting'"
    )
    return {document for (document,) in rows}
