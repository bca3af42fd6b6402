"""Answers about synonyms, and the groups that they make."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from sqlite_utils import Database

from workbench.store.database import now

Verdict = Literal["yes", "no", "unsure"]


class Answer(NamedTuple):
    key: int
    label: str
    one: str
    other: str
    verdict: Verdict
    curator: str
    created_at: str
    undone_by: str | None


class Member(NamedTuple):
    identity: str
    name: str
    abstracts: int
    is_standard: bool


class Group(NamedTuple):
    label: str
    name: str
    members: tuple[Member, ...]
    """The commonest first."""

    @property
    def abstracts(self) -> int:
        return sum(member.abstracts for member in self.members)


def add_answer(db: Database, label: str, one: str, other: str, verdict: Verdict, curator: str) -> Answer:
    cells = (label, one, other, verdict, curator, now())
    key = db.execute("insert into synonym_answers values (null, ?, ?, ?, ?, ?, ?)", cells).lastrowid
    return Answer(key or 0, *cells, None)


def mark_undone(db: Database, keys: Iterable[int], curator: str) -> None:
    db.conn.executemany("insert into undone_synonym_answers values (?, ?, ?)", ((key, curator, now()) for key in keys))


def all_answers(db: Database) -> list[Answer]:
    """The oldest first, undone ones too."""
    rows = db.execute(
        """select synonym_answers.*, undone.curator from synonym_answers
        left join undone_synonym_answers as undone on answer = key order by key"""
    )
    return list(map(Answer._make, rows))


def count_acts(db: Database) -> int:
    """Grows with each answer and each undoing."""
    query = "select (select count(*) from synonym_answers) + (select count(*) from undone_synonym_answers)"
    return int(db.execute(query).fetchone()[0])


def replace_groups(db: Database, groups: Iterable[Group]) -> None:
    db.execute("delete from synonym_members")
    db.conn.executemany(
        "insert into synonym_members values (?, ?, ?, ?, ?, ?)",
        ((group.label, *member, group.name) for group in groups for member in group.members),
    )


def accepted_groups(db: Database, identity: str | None = None) -> list[Group]:
    """All, or those with a member of this identity. The commonest come first."""
    rows = db.execute(
        """select label, group_name, identity, name, abstracts, is_standard from synonym_members
        where ?1 is null or (label, group_name) in (select label, group_name from synonym_members where identity = ?1)
        order by label, group_name, abstracts desc, name""",
        (identity,),
    )
    groups = [
        Group(label, name, tuple(Member(row[2], row[3], row[4], bool(row[5])) for row in members))
        for (label, name), members in groupby(rows, lambda row: row[:2])
    ]
    return sorted(groups, key=lambda group: -group.abstracts)
