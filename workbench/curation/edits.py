"""A record's parts as a curator types them, read into the cells of its row."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from itertools import product
from typing import Any, get_args

from annotation.documents import Span
from annotation.quantities import Quantity, find_quantities
from extraction.conditions import find_conditions
from extraction.materials import Material, MaterialResolver
from extraction.records import Composition
from extraction.sentence import Sentence
from extraction.units import Conversion, conversion, named_unit, written_units
from extraction.usual_units import is_difference
from extraction.values import read_numbers
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from guidelines.properties import Property
from workbench.search.names import tables_of
from workbench.search.units import converts, readable_unit
from workbench.store.corrections import Row

LONGEST_ENTRY = 1000
COMPOSITIONS = get_args(Composition)
VALUE_EXAMPLES = "105, 105 ± 2, 3 to 5, above 300 or 1.2e-4"


@dataclass(frozen=True)
class Typed:
    """A record as the form shows it."""

    material: str
    standard_name: str
    property: str
    value: str
    unit: str
    composition: str
    components: str
    conditions: str


EDITABLE = tuple(field.name for field in fields(Typed))
Edit = Mapping[str, str | None]
"""New text for some of the `EDITABLE` parts. What is None stays as it is."""


def as_typed(record: dict[str, Any]) -> Typed:
    """Of a decoded record."""
    numbers = " to ".join(f"{record[end]:.12g}" for end in ("value", "low", "high") if record[end] is not None)
    error = record["uncertainty"] and f"± {record['uncertainty']:.12g}"
    components = (" ".join(filter(None, (part["amount"], part["material"]))) for part in record["components"])
    return Typed(
        material=record["material"] or "",
        standard_name=record["material_normalized"] or "",
        property=record["property"],
        value=" ".join(filter(None, (record["qualifier"], numbers, error))) if numbers else "",
        unit=record["unit"] or "",
        composition=record["composition"],
        components="; ".join(components),
        conditions="; ".join(condition["text"] for condition in record["conditions"]),
    )


def differences(before: Typed, after: Edit) -> dict[str, tuple[str, str]]:
    old = {name: " ".join(text.split()) for name, text in asdict(before).items()}
    new = {name: " ".join(text.split()) for name, text in after.items() if text is not None}
    return {name: (old[name], text) for name, text in new.items() if text != old[name]}


class Editor:
    """For one decoded record, whose abstract is `text`."""

    def __init__(self, guidelines: Guidelines, record: dict[str, Any], text: str) -> None:
        self._guidelines, self._record, self._text = guidelines, record, text

    def cells(self, edit: Edit) -> Row:
        """The cells that the edit sets. The value's place and wording stay, as its evidence."""
        present = as_typed(self._record)
        typed = {name: new for name, (_, new) in differences(present, edit).items()}
        if not typed:
            raise UserError("Nothing was changed. If the record is right as it is, confirm it.")
        if any(len(text) > LONGEST_ENTRY for text in typed.values()):
            raise UserError(f"Each part of a record may have {LONGEST_ENTRY:,} characters at most. Shorten it.")
        cells: Row = {}
        if "material" in typed:
            cells |= self._material(typed["material"])
        if "standard_name" in typed:
            known = self._resolved(typed["standard_name"])
            cells["material_normalized"] = (known and known.normalized) or typed["standard_name"] or None
            cells["polymer_class"] = known and known.polymer_class
        if typed.keys() & {"property", "value", "unit"}:
            cells |= self._measurement(*((asdict(present) | typed)[name] for name in ("property", "value", "unit")))
        if "components" in typed:
            cells |= self._components(typed["components"])
        if "composition" in typed:
            if typed["composition"] not in COMPOSITIONS:
                raise UserError(f"The composition must be one of {', '.join(COMPOSITIONS)}.")
            cells["composition"] = typed["composition"]
        if (now := self._record | cells)["composition"] == "neat" and now["components"]:
            raise UserError("A neat material has no other components. Clear them, or choose blend or composite.")
        if "conditions" in typed:
            known_conditions = {condition["text"]: condition for condition in self._record["conditions"]}
            cells["conditions"] = [known_conditions.get(one) or _condition(one) for one in _items(typed["conditions"])]
        return {
            name: json.dumps(cell, ensure_ascii=False) if isinstance(cell, list) else cell
            for name, cell in cells.items()
        }

    @cached_property
    def _resolver(self) -> MaterialResolver:
        return MaterialResolver(self._guidelines)

    def _resolved(self, name: str) -> Material | None:
        ontology = self._guidelines.ontology
        label = ontology.label_for(Role.POLYMER) or ontology.label_for(Role.MATERIAL)
        return next(iter(self._resolver.resolve(name, [Span(0, len(name), label)])), None) if name and label else None

    def _material(self, name: str) -> Row:
        known = self._resolved(name)
        start, end = self._nearest(name) or (None, None)
        return {
            "material": name or None,
            "material_normalized": known and known.normalized,
            "polymer_class": known and known.polymer_class,
            "monomers": [],
            "material_start": start,
            "material_end": end,
        }

    def _nearest(self, words: str) -> tuple[int, int] | None:
        """Where the abstract has these words, if it does: before the value by preference."""
        start = self._text.rfind(words, 0, self._record["value_start"])
        if start < self._record["sentence_start"] and (after := self._text.find(words, start + 1)) >= 0:
            start = after if start < 0 or after < self._record["sentence_end"] else start
        return (start, start + len(words)) if words and start >= 0 else None

    def _measurement(self, property: str, value: str, unit: str) -> Row:
        if not property:
            raise UserError("A record needs a property. If this value is none, reject the record.")
        found = find_quantities(value)
        if len(found) != 1 or found[0].fault or not _is_all_of(value, found[0]):
            raise UserError(f"“{value}” cannot be read as one value. Write it like {VALUE_EXAMPLES}.")
        measures, unit = found[0].measures, found[0].unit or unit
        if not all(math.isfinite(measure.number) for measure in measures):
            raise UserError(f"{value} is too large a number.")
        if measures[0].unit not in ("", measures[-1].unit) or measures[0].uncertainty_unit:
            raise UserError(f"“{value}” has more than one unit. Write all its numbers in the same.")
        row, step = self._standard(property, unit)
        name, error = row.name, measures[0].uncertainty and step.difference(measures[0].uncertainty)
        ends = [step.value(measure.number) for measure in measures]
        cells: Row = {
            "property": name,
            "value": ends[0] if len(ends) == 1 else None,
            "low": min(ends) if len(ends) > 1 else None,
            "high": max(ends) if len(ends) > 1 else None,
            "uncertainty": error if len(ends) == 1 else None,
            "qualifier": found[0].qualifier,
            "unit": step.unit,
            "as_reported": None,
            "flag": None,
        }
        if not row.low <= min(ends) <= max(ends) <= row.high:
            cells["flag"] = f"implausible: outside {row.low:g} to {row.high:g} {row.unit}".rstrip()
        if name != self._record["property"]:
            start, end = self._nearest(property) or (self._record["value_start"],) * 2
            cells |= {"property_text": property, "property_start": start, "property_end": end}
        return cells

    def _standard(self, property: str, unit: str) -> tuple[Property, Conversion]:
        """The property's row in the table, or a bare one, and the way from the typed unit to the row's."""
        # Pint works out any arithmetic in a unit, so it is handed only the record's own.
        own = named_unit(unit) if unit == self._record["unit"] else None
        sources = [*filter(None, [own]), *written_units(unit.replace("**", "^").replace("*", " "))]
        rows = tables_of(self._guidelines).properties_named(property)
        if not rows:
            return Property(property), Conversion(sources[0].name if sources else unit)
        for source, row in product(sources, rows):
            if (target := named_unit(row.unit)) and converts(row.unit, source):
                return row, conversion(source, target, of_differences=is_difference(row.name))
        kept = " or ".join(f"in {readable_unit(row.unit)}" if row.unit else "as a pure number" for row in rows)
        given = f"“{unit}”" if unit else "a number without a unit"
        raise UserError(f"{property} is kept {kept}, and {given} does not convert to that. Change the unit.")

    def _components(self, typed: str) -> Row:
        known = dict(zip(_items(as_typed(self._record).components), self._record["components"], strict=False))
        components = [known.get(item) or self._component(item) for item in _items(typed)]
        roles = {component["role"] for component in components}
        composition = "composite" if Role.MATERIAL in roles else "blend" if roles else "neat"
        return {"components": components, "composition": composition}

    def _component(self, item: str) -> dict[str, Any]:
        amount = next((one for one in find_quantities(item) if one.start == 0 and one.unit), None)
        cut = amount.end if amount and item[amount.end : amount.end + 1] == " " else 0
        name = item[cut:].strip()
        known = self._resolved(name)
        is_polymer = known and known.role is Role.POLYMER and (known.normalized or "poly" in name.lower())
        role = Role.POLYMER if is_polymer else Role.MATERIAL
        return {"material": name, "normalized": known and known.normalized, "role": role, "amount": item[:cut] or None}


def _is_all_of(typed: str, quantity: Quantity) -> bool:
    is_led_in = quantity.qualifier or typed[: quantity.start] in ("", "(", "from ", "between ")
    return bool(is_led_in) and not typed[quantity.end :].strip(" )")


def _condition(typed: str) -> dict[str, Any]:
    text = f"at {typed}"
    sentence = Sentence(text, 0, len(text), [*read_numbers(text, 0, len(text), (), (), ())])
    found = find_conditions(text, sentence, ())
    unread = {"name": "other", "value": None, "low": None, "high": None, "unit": None}
    return (found[0].fields if len(found) == 1 else unread) | {"text": typed}


def _items(typed: str) -> list[str]:
    return [item.strip() for item in typed.split(";") if item.strip()]
