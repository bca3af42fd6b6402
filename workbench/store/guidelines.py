"""Versions of the guidelines, and revisions of their draft."""

from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from guidelines.ontology import Ontology
from workbench.store.database import now


@dataclass(frozen=True)
class Content:
    ontology: Ontology
    text: str


@dataclass(frozen=True)
class Version:
    number: int
    stamp: str
    content: Content
    author: str | None
    note: str
    created_at: str


@dataclass(frozen=True)
class Revision:
    key: int
    base: int
    parent: int | None
    content: Content
    author: str | None
    summary: str
    created_at: str


def add_version(db: Database, stamp: str, content: Content, author: str | None = None, note: str = "") -> Version:
    row = {"stamp": stamp, **_columns(content), "author": author, "note": note}
    return Version(**_insert(db, "guideline_versions", row))


def is_kept(db: Database, stamp: str) -> bool:
    return db.execute("select 1 from guideline_versions where stamp = ?", (stamp,)).fetchone() is not None


def all_versions(db: Database) -> list[Version]:
    return [Version(**row) for row in _read(db, "select * from guideline_versions order by number")]


def find_version(db: Database, number: int | None = None) -> Version | None:
    """Without a number, the latest."""
    query = "select * from guideline_versions where number = coalesce(?, number) order by number desc limit 1"
    return next((Version(**row) for row in _read(db, query, number)), None)


def documents_by_stamp(db: Database) -> dict[str, int]:
    """How many documents were worked on under each version."""
    return dict(db.execute("select guideline_version, count(distinct document) from annotations group by 1").fetchall())


def stamps_labelled_under(db: Database) -> dict[int, set[str]]:
    """The versions under which each document was labelled. Adjudication does not count: it looks at conflicts only."""
    stamps: dict[int, set[str]] = {}
    for document, stamp in db.execute(
        """select document, guideline_version from annotations where spans is not null and served is not 'check' and (
            annotator is not null or edited_by is null
            or key = (select min(key) from annotations as other where other.document = annotations.document)
        )"""
    ):
        stamps.setdefault(document, set()).add(stamp)
    return stamps


def add_revision(
    db: Database, base: int, content: Content, author: str | None = None, summary: str = "", parent: int | None = None
) -> Revision:
    row = {"base": base, "parent": parent, **_columns(content), "author": author, "summary": summary}
    return Revision(**_insert(db, "guideline_drafts", row))


def find_revision(db: Database, key: int | None = None) -> Revision | None:
    """Without a key, the latest."""
    query = "select * from guideline_drafts where key = coalesce(?, key) order by key desc limit 1"
    return next((Revision(**row) for row in _read(db, query, key)), None)


def authors_since(db: Database, key: int) -> list[str]:
    rows = db.execute("select distinct author from guideline_drafts where key > ? and author is not null", (key,))
    return sorted(author for (author,) in rows)


def steps_to(db: Database, revision: Revision) -> list[Revision]:
    """The changes that led to it, latest first."""
    query = """with recursive chain as (
        select * from guideline_drafts where key = ?
        union all select earlier.* from guideline_drafts as earlier join chain on earlier.key = chain.parent
    ) select * from chain where summary != '' order by key desc"""
    return [Revision(**row) for row in _read(db, query, revision.key)]


def _columns(content: Content) -> dict[str, str]:
    return {"ontology": content.ontology.model_dump_json(), "text": content.text, "created_at": now()}


def _insert(db: Database, table: str, row: dict[str, Any]) -> dict[str, Any]:
    query = f"insert into {table} ({', '.join(row)}) values ({', '.join('?' * len(row))})"
    rowid = db.execute(query, list(row.values())).lastrowid
    return _read(db, f"select * from {table} where rowid = ?", rowid)[0]


def _read(db: Database, query: str, *parameters: object) -> list[dict[str, Any]]:
    rows = list(db.query(query, parameters))
    for row in rows:
        row["content"] = Content(Ontology.model_validate_json(row.pop("ontology")), row.pop("text"))
    return rows
