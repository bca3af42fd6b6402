"""Curators' decisions, what a document looked like before them, and notes left with skips."""

from dataclasses import dataclass

from sqlite_utils import Database

from annotation.documents import Annotation, Document
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from workbench.store.database import now
from workbench.store.labels import AnnotatedDocument, Origin, StoredAnnotation, append_annotation, read_annotated

SOURCE_PREFIX = "adjudication "


@dataclass(frozen=True)
class Decision:
    key: int
    curator: str
    summary: str
    created_at: str
    document: int
    """The first that it touched."""
    standing: int
    """The documents whose final labels still come from it."""


@dataclass(frozen=True)
class Skip:
    assignment: int
    document: int
    id: str
    text: str
    annotator: str
    round: int
    note: str
    read: bool


def document_stamp(db: Database, document: int) -> int:
    """Changes whenever anybody's labels on the document do."""
    (stamp,) = db.execute(
        "select coalesce(max(key), 0) from annotations where document = ? and served is not 'check'", (document,)
    ).fetchone()
    return int(stamp)


def document_as_of(db: Database, ontology: Ontology, key: int, stamp: int) -> AnnotatedDocument:
    """With the annotations that were current at the stamp, if any."""
    then = """(select * from annotations where spans is not null and key in (
        select max(key) from annotations where document = ? and key <= ? and served is not 'check' group by annotator
    ))"""
    return next(read_annotated(db, ontology, then, [key, stamp]), None) or AnnotatedDocument(
        key, stored_document(db, key), ()
    )


def stored_document(db: Database, key: int) -> Document:
    row = db.execute("select id, text from documents where key = ?", (key,)).fetchone()
    if row is None:
        raise UserError(f"There is no document number {key} in this workspace.")
    return Document(*row)


def document_named(db: Database, name: str) -> int:
    """The key of the document with this id or DOI."""
    row = db.execute(
        "select key from documents where id = ?1 or doi = ?1 order by id != ?1, variant_of is not null", (name,)
    ).fetchone()
    if row is None:
        raise UserError(f"No document has the id or DOI “{name}”.")
    return int(row[0])


def is_adjudicated(version: StoredAnnotation) -> bool:
    return version.annotator is None and version.origin.edited_by is not None


def imported_final(db: Database, ontology: Ontology, document: int) -> StoredAnnotation | None:
    """The last final labels that came from a file, even if a curator has since changed them."""
    last = """(select * from annotations where document = ?
        and annotator is null and edited_by is null and spans is not null order by key desc limit 1)"""
    return next((found.final for found in read_annotated(db, ontology, last, [document])), None)


def start_decision(db: Database, curator: str, summary: str) -> int:
    (key,) = db.execute(
        "insert into decisions (curator, summary, created_at) values (?, ?, ?) returning key", (curator, summary, now())
    ).fetchone()
    return int(key)


def decision_origin(decision: int, curator: str, guideline_version: str) -> Origin:
    return Origin(f"{SOURCE_PREFIX}{decision}", guideline_version, edited_by=curator)


def add_to_decision(db: Database, decision: int, document: int, final: Annotation, origin: Origin) -> None:
    db.execute("insert into decided_documents values (?, ?, ?)", (decision, document, document_stamp(db, document)))
    append_annotation(db, document, final, origin)


def decided_documents(db: Database, decision: int) -> dict[int, int]:
    """Each document's stamp from before the decision."""
    return dict(db.execute("select document, stamp from decided_documents where decision = ?", (decision,)).fetchall())


def latest_decisions(db: Database, limit: int, offset: int = 0) -> list[Decision]:
    return _decisions(db, "order by key desc limit ? offset ?", [limit, offset])


def stored_decision(db: Database, key: int) -> Decision | None:
    return next(iter(_decisions(db, "where key = ?", [key])), None)


def _decisions(db: Database, choice: str, parameters: list[int]) -> list[Decision]:
    rows = db.query(
        f"""select latest.*, min(document) as document, sum(exists (
            select 1 from current_annotations as current
            where current.document = decided.document and annotator is null and source = ? || latest.key
        )) as standing
        from (select * from decisions {choice}) as latest
        join decided_documents as decided on decision = latest.key group by latest.key order by latest.key desc""",
        [SOURCE_PREFIX, *parameters],
    )
    return [Decision(**row) for row in rows]


def noted_skips(db: Database, document: int | None = None) -> list[Skip]:
    """Unread ones first."""
    rows = db.query(
        """select assignments.key as assignment, document, id, text, annotator, round, note,
            (assignments.key, note) in (select assignment, note from read_skips) as read
        from assignments join documents on documents.key = document
        where state = 'skipped' and note != '' and (:document is null or document = :document)
        order by read, assignments.key""",
        {"document": document},
    )
    return [Skip(**row) for row in rows]


def mark_skip_read(db: Database, assignment: int) -> None:
    db.execute("insert or ignore into read_skips select key, note from assignments where key = ?", (assignment,))
