"""How dictionary terms fared on the training documents, and what curators chose for them."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from sqlite_utils import Database


@dataclass(frozen=True, slots=True)
class Entry:
    spelling: str
    term: str
    label: str
    listed: bool
    grown: bool
    suggested: int
    correct: int
    documents: int
    good: bool
    choice: bool | None = None
    curator: str | None = None

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.suggested

    @property
    def used(self) -> bool:
        return bool(self.good if self.choice is None else self.choice)


def replace_entries(db: Database, entries: Iterable[Entry]) -> None:
    db.execute("delete from dictionary_entries")
    rows = (astuple(entry)[:-2] for entry in entries)
    db.conn.executemany("insert into dictionary_entries values (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def all_entries(db: Database) -> list[Entry]:
    """Those with the most wrong suggestions first."""
    rows = db.execute(
        """select dictionary_entries.*, used, curator from dictionary_entries left join dictionary_choices
        using (spelling) order by correct - suggested, suggested desc, spelling"""
    )
    return [
        Entry(
            spelling, term, label, bool(listed), bool(grown), suggested, correct, documents, bool(good), choice, curator
        )
        for spelling, term, label, listed, grown, suggested, correct, documents, good, choice, curator in rows
    ]


def save_choice(db: Database, spelling: str, used: bool | None, curator: str) -> None:
    """None leaves the term to its precision again."""
    db.execute("delete from dictionary_choices where spelling = ?", (spelling,))
    if used is not None:
        db.execute("insert into dictionary_choices values (?, ?, ?)", (spelling, used, curator))
