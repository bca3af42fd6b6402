"""The side that each labelled document is on: training, validation or test."""

from collections.abc import Mapping

from sqlite_utils import Database

from guidelines.errors import UserError


def set_split(db: Database, document_key: int, split: str) -> None:
    """Put a document on a side. It may be moved until a model has relied on where it is."""
    conflict = db.execute(
        "select id, split from splits join documents on key = document where document = ? and fixed and split != ?",
        (document_key, split),
    ).fetchone()
    if conflict:
        id, side = conflict
        raise UserError(
            f"Document {id} cannot move to {split}: a model has relied on its being in {side}, and moving it would "
            "make scores untrue. Import it without --split, or start a new workspace for a new split."
        )
    db.execute(
        "insert into splits (document, split) values (?, ?) on conflict do update set split = excluded.split",
        (document_key, split),
    )


def stored_splits(db: Database) -> dict[int, str]:
    return dict(db.execute("select document, split from splits").fetchall())


def fix_splits(db: Database, splits: Mapping[int, str]) -> None:
    """Record for good the sides that a model relies on. One that a user chose while it was training stands."""
    db.conn.executemany(
        "insert into splits values (?, ?, 1) on conflict do update set fixed = 1 where split = excluded.split",
        splits.items(),
    )
