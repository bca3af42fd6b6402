"""The doubtful records that are still waiting for a curator."""

from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from workbench.search.units import readable_unit
from workbench.search.wording import figure
from workbench.store.records import records_by_key

_RIVAL = """select key from published where document = other_document and value_start = other_start
    and +value = against and +property = doubts.property and +material_normalized = record.material_normalized
    and composition = 'neat'"""
_OPEN = f"""from doubts cross join published as record on record.document = doubts.document
        and record.value_start = doubts.value_start and +record.material = doubts.material
    where record.review is null and :property in ('', doubts.property)
        and (other_document is null or exists ({_RIVAL}))"""


@dataclass(frozen=True)
class Doubt:
    record: dict[str, Any]
    papers: int
    against: float
    """In the record's unit: the median of the papers, or the other paper's value."""
    other: dict[str, Any] | None
    """The record that it contradicts; None for an outlier."""

    @property
    def kind(self) -> str:
        return "contradiction" if self.other else "outlier"

    @property
    def reason(self) -> str:
        amount = f"{figure(self.against, 4)} {readable_unit(self.record['unit'])}".strip()
        if self.other:
            return f"Another paper, {self.other['doi'] or self.other['id']}, reports {amount}."
        return f"The median of {self.papers:,} papers is {amount}."


def open_doubts(db: Database, most: int, offset: int = 0, property: str = "") -> list[Doubt]:
    """The worst first. Never a record that was decided on, nor one whose rival has been rejected or mended."""
    rows = db.execute(
        f"select record.key, ({_RIVAL}), papers, against {_OPEN} order by rank limit :most offset :offset",
        {"property": property, "most": most, "offset": offset},
    ).fetchall()
    found = {record["key"]: record for record in records_by_key(db, [key for row in rows for key in row[:2] if key])}
    return [
        Doubt(found[key], papers, against, found.get(rival)) for key, rival, papers, against in rows if key in found
    ]


def open_by_property(db: Database) -> dict[str, int]:
    rows = db.execute(f"select doubts.property, count(*) {_OPEN} group by 1 order by 2 desc, 1", {"property": ""})
    return dict(rows.fetchall())
