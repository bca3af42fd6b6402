"""The last search for likely synonyms."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sqlite_utils import Database


class Search(NamedTuple):
    run: int
    names: int
    with_vectors: bool
    with_wordnet: bool
    found_at: str
    learned_from: int = 0
    learned_at: int = 0


class Pair(NamedTuple):
    key: int | None
    label: str
    one: str
    other: str
    one_identity: str
    other_identity: str
    weight: float
    probability: float


def replace_search(db: Database, search: Search, pairs: Iterable[tuple[Pair, bytes]]) -> None:
    db.execute("delete from synonym_search")
    db.execute("delete from synonym_pairs")
    db.execute("insert into synonym_search values (?, ?, ?, ?, ?, ?, ?)", search)
    for pair, features in pairs:
        key = db.execute("insert into synonym_pairs values (?, ?, ?, ?, ?, ?, ?, ?)", pair).lastrowid
        db.execute("insert into synonym_features values (?, ?)", (key, features))


def last_search(db: Database) -> Search | None:
    return next(map(Search._make, db.execute("select * from synonym_search").fetchall()), None)


def ranked_pairs(db: Database) -> Iterator[Pair]:
    return map(Pair._make, db.execute("select * from synonym_pairs order by probability * weight desc, key").fetchall())


def pairs_with_features(db: Database) -> list[tuple[Pair, bytes]]:
    rows = db.execute("select synonym_pairs.*, features from synonym_pairs join synonym_features on pair = key")
    return [(Pair._make(row[:-1]), row[-1]) for row in rows]


def features_of(db: Database, key: int | None) -> bytes:
    """Empty if a new search has replaced the pair."""
    return b"".join(row[0] for row in db.execute("select features from synonym_features where pair = ?", (key,)))


def save_probabilities(db: Database, found: Iterable[tuple[float, int | None]], answers: int, acts: int) -> None:
    db.conn.executemany("update synonym_pairs set probability = ? where key = ?", found)
    db.execute("update synonym_search set learned_from = ?, learned_at = ?", (answers, acts))
