"""People's marks of abstracts as relevant or not."""

from sqlite_utils import Database

from workbench.store.database import now, transaction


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
