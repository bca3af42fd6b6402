"""The published records as columns in memory, which any mix of filters can scan in milliseconds.

A run stores the columns when it is published. Each process reads them once, and then follows `touched_records`.
"""

import hashlib
import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from sqlite_utils import Database

from guidelines import spelling
from guidelines.spelling import name_key

CHUNK = 20_000
MOST_SLICES = 20
BETWEEN_NAMES = "|"
_STORED = {
    "key": "int64",
    "document": "int32",
    "value_start": "int32",
    "sentence_start": "int32",
    "year": "float32",
    "property": "category",
    "unit": "category",
    "polymer_class": "category",
    "composition": "category",
    "qualifier": "category",
    "review": "category",
    "value": "float64",
    "low": "float64",
    "high": "float64",
    "confidence": "float64",
    "flagged": "bool",
}
_DERIVED = {
    "material": "int64",  # `material_code` of the standard name, or else of the name as written; 0 if there is none
    "written": "int64",  # `material_code` of the name as written
    "letters": "str",  # `letters_of` the name as written
    "others": "str",  # `letters_of` each other component's names, between `BETWEEN_NAMES`
    "sample": "int64",  # equal for one material with the same other components in the same amounts
}
_READ = """select published.key, document, value_start, sentence_start, year, property, unit, polymer_class,
    composition, qualifier, review, value, low, high, confidence, flag is not null and review is null,
    material, material_normalized, components
    from published cross join documents on documents.key = document where published.key in ({}) order by 1"""
_MAKER = hashlib.sha256(Path(__file__).read_bytes() + Path(spelling.__file__).read_bytes()).hexdigest()
"""Stored with the columns: after an upgrade, the same name may have another code."""


@dataclass(frozen=True)
class _Loaded:
    stamp: int | None
    last_touch: tuple[int, int] | None
    frame: pd.DataFrame


_loaded: _Loaded | None = None
_loading = threading.Lock()


@lru_cache(maxsize=2**16)
def material_code(name: str | None) -> int:
    """Equal for two spellings of one name."""
    return _code(name_key(name)) if name else 0


@lru_cache(maxsize=2**16)
def letters_of(name: str | None) -> str:
    """A name without its case and punctuation."""
    return name_key(name.lower()) if name else ""


@contextmanager
def indexed_records(db: Database) -> Iterator[pd.DataFrame]:
    """The columns, to be read only. Inside the block the database stays as it was, so each `key` has its row."""
    global _loaded
    own_transaction = not db.conn.in_transaction
    try:
        with _loading:
            if own_transaction:
                db.conn.execute("begin")
            current = _loaded = _caught_up(db, _loaded)
        yield current.frame
    finally:
        if own_transaction:
            db.conn.rollback()


def save_index(db: Database, run: int) -> None:
    changed = "select record from touched_records union select key from extracted where added_in = ?"
    frame = _patched(db, _stored_frame(db), changed, (run,)).sort_values(["document", "value_start", "key"])
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    table = pyarrow.Table.from_pandas(frame, preserve_index=False).combine_chunks()
    table = table.replace_schema_metadata(table.schema.metadata | {b"maker": _MAKER})
    file = pyarrow.BufferOutputStream()
    with pyarrow.ipc.new_file(file, table.schema, options=pyarrow.ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write_table(table)
    db.execute("delete from record_index")
    db.execute("delete from touched_records")
    db.execute("insert into record_index (columns) values (?)", (memoryview(file.getvalue()),))


def _caught_up(db: Database, loaded: _Loaded | None) -> _Loaded:
    (stamp,) = db.execute("select max(stamp) from record_index").fetchone()
    last_touch = db.execute("select number, stamp from touched_records order by number desc limit 1").fetchone()
    known = "select 1 from touched_records where number = ? and stamp = ?"
    if (
        not loaded
        or loaded.stamp != stamp
        or (loaded.last_touch and not db.execute(known, loaded.last_touch).fetchone())
    ):
        loaded = _Loaded(stamp, None, _stored_frame(db))
    if loaded.last_touch == last_touch:
        return loaded
    since = loaded.last_touch[0] if loaded.last_touch else 0
    changed = "select record from touched_records where number > ?"
    return _Loaded(stamp, last_touch, _patched(db, loaded.frame, changed, (since,)))


def _stored_frame(db: Database) -> pd.DataFrame:
    row = db.execute("select columns from record_index").fetchone()
    if not row:
        return _frame([])
    if (stored := pyarrow.ipc.open_file(row[0])).schema.metadata.get(b"maker") == _MAKER.encode():
        return stored.read_pandas()
    return _patched(db, _frame([]), "select key from published", ())


def _patched(db: Database, frame: pd.DataFrame, changed: str, parameters: tuple[int, ...]) -> pd.DataFrame:
    """With the rows whose keys the query `changed` gives read again."""
    keys = np.fromiter((key for (key,) in db.execute(changed, parameters)), np.int64)
    is_stale = np.isin(frame["key"], keys)
    # Slices cost nothing until they are joined, which halves the wait after a curator's decision.
    edges = [-1, *np.flatnonzero(is_stale)[: MOST_SLICES + 1], len(frame)]
    kept = [~is_stale] if len(edges) > MOST_SLICES else [slice(first + 1, last) for first, last in pairwise(edges)]
    cursor = db.execute(_READ.format(changed), parameters)
    fresh = [_frame(rows) for rows in iter(lambda: cursor.fetchmany(CHUNK), [])]
    columns = {name: _joined(frame[name], kept, [part[name] for part in fresh]) for name in frame}
    return pd.DataFrame(columns, copy=False)


def _joined(old: pd.Series, kept: Sequence[object], fresh: list[pd.Series]) -> pd.Series:
    if old.dtype != "category":
        return pd.concat([*(old.iloc[rows] for rows in kept), *fresh], ignore_index=True)
    names, codes = old.cat.categories.astype("str"), [old.array.codes[rows] for rows in kept]
    for part in fresh:
        theirs = part.cat.categories.astype("str")
        if not (is_known := names.get_indexer(theirs) >= 0).all():
            names = names.append(theirs[~is_known])
        codes.append(part.cat.set_categories(names).array.codes)
    return pd.Series(pd.Categorical.from_codes(np.concatenate(codes), names, validate=False))


def _frame(rows: Iterable[tuple[str, ...]]) -> pd.DataFrame:
    kinds = _STORED | _DERIVED
    return pd.DataFrame([(*row[:-3], *_derived(*row[-3:])) for row in rows], columns=list(kinds)).astype(kinds)


def _derived(written: str | None, standard: str | None, components: str) -> tuple[int, int, str, str, int]:
    material = material_code(standard or written)
    others, amounts = _others(components)
    return material, material_code(written), letters_of(written), others, material ^ amounts


@lru_cache(maxsize=2**12)
def _others(components: str) -> tuple[str, int]:
    parts = json.loads(components)
    if not parts:
        return "", 0
    names = dict.fromkeys(letters_of(name) for part in parts for name in (part["material"], part["normalized"]) if name)
    amounts = sorted((name_key(part["normalized"] or part["material"]), part["amount"] or "") for part in parts)
    return BETWEEN_NAMES.join(["", *names, ""]), _code(repr(amounts))


def _code(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
