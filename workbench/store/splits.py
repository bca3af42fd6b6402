"""The side that each labelled document is on: training, validation or test."""

from collections.abc import Mapping

from sqlite_utils import Database

from guidelines.errors import UserError

TRAIN, DEV, TEST = "train", "dev", "test"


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
    """Record the sides that a model relies on, for good."""
    for document_key, split in splits.items():
        set_split(db, document_key, split)
        db.execute("update splits set fixed = 1 where document = ?", (document_key,))
