"""The full-text index of abstracts. Text never changes, so each is indexed once, when it first gives a record."""

import json
import re
import unicodedata
from collections.abc import Sequence

from sqlite_utils import Database

_SCRIPT_MARKS = re.compile(r"[_^]\{|\}")


def unmarked(text: str) -> str:
    """`SiO_{2}` as `SiO2`, which is how people type it."""
    return _SCRIPT_MARKS.sub("", text)


def searchable(text: str) -> str:
    """Also without what pasting from a paper brings along, such as SiO₂ or the ligature in ﬁlm."""
    return unicodedata.normalize("NFKC", unmarked(text).replace("™", " "))


def index_abstracts(db: Database, documents: Sequence[int]) -> None:
    missing = db.execute(
        """select key, text from documents where key in (select value from json_each(?))
        and not exists (select 1 from abstract_words_docsize where id = documents.key) order by key""",
        (json.dumps(documents),),
    ).fetchall()
    db.conn.executemany(
        "insert into abstract_words (rowid, words) values (?, ?)", ((key, searchable(text)) for key, text in missing)
    )


def matching_documents(db: Database, expression: str) -> str:
    """The keys that an FTS5 expression finds, joined by commas: far quicker than a row for each."""
    found = db.execute("select group_concat(rowid) from abstract_words where abstract_words match ?", (expression,))
    return found.fetchone()[0] or ""
