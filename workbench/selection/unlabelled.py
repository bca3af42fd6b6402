"""The abstracts that a round may take, read in random order."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

Keys = NDArray[np.int64]
READ_AT_ONCE = 256

_TAKEN = """select coalesce(variant_of, key) as paper from documents where key in (
    select document from current_annotations
    union select document from assignments where state != 'withdrawn'
    union select document from splits
)"""


class Abstract(NamedTuple):
    key: int
    title: str | None
    text: str


def free_keys(db: Database) -> Keys:
    """Never a paper that was labelled, handed out or put on a side, in any variant."""
    # Asking the view `corpus` would read every text, while this reads only indexes.
    rows = db.execute(
        f"""select key from documents
        where key not in (select key from documents where variant_of is not null) and key not in ({_TAKEN})"""
    )
    return np.sort(np.fromiter((key for (key,) in rows), np.int64))


def taken_texts(db: Database) -> Iterator[str]:
    rows = db.execute(
        f"""with taken as ({_TAKEN})
        select text from documents where key in taken union all select text from documents where variant_of in taken"""
    )
    return (text for (text,) in rows)


def shuffled(db: Database, keys: Keys, random: np.random.Generator, together: int = 1) -> Iterator[list[Abstract]]:
    """In batches. Reading neighbours `together` spares a disk most of its seeks, but is no fair draw."""
    order = keys[np.argsort(random.permutation(len(keys))[np.arange(len(keys)) // together], kind="stable")]
    for start in range(0, len(order), READ_AT_ONCE):
        rows = db.execute(
            """select documents.key, title, text from json_each(?) as wanted
            cross join documents on documents.key = wanted.value""",
            (json.dumps(random.permutation(order[start : start + READ_AT_ONCE]).tolist()),),
        )
        yield [Abstract._make(row) for row in rows]
