"""Registered models, what they relied on and found, and which one is current."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from annotation.documents import Span
from training.cards import Card
from workbench.store.database import now


@dataclass(frozen=True)
class ModelInfo:
    name: str
    card: Card
    created_at: str

    @property
    def encoder(self) -> str:
        return self.card.encoder

    @property
    def f1(self) -> float | None:
        """On the validation documents of the day it was registered."""
        return self.card.validation.f1 if self.card.validation else None


@dataclass(frozen=True)
class Promotion:
    key: int
    model: str
    previous: int | None
    reason: str
    created_at: str


def next_model_name(db: Database) -> str:
    return f"model-{db.execute('select coalesce(max(key), 0) + 1 from models').fetchone()[0]}"


def add_model(db: Database, name: str, card: Card, documents: Iterable[tuple[int, str, Sequence[int]]]) -> ModelInfo:
    """`documents` are each a document's key, its side and the keys of its annotations."""
    model = ModelInfo(name, card, now())
    db.execute(
        "insert into models (name, card, created_at) values (?, ?, ?)", (name, card.model_dump_json(), model.created_at)
    )
    db.conn.executemany(
        "insert into model_documents values (?, ?, ?, ?)",
        ((name, key, side, json.dumps(annotations)) for key, side, annotations in documents),
    )
    return model


def all_models(db: Database) -> list[ModelInfo]:
    """Newest first."""
    return [_model(row) for row in db.query("select * from models order by key desc")]


def find_model(db: Database, name: str) -> ModelInfo | None:
    return next(map(_model, db.query("select * from models where name = ?", (name,))), None)


def _model(row: dict[str, Any]) -> ModelInfo:
    return ModelInfo(row["name"], Card.model_validate_json(row["card"]), row["created_at"])


def save_predictions(db: Database, model: str, predictions: Mapping[int, Sequence[Span]]) -> None:
    db.conn.executemany(
        "insert or replace into model_predictions values (?, ?, ?)",
        (
            (model, key, json.dumps([[span.start, span.end, span.label, span.score] for span in spans]))
            for key, spans in predictions.items()
        ),
    )


def stored_predictions(db: Database, model: str) -> dict[int, list[Span]]:
    rows = db.execute("select document, spans from model_predictions where model = ?", (model,))
    return {key: [Span(*span) for span in json.loads(spans)] for key, spans in rows}


def promotions(db: Database) -> list[Promotion]:
    """Newest first."""
    return [Promotion(**row) for row in db.query("select * from promotions order by key desc")]


def add_promotion(db: Database, model: str, reason: str) -> None:
    db.execute(
        "insert into promotions (model, previous, reason, created_at) select ?, max(key), ?, ? from promotions",
        (model, reason, now()),
    )


def repeat_promotion(db: Database, key: int, reason: str) -> None:
    """Go back to an earlier promotion, from which the next rollback goes further back."""
    db.execute(
        """insert into promotions (model, previous, reason, created_at)
        select model, previous, ?, ? from promotions where key = ?""",
        (reason, now(), key),
    )
