"""Which abstracts name which entities. Readers see a run's entities only once it has finished."""

import json
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from guidelines.spelling import spelling_key

if TYPE_CHECKING:
    from extraction.entities import Entity

Numbers = NDArray[np.int32]
STORED = np.dtype("<i4")
PART_LENGTH = 1 << 17
REPEATED = 0
"""Stands for the entity beside its second and later spellings in an abstract, so that it counts once."""
_COLUMNS = ("documents", "entities", "spellings")
_OF_LABEL = "label "


class Name(NamedTuple):
    key: int
    label: str
    name: str
    abstracts: int


def plain_spelling(spelling: str) -> str:
    return spelling_key(spelling.casefold())


def replace_entities(db: Database, found: Mapping[int, Sequence["Entity"]]) -> None:
    """Give each document these entities, once `publish_entities` is called."""
    keys: dict[tuple[str, ...], tuple[int, int]] = {}
    changes = []
    for document, entities in found.items():
        numbers, seen = array("i"), set()
        for one in entities:
            if (known := keys.get(one[:3])) is None:
                known = keys[one[:3]] = _keys_of(db, document, one)
            entity, spelling = known
            numbers.extend((document, REPEATED if entity in seen else entity, spelling))
            seen.add(entity)
        changes.append((document, np.asarray(numbers, STORED).tobytes()))
    db.conn.executemany("insert or replace into entity_changes values (?, ?)", changes)


def _keys_of(db: Database, document: int, one: "Entity") -> tuple[int, int]:
    execute = db.conn.execute
    entity, spelling = execute(
        """select entity_names.key, entity_spellings.key from entity_names
        left join entity_spellings on entity = entity_names.key and spelling = ?3 where label = ?1 and identity = ?2""",
        one[:3],
    ).fetchone() or (None, None)
    entity = entity or execute("insert into entity_names (label, identity) values (?, ?)", one[:2]).lastrowid
    if spelling is None:
        spelling = execute(
            "insert into entity_spellings (entity, spelling, plain, document, start, end) values (?, ?, ?, ?, ?, ?)",
            (entity, one.spelling, plain_spelling(one.spelling), document, one.start, one.end),
        ).lastrowid
    return entity or 0, spelling or 0


def publish_entities(db: Database) -> None:
    """Call it in the transaction that marks a run as finished."""
    changed = np.fromiter((key for (key,) in db.execute("select document from entity_changes")), STORED)
    if not len(changed):
        return
    staged = bytearray()
    for (mentions,) in db.execute("select mentions from entity_changes"):
        staged += mentions
    added = np.frombuffer(staged, STORED).reshape(-1, len(_COLUMNS))
    is_replaced = np.isin(read_array(db, "documents"), changed)
    gains = {}
    for position, column in enumerate(_COLUMNS):
        earlier = read_array(db, column)
        _write_array(db, column, np.concatenate([earlier[~is_replaced], added[:, position]]))
        if position:
            gains[column] = _gains(added[:, position], earlier[is_replaced])
    for table, column in (("entity_names", "entities"), ("entity_spellings", "spellings")):
        keys = np.flatnonzero(gains[column])
        db.conn.executemany(
            f"update {table} set abstracts = abstracts + ? where key = ?",
            zip(map(int, gains[column][keys]), map(int, keys), strict=True),
        )
    db.execute(
        """update entity_names set name = (
            select spelling from entity_spellings where entity = entity_names.key
            order by abstracts desc, length(spelling) desc, spelling desc limit 1
        ) where key in (select entity from entity_spellings where key in (select value from json_each(?)))""",
        (json.dumps(np.flatnonzero(gains["spellings"]).tolist()),),
    )
    for label, keys in db.execute("select label, group_concat(key) from entity_names group by label").fetchall():
        _write_array(db, _OF_LABEL + label, np.fromstring(keys, STORED, sep=","))
    db.execute("delete from entity_changes")


def _gains(added: Numbers, removed: Numbers) -> NDArray[np.intp]:
    """By key, how many more abstracts have it."""
    size = max(added.max(initial=0), removed.max(initial=0)) + 1
    return np.bincount(added, minlength=size) - np.bincount(removed, minlength=size)


def _write_array(db: Database, name: str, numbers: Numbers) -> None:
    db.execute("delete from entity_arrays where name = ?", (name,))
    db.conn.executemany(
        "insert into entity_arrays values (?, ?, ?)",
        ((name, at, numbers[at : at + PART_LENGTH].tobytes()) for at in range(0, len(numbers), PART_LENGTH)),
    )


def read_array(db: Database, name: str) -> Numbers:
    return np.concatenate([np.empty(0, STORED), *array_parts(db, name)])


def array_parts(db: Database, name: str) -> Iterator[Numbers]:
    """The arrays "documents" and "entities" run in parallel: each position is one entity in one abstract."""
    parts = db.execute("select numbers from entity_arrays where name = ? order by part", (name,))
    return (np.frombuffer(numbers, STORED) for (numbers,) in parts)


def stored_labels(db: Database) -> list[str]:
    """As they were spelled when the names were found."""
    names = db.execute("select name from entity_arrays where part = 0")
    return [name.removeprefix(_OF_LABEL) for (name,) in names if name.startswith(_OF_LABEL)]


def keys_with_label(db: Database, label: str) -> Numbers:
    return read_array(db, _OF_LABEL + label)


def names_of(db: Database, keys: Iterable[int]) -> dict[int, Name]:
    rows = db.execute(
        "select key, label, name, abstracts from entity_names where key in (select value from json_each(?))",
        (json.dumps(list(keys)),),
    )
    return {row[0]: Name(*row) for row in rows}


def keys_of(db: Database, identities: Sequence[tuple[str, str]]) -> dict[tuple[str, str], int]:
    """By label and identity, for those that some abstract has."""
    rows = db.execute(
        """select label, identity, entity_names.key from json_each(?) cross join entity_names
        on label = json_extract(value, '$[0]') and identity = json_extract(value, '$[1]') where abstracts > 0""",
        (json.dumps(identities),),
    )
    return {(label, identity): key for label, identity, key in rows}


def spelled_like(db: Database, spelling: str, most: int, as_prefix: bool = False) -> list[tuple[int, str]]:
    """Each entity that abstracts write this way, whatever the case and punctuation, and how. The commonest first."""
    plain = plain_spelling(spelling)
    return db.execute(
        """select entity, spelling from entity_spellings where key in (
            select key from entity_spellings where plain between ? and ? and abstracts > 0
            order by abstracts desc limit ?
        ) order by abstracts desc, spelling""",
        (plain, plain + "\U0010ffff" * as_prefix, most),
    ).fetchall()


def example_of(db: Database, key: int) -> tuple[int, int, int]:
    """A document's key, and the start and end of a mention in it."""
    document, start, end = db.execute(
        "select document, start, end from entity_spellings where entity = ? order by abstracts desc limit 1", (key,)
    ).fetchone()
    return document, start, end


def last_key(db: Database) -> int:
    return int(db.execute("select coalesce(max(key), 0) from entity_names").fetchone()[0])


def keys_spelled(db: Database, spelling: str, most: int, as_prefix: bool = False) -> list[int]:
    return list(dict.fromkeys(key for key, _ in spelled_like(db, spelling, most, as_prefix)))
