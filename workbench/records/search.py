"""Finding records."""

import re
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from workbench.store.records import decoded

PAGE_SIZE = 50
MOST_WORDS = 20


@dataclass(frozen=True)
class Found:
    records: list[dict[str, Any]]
    total: int
    has_more: bool


def search_records(db: Database, words: str = "", property: str = "", page: int = 1) -> Found:
    """Records whose material, property or sentence has a word beginning with each of `words`."""
    conditions, parameters = ["true"], []
    # Only letters and digits reach FTS5, in quotes, so that nothing typed is taken for its syntax.
    if terms := re.findall(r"[^\W_]+", re.sub(r"[_^]\{|\}", "", words))[:MOST_WORDS]:
        conditions.append("document in (select rowid from abstract_words where abstract_words match ?)")
        parameters.append(" ".join(f'"{term}"*' for term in terms))
    if property:
        conditions.append("property = ?")
        parameters.append(property)
    matching = f"from published where {' and '.join(conditions)}"
    (total,) = db.execute(f"select count(*) {matching}", parameters).fetchone()
    rows = db.query(
        f"""select found.*, id, doi, year, title from (select * {matching} order by key limit ? offset ?) as found
        join documents on documents.key = document order by found.key""",
        [*parameters, PAGE_SIZE, (page - 1) * PAGE_SIZE],
    )
    return Found([decoded(row) for row in rows], total, page * PAGE_SIZE < total)


def commonest_properties(db: Database, most: int) -> list[tuple[str, int]]:
    return db.execute(
        "select property, count(*) as records from published group by property order by records desc, property limit ?",
        (most,),
    ).fetchall()
