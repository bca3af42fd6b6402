"""The last search for suspect labels, and the suspects that curators have dismissed."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from annotation.adjudication.decisions import touches
from annotation.documents import Span
from guidelines.ontology import Ontology
from training.suspects import Suspect
from workbench.store.database import now, transaction
from workbench.store.labels import stored_spans


@dataclass(frozen=True)
class StoredSuspect(Suspect):
    """`document` is the document's key."""

    key: int
    found_at: str


def replace_suspects(db: Database, suspects: Iterable[Suspect], document_keys: Sequence[int]) -> None:
    with transaction(db):
        db.execute("delete from suspects")
        db.conn.executemany(
            """insert into suspects (document, start, stop, labelled, suggested, score, evidence, found_at)
            values (?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                (
                    document_keys[one.document],
                    one.start,
                    one.end,
                    _written(one.labelled),
                    _written(one.suggested),
                    one.score,
                    one.evidence,
                    now(),
                )
                for one in suspects
            ),
        )


def undismissed_suspects(db: Database, ontology: Ontology) -> list[StoredSuspect]:
    """Best first. Labels are compared under their present names, so a dismissal outlasts a rename."""
    confirmed = defaultdict(list)
    for document, start, end, labelled in db.execute("select document, start, stop, labelled from dismissed_suspects"):
        confirmed[document, stored_spans(labelled, ontology)].append((start, end))
    rows = db.execute(
        "select document, start, stop, labelled, suggested, score, evidence, key, found_at from suspects order by key"
    )
    suspects = (
        StoredSuspect(document, start, end, stored_spans(labelled, ontology), stored_spans(suggested, ontology), *rest)
        for document, start, end, labelled, suggested, *rest in rows
    )
    return [one for one in suspects if not touches(confirmed[one.document, one.labelled], (one.start, one.end))]


def dismiss_suspect(db: Database, key: int, curator: str) -> None:
    db.execute(
        "insert into dismissed_suspects select document, start, stop, labelled, ?, ? from suspects where key = ?",
        (curator, now(), key),
    )


def _written(spans: Iterable[Span]) -> str:
    return json.dumps([[span.start, span.end, span.label] for span in spans])
