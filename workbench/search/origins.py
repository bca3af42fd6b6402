"""Where a record's spans came from."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlite_utils import Database


@dataclass(frozen=True)
class Origin:
    is_model: bool
    round: int | None
    """The last round in which the abstract was labelled, or whose labels the model learnt from."""


class Origins:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._of_model = cache(self._model_origin)

    def of(self, record: dict[str, Any]) -> Origin:
        if origin := self._of_model(record["model"]):
            return origin
        if record["model"] != "labels":
            return Origin(False, None)
        last = "select max(round) from annotations where document = ? and served is not 'check'"
        return Origin(False, self._db.execute(last, (record["document"],)).fetchone()[0])

    def _model_origin(self, name: str) -> Origin | None:
        row = self._db.execute(
            """select (select round from annotations
                where round is not null and served is not 'check' and created_at <= models.created_at and exists (
                    select 1 from model_documents where model = models.name and document = annotations.document)
                order by key desc limit 1)
            from models where name = ?""",
            (name,),
        ).fetchone()
        return Origin(True, row[0]) if row else None
