"""The doubtful records that are still waiting for a curator."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from sqlite_utils import Database

from workbench.curation.wording import in_words
from workbench.search.units import readable_unit
from workbench.search.wording import figure
from workbench.store.records import records_by_key

_RIVAL = """select key from published where document = other_document and value_start = other_start
    and +value = against and +property = doubts.property and +material_normalized = record.material_normalized
    and composition = 'neat'"""
_DOUBTED = f"""from doubts cross join published as record on record.document = doubts.document
        and record.value_start = doubts.value_start and +record.material = doubts.material
    where record.review is null and :property in ('', doubts.property)
        and (other_document is null or exists ({_RIVAL}))"""
# Not the records that shared the value all along, which the curator saw and left.
_REREAD = """select record.key, record.property, max(seen) as seen
    from standing_corrections as rejection cross join published as record on record.document = rejection.document
        and record.value_start < rejection.value_end and rejection.value_start < record.value_end
    where action = 'rejected' and record.review is null and :property in ('', +record.property)
        and not exists (select 1 from json_each(materials, '$.others') as other
            where json_extract(other.value, '$.material') is record.material)
    group by record.key"""
_OPEN = f"""with reread as materialized ({_REREAD})
    select key, property, null as rival, null as papers, null as against, seen, 0 as rank from reread
    union all select record.key, doubts.property, ({_RIVAL}), papers, against, null, rank {_DOUBTED}
        and record.key not in (select key from reread)"""


@dataclass(frozen=True)
class Doubt:
    record: dict[str, Any]
    kind: Literal["outlier", "contradiction", "reread"]
    reason: str
    other: dict[str, Any] | None = None
    """The record that it contradicts."""


def open_doubts(db: Database, most: int, offset: int = 0, property: str = "") -> list[Doubt]:
    """New readings of rejected values, then the worst first.

    Never a record that was decided on, nor one whose rival has been rejected or mended.
    """
    rows = db.execute(
        f"select key, rival, papers, against, seen from ({_OPEN}) order by rank, key limit :most offset :offset",
        {"property": property, "most": most, "offset": offset},
    ).fetchall()
    found = {record["key"]: record for record in records_by_key(db, [key for row in rows for key in row[:2] if key])}
    return [_doubt(found[key], found.get(rival), *grounds) for key, rival, *grounds in rows if key in found]


def open_by_property(db: Database) -> dict[str, int]:
    rows = db.execute(f"select property, count(*) from ({_OPEN}) group by 1 order by 2 desc, 1", {"property": ""})
    return dict(rows.fetchall())


def _doubt(record: dict[str, Any], other: dict[str, Any] | None, papers: int, against: float, seen: str) -> Doubt:
    if seen:
        return Doubt(record, "reread", f"A curator rejected an earlier reading of it, {in_words(json.loads(seen))}.")
    amount = f"{figure(against, 4)} {readable_unit(record['unit'])}".strip()
    if other:
        return Doubt(record, "contradiction", f"Another paper, {other['doi'] or other['id']}, reports {amount}.", other)
    return Doubt(record, "outlier", f"The median of {papers:,} papers is {amount}.")
