"""Curators' repeat units, and trained predictors."""

import json
from typing import Any

from sqlite_utils import Database

from guidelines.errors import UserError
from guidelines.spelling import name_key
from workbench.store.database import now


def add_repeat_unit(db: Database, polymer: str, smiles: str | None, curator: str) -> None:
    db.execute("insert into repeat_units values (null, ?, ?, ?, ?)", (polymer, smiles, curator, now()))


def given_repeat_units(db: Database) -> dict[str, dict[str, Any]]:
    """The entries that stand, by the key of the polymer's name, the newest first."""
    last = {name_key(row["polymer"]): row for row in db.query("select * from repeat_units order by key")}
    newest_first = sorted(last.items(), key=lambda entry: -entry[1]["key"])
    return {name: row for name, row in newest_first if row["smiles"] is not None}


def add_predictor(db: Database, card: dict[str, Any], points: list[dict[str, Any]], features: bytes) -> int:
    row = (now(), json.dumps(card), json.dumps(points), features)
    return int(db.execute("insert into predictors values (null, ?, ?, ?, ?)", row).lastrowid or 0)


def predictor_cards(db: Database) -> list[dict[str, Any]]:
    """The newest first."""
    rows = db.query("select number, created_at, card from predictors order by number desc")
    return [json.loads(row.pop("card")) | row for row in rows]


def predictor_card(db: Database, number: int | None) -> dict[str, Any]:
    """Without a number, the newest."""
    cards = predictor_cards(db)
    if not cards:
        raise UserError("No predictor has been trained yet. Train one with `workbench prediction train`.")
    if card := next((card for card in cards if number in (None, card["number"])), None):
        return card
    raise UserError(f"There is no predictor {number}. The newest is {cards[0]['number']}.")


def predictor_points(db: Database, number: int) -> list[dict[str, Any]]:
    return list(json.loads(db.execute("select points from predictors where number = ?", (number,)).fetchone()[0]))


def predictor_features(db: Database, number: int) -> bytes:
    return bytes(db.execute("select features from predictors where number = ?", (number,)).fetchone()[0])
