"""Curators' decisions about records, which are only ever added to."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from sqlite_utils import Database

from workbench.store.database import now

Action = Literal["confirmed", "edited", "rejected"]
Row = dict[str, Any]
"""Of the table `extracted`, with its JSON cells as text."""

_MATERIAL = ("document", "material", "material_normalized", "material_start", "material_end")
_DESCRIBED = """select corrections.key, action, document, id, value_start, wrong_span, note, corrections.curator,
        corrections.created_at, seen, kept, undone.curator as undone_by, undone.created_at as undone_at,
        exists (select 1 from standing_corrections where key = corrections.key) as stands
    from corrections cross join documents on documents.key = document
        left join undone_corrections as undone on correction = corrections.key"""


@dataclass(frozen=True)
class Correction:
    key: int
    action: Action
    document: int
    id: str
    value_start: int
    wrong_span: bool
    note: str
    curator: str
    created_at: str
    seen: Row
    kept: Row | None
    undone_by: str | None
    undone_at: str | None
    stands: bool
    """Neither undone nor followed by another decision about the same record."""


def add_correction(
    db: Database, action: Action, seen: Row, kept: Row | None, curator: str, note: str, wrong_span: bool
) -> int:
    earlier = db.execute("select materials from corrections where key = ?", (seen["correction"],)).fetchone()
    materials = json.loads(earlier[0]) if earlier else {"own": [], "others": []}
    sharing = db.query(
        """select * from published where document = :document and key != :key
        and value_start < :value_end and :value_start < value_end""",
        seen,
    )
    for whose, rows in (("own", filter(None, (seen, kept))), ("others", sharing)):
        materials[whose] += [{name: row[name] for name in _MATERIAL} for row in rows]
    (key,) = db.execute(
        """insert into corrections
        with new as (select coalesce(max(key), 0) + 1 as key from corrections)
        select new.key, coalesce((select subject from corrections where key = :correction), new.key), :action,
            :document, :value_start, :value_end, :materials, :wrong_span, (select coalesce(max(number), 0) from rounds),
            (select coalesce(max(key), 0) from annotations), :note, :curator, :now, :seen, :kept
        from new returning key""",
        seen
        | {"action": action, "wrong_span": wrong_span, "note": note, "curator": curator, "now": now()}
        | {"seen": json.dumps(seen), "kept": kept and json.dumps(kept), "materials": json.dumps(materials)},
    ).fetchone()
    return int(key)


def mark_undone(db: Database, key: int, curator: str) -> None:
    db.execute("insert into undone_corrections values (?, ?, ?)", (key, curator, now()))


def find_correction(db: Database, key: int) -> Correction | None:
    return next(iter(_described(db, "corrections.key = ?", [key], 1)), None)


def latest_corrections(db: Database, most: int, offset: int = 0, document: int | None = None) -> list[Correction]:
    """The newest first. With a document, only those about its paper."""
    if document is None:
        return _described(db, "true", [], most, offset)
    return _described(
        db, "document in (select value from json_each(?))", [json.dumps(variants(db, document))], most, offset
    )


def last_standing_by(db: Database, curator: str) -> Correction | None:
    return next(iter(_described(db, "corrections.curator = ? and stands", [curator], 1)), None)


def seen_versions(db: Database, subject: int) -> list[Row]:
    """The record as it was before each decision about it."""
    rows = db.execute(
        "select seen from corrections where subject = ? and key not in (select correction from undone_corrections)",
        (subject,),
    )
    return [json.loads(seen) for (seen,) in rows]


def rejections_until(db: Database, moment: str, property: str | None) -> int:
    """How many stood at that moment, of one property or of all."""
    query = """select count(*) from corrections
        where action = 'rejected' and created_at <= ?1 and (?2 is null or json_extract(seen, '$.property') = ?2)
            and key not in (select correction from undone_corrections where created_at <= ?1)"""
    return int(db.execute(query, (moment, property)).fetchone()[0])


def standing_counts(db: Database) -> Counter[str]:
    return Counter(dict(db.execute("select action, count(*) from standing_corrections group by 1").fetchall()))


def variants(db: Database, document: int) -> list[int]:
    """Every wording of the document's paper, the one that stands for it first."""
    rows = db.execute(
        """with paper as (select coalesce(variant_of, key) as key from documents where key = ?)
        select key from paper union all select documents.key from paper join documents on variant_of = paper.key""",
        (document,),
    )
    return [key for (key,) in rows]


def document_text(db: Database, document: int) -> str:
    return str(db.execute("select text from documents where key = ?", (document,)).fetchone()[0])


def _described(db: Database, condition: str, parameters: list[object], most: int, offset: int = 0) -> list[Correction]:
    rows = db.query(
        f"{_DESCRIBED} where {condition} order by corrections.key desc limit ? offset ?", [*parameters, most, offset]
    )
    found = []
    for row in rows:
        row |= {name: row[name] and json.loads(row[name]) for name in ("seen", "kept")}
        row |= {name: bool(row[name]) for name in ("wrong_span", "stands")}
        found.append(Correction(**row))
    return found
