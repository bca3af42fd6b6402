"""People's annotations, which are only ever added to, and the labels settled from them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from sqlite_utils import Database

from annotation.documents import Annotation, Document, LabelledDocument, Span
from annotation.settling import settle
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from workbench.store.database import now


@dataclass(frozen=True)
class Origin:
    source: str
    guideline_version: str
    round: int | None = None
    edited_by: str | None = None


@dataclass(frozen=True)
class AnnotatedDocument:
    key: int
    document: Document
    annotations: tuple[Annotation, ...]


def save_annotation(db: Database, document: int, annotation: Annotation, origin: Origin) -> bool:
    """Make this the annotator's current version. False if it is that already."""
    spans = json.dumps([[span.start, span.end, span.label] for span in sorted(set(annotation.spans))])
    current = db.execute(
        "select spans, unsure, note from current_annotations where document = ? and annotator is ?",
        (document, annotation.annotator),
    ).fetchone()
    if current == (spans, annotation.unsure, annotation.note):
        return False
    work = {"spans": spans, "unsure": annotation.unsure, "note": annotation.note, "seconds": annotation.seconds}
    _append(db, document, annotation.annotator, origin, work)
    return True


def withdraw_annotation(db: Database, document: int, annotator: str, origin: Origin) -> None:
    _append(db, document, annotator, origin, {"spans": None})


def _append(db: Database, document: int, annotator: str | None, origin: Origin, work: dict[str, object]) -> None:
    row = {"document": document, "annotator": annotator, "created_at": now(), **vars(origin), **work}
    db.execute(f"insert into annotations ({', '.join(row)}) values ({', '.join(f':{name}' for name in row)})", row)


def annotated_documents(db: Database, ontology: Ontology, round: int | None = None) -> Iterator[AnnotatedDocument]:
    """Every document that has a current annotation, in import order, with labels under their present names."""
    rows = db.execute(
        """select documents.key, id, text, annotator, spans, unsure, note, seconds
        from current_annotations join documents on documents.key = document
        where :round is null or round = :round order by document, annotator""",
        {"round": round},
    )
    for (key, id, text), versions in groupby(rows, key=lambda row: row[:3]):
        annotations = tuple(
            Annotation(annotator, _spans(spans, ontology), bool(unsure), note, seconds)
            for *_, annotator, spans, unsure, note, seconds in versions
        )
        yield AnnotatedDocument(key, Document(id, text), annotations)


def settled_documents(db: Database, ontology: Ontology) -> dict[int, LabelledDocument]:
    """The labels that training and extraction use, by document key."""
    return {found.key: settle(found.document, found.annotations) for found in annotated_documents(db, ontology)}


def _spans(stored: str, ontology: Ontology) -> tuple[Span, ...]:
    spans = []
    for start, end, written in json.loads(stored):
        label = ontology.resolve(written)
        if label is None:
            raise UserError(
                f"Stored annotations use the label {written}, which the ontology no longer has. "
                "Put it back in guidelines/ontology.toml, or list it among the aliases of the label that replaces it."
            )
        spans.append(Span(start, end, label))
    return tuple(spans)
