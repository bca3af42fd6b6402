"""The abstracts that were chosen for each round, and why."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database


@dataclass(frozen=True)
class Pick:
    document: int
    reason: str
    """A sentence for the operator. It may quote the abstract."""
    random: bool


def save_picks(db: Database, round: int, picks: Iterable[Pick]) -> None:
    db.conn.executemany(
        "insert or ignore into picks (round, document, reason, random) values (?, ?, ?, ?)",
        ((round, pick.document, pick.reason, pick.random) for pick in picks),
    )


def picks_of(db: Database, round: int) -> list[Pick]:
    rows = db.execute("select document, reason, random from picks where round = ? order by key", (round,))
    return [Pick(document, reason, bool(random)) for document, reason, random in rows]


def picked_on_purpose(db: Database) -> set[int]:
    """The documents whose latest pick was not by lot. They are no fair sample of the corpus."""
    rows = db.execute("select document, random, max(round) from picks group by document")
    return {document for document, random, _ in rows if not random}
