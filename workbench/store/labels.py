"""People's annotations, which are only ever added to, and the labels settled from them."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal

from sqlite_utils import Database

from annotation.documents import Annotation, Document, LabelledDocument, Span
from annotation.settling import settle
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from workbench.store.database import now
from workbench.store.relabelling import relabelled_since

Served = Literal["prefilled", "blind", "check"]


@dataclass(frozen=True)
class Origin:
    source: str
    guideline_version: str
    round: int | None = None
    edited_by: str | None = None
    served: Served | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredAnnotation(Annotation):
    key: int
    """Later work has higher keys. A version that stands again after a withdrawal has the key that it first had."""
    origin: Origin
    relabels: bool
    """Made in a round that sent the document back."""


@dataclass(frozen=True)
class AnnotatedDocument:
    key: int
    document: Document
    annotations: tuple[StoredAnnotation, ...]

    @property
    def final(self) -> StoredAnnotation | None:
        return next((version for version in self.annotations if version.annotator is None), None)

    @property
    def edits_since_final(self) -> list[StoredAnnotation]:
        """Work from Label Studio that came after the final labels, and so reopens the document."""
        final = self.final
        return [version for version in self.annotations if final and version.origin.round and version.key > final.key]

    @property
    def settled(self) -> LabelledDocument:
        if (final := self.final) and (edits := self.edits_since_final):
            # Until a curator looks again, the old decision is one vote beside the new work.
            return settle(self.document, [replace(final, annotator=""), *edits])
        if self.final:
            return settle(self.document, self.annotations)
        since = relabelled_since(
            (version.origin.round, version.key) for version in self.annotations if version.relabels
        )
        return settle(self.document, [version for version in self.annotations if version.key >= since])


def save_annotation(db: Database, document: int, annotation: Annotation, origin: Origin) -> bool:
    """Make this the annotator's current version. False if it is that already."""
    work = _columns(annotation)
    current = db.execute(
        "select spans, disputed, unsure, note from current_annotations where document = ? and annotator is ?",
        (document, annotation.annotator),
    ).fetchone()
    if current == (work["spans"], work["disputed"], work["unsure"], work["note"]):
        return False
    append_annotation(db, document, annotation, origin)
    return True


def append_annotation(db: Database, document: int, annotation: Annotation, origin: Origin) -> None:
    _append(db, {"document": document, **vars(origin), **_columns(annotation)})


def withdraw_annotation(db: Database, document: int, annotator: str | None, origin: Origin) -> None:
    """Take back the version that came from `origin.source`. The latest from any other source stands again."""
    latest_by_source = list(
        db.query(
            """select * from annotations where key in (
                select max(key) from annotations where document = ? and annotator is ? group by source
            ) and spans is not null and (served is not 'check' or source = ?)
            order by coalesce(restores, key) desc""",
            (document, annotator, origin.source),
        )
    )
    if all(row["source"] != origin.source for row in latest_by_source):
        return
    _append(db, {"document": document, "annotator": annotator, **vars(origin), "spans": None})
    if standing := next((row for row in latest_by_source if row["source"] != origin.source), None):
        first = (standing["restores"] or standing["key"]) if annotator else None
        _append(db, {**standing, "key": None, "restores": first})


def annotated_documents(
    db: Database, ontology: Ontology, keys: Collection[int] | None = None
) -> Iterator[AnnotatedDocument]:
    """Documents with their current annotations, in import order, with labels under their present names."""
    if keys is None:
        return read_annotated(db, ontology, "current_annotations", [])
    chosen = "(select * from current_annotations where document in (select value from json_each(?)))"
    return read_annotated(db, ontology, chosen, [json.dumps(list(keys))])


def round_documents(db: Database, ontology: Ontology, round: int, checks: bool = False) -> Iterator[AnnotatedDocument]:
    """The work of one round, even where it has since been relabelled; with `checks`, its known-answer tests."""
    of_round = """(select * from annotations where spans is not null and key in (
        select max(key) from annotations where round = ? and (served is 'check') = ? group by document, annotator
    ))"""
    return read_annotated(db, ontology, of_round, [round, checks])


def settled_documents(db: Database, ontology: Ontology) -> dict[int, LabelledDocument]:
    """The labels that training and extraction use, by document key."""
    return {found.key: found.settled for found in annotated_documents(db, ontology)}


def labels_stamp(db: Database) -> int:
    """Changes whenever anybody's labels do, so it tells when a cached report is out of date."""
    return int(db.execute("select coalesce(max(key), 0) from annotations").fetchone()[0])


def _columns(annotation: Annotation) -> dict[str, object]:
    return {
        "annotator": annotation.annotator,
        "spans": json.dumps([[span.start, span.end, span.label] for span in sorted(set(annotation.spans))]),
        "disputed": json.dumps(annotation.disputed),
        "unsure": annotation.unsure,
        "note": annotation.note,
        "seconds": annotation.seconds,
    }


def _append(db: Database, row: dict[str, object]) -> None:
    row = {**row, "created_at": now()}
    db.execute(f"insert into annotations ({', '.join(row)}) values ({', '.join(f':{name}' for name in row)})", row)


def read_annotated(
    db: Database, ontology: Ontology, table: str, parameters: list[object]
) -> Iterator[AnnotatedDocument]:
    rows = db.query(
        f"""select found.*, id, text, round in (select number from rounds where purpose = 'relabel') as relabels
        from {table} as found join documents on documents.key = document
        order by document, annotator""",
        parameters,
    )
    for (key, id, text), versions in groupby(rows, key=lambda row: (row["document"], row["id"], row["text"])):
        yield AnnotatedDocument(key, Document(id, text), tuple(_annotation(row, ontology) for row in versions))


def _annotation(row: dict[str, Any], ontology: Ontology) -> StoredAnnotation:
    return StoredAnnotation(
        row["annotator"],
        stored_spans(row["spans"], ontology),
        bool(row["unsure"]),
        row["note"],
        row["seconds"],
        tuple((start, end) for start, end in json.loads(row["disputed"])),
        key=row["restores"] or row["key"],
        relabels=bool(row["relabels"]),
        origin=Origin(row["source"], row["guideline_version"], row["round"], row["edited_by"], row["served"]),
    )


def dump_spans(spans: Iterable[Span]) -> str:
    """With their scores, for suggestions and predictions."""
    return json.dumps([[span.start, span.end, span.label, float(span.score)] for span in spans], separators=(",", ":"))


def stored_spans(stored: str, ontology: Ontology) -> tuple[Span, ...]:
    spans = []
    for start, end, written, *score in json.loads(stored):
        label = written if written in ontology.roles else ontology.resolve(written)
        if label is None:
            raise UserError(
                f"Stored annotations use the label {written}, which the ontology no longer has. "
                "Put it back in guidelines/ontology.toml, or list it among the aliases of the label that replaces it."
            )
        spans.append(Span(start, end, label, *score))
    return tuple(spans)
