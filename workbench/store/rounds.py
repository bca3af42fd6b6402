"""Rounds, and who is to label what in them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlite_utils import Database

from annotation.documents import Span
from guidelines.errors import UserError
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
    cancelled: bool

    @property
    def state(self) -> str:
        return "cancelled" if self.cancelled else "finished" if self.finished_at else "open"


@dataclass(frozen=True)
class NewAssignment:
    document: int
    annotator: str
    served: Served
    suggestions: Sequence[Span] = ()
    model: str | None = None


@dataclass(frozen=True)
class Assignment:
    key: int
    round: int
    document: int
    annotator: str
    served: Served
    suggestions: str
    model: str | None
    state: State
    note: str
    id: str
    title: str | None
    text: str


def all_rounds(db: Database) -> list[Round]:
    rows = db.query(
        """select number, purpose, suggested_by, guideline_version, started_at, finished_at, cancelled
        from rounds order by number"""
    )
    return [replace(Round(**row), cancelled=bool(row["cancelled"])) for row in rows]


def require_round(db: Database, number: int) -> Round:
    if round := next((round for round in all_rounds(db) if round.number == number), None):
        return round
    raise UserError(f"There is no round {number}.")


def open_rounds(db: Database) -> list[Round]:
    return [round for round in all_rounds(db) if round.finished_at is None]


def open_labelling_round(db: Database) -> Round | None:
    """There is one at a time. Relabelling runs beside it."""
    return next((round for round in open_rounds(db) if round.purpose == "label"), None)


def create_round(db: Database, purpose: Purpose, suggested_by: str, guideline_version: str) -> int:
    number = db.execute(
        "insert into rounds (purpose, suggested_by, guideline_version, started_at) values (?, ?, ?, ?)",
        (purpose, suggested_by, guideline_version, now()),
    ).lastrowid
    assert number is not None
    return number


def update_round(db: Database, number: int, **changes: object) -> None:
    db.table("rounds").update(number, changes)


def asked_for(db: Database, number: int, step: Literal["plan", "ending"]) -> str:
    return str(db.table("rounds").get(number)[step])


def close_round(db: Database, number: int, cancelled: bool = False) -> None:
    db.execute(
        "update rounds set finished_at = ?, cancelled = ? where number = ? and finished_at is null",
        (now(), cancelled, number),
    )


def drop_round(db: Database, number: int) -> None:
    """Only one that never dealt an abstract."""
    db.execute("delete from rounds where number = ?", (number,))


def task_counts(db: Database, round: int) -> Counter[State]:
    rows = db.execute("select state, count(*) from assignments where round = ? group by state", (round,))
    return Counter(dict(rows.fetchall()))


def seconds_worked(db: Database, longest: float) -> dict[int, float]:
    """By round. No abstract counts for more than `longest`, since Label Studio's clock runs on over lunch."""
    rows = db.execute(
        """select round, total(min(seconds, ?)) from (
            select round, max(seconds) as seconds from annotations where round is not null
            group by round, document, annotator
        ) group by round""",
        (longest,),
    )
    return dict(rows.fetchall())


def assign(db: Database, round: int, assignments: Iterable[NewAssignment]) -> None:
    """Work that was once moved away from an annotator can come back to them."""
    db.conn.executemany(
        """insert into assignments (round, document, annotator, served, suggestions, model) values (?, ?, ?, ?, ?, ?)
        on conflict do update set state = 'waiting' where state = 'withdrawn'""",
        (
            (round, new.document, new.annotator, new.served, dump_spans(new.suggestions), new.model)
            for new in assignments
        ),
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


def with_older_suggestions(db: Database, model: str) -> set[int]:
    """Waiting assignments that the model could pre-fill and has not.

    What was sent back keeps people's own labels. So that a shared abstract is still labelled independently, none
    gets the suggestions of a model that has learnt a colleague's answer to it.
    """
    rows = db.execute(
        """select key from assignments
        where state = 'waiting' and served = 'prefilled' and model is not :model and not exists (
            select 1 from annotations as earlier where earlier.document = assignments.document
                and spans is not null and earlier.round is not assignments.round
        ) and not exists (
            select 1 from model_documents as used
            where used.model = :model and used.document = assignments.document and split = 'train'
        )""",
        {"model": model},
    )
    return {key for (key,) in rows}


def set_suggestions(db: Database, assignment: int, suggestions: Sequence[Span], model: str | None) -> None:
    db.execute(
        "update assignments set suggestions = ?, model = ? where key = ?", (dump_spans(suggestions), model, assignment)
    )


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
