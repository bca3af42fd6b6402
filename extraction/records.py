"""One value of one property of one material, with its evidence."""

from dataclasses import dataclass
from typing import Any, Literal

Composition = Literal["neat", "blend", "composite"]


@dataclass(slots=True, kw_only=True)
class Record:
    """Offsets count code points in the document's text. Those of a part that the text does not name are None."""

    material: str | None
    material_normalized: str | None
    polymer_class: str | None
    monomers: list[str]
    components: list[dict[str, Any]]
    """The other materials of the sample: `material`, `normalized`, `role` and `amount` (as written, or None)."""
    composition: Composition

    property: str
    property_text: str

    value: float | None
    low: float | None
    high: float | None
    uncertainty: float | None
    qualifier: str | None
    unit: str | None
    """Empty for a pure number, and None when the value was not read."""
    value_text: str
    flag: str | None
    """Why the value was not read, or why it is implausible."""

    conditions: list[dict[str, Any]]
    """`name`, `text` (as written), and `value`, `low`, `high` and `unit` as in a record."""
    confidence: float

    sentence: str
    sentence_start: int
    sentence_end: int
    material_start: int | None
    material_end: int | None
    property_start: int
    property_end: int
    value_start: int
    value_end: int
