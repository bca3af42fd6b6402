"""Bringing each property that the table lacks to the unit that a corpus reports most often for it."""

import re
from collections import Counter
from collections.abc import Mapping

from annotation.quantities.vocabulary import SHARES
from extraction.properties import name_key
from extraction.units import Conversion, Dimension, conversion, named_unit
from guidelines.loader import Guidelines
from guidelines.properties import load_properties

_DIFFERENCE = re.compile(
    r"^[Δ∆δ]|\b(?:delta|differences?|gaps?|widths?|breadth|windows?|spans?|hysteresis|(?:super|under)cooling"
    r"|superheat|intervals?|rise|drop|resolution|precision|accuracy|changes?|shifts?)\b",
    re.IGNORECASE,
)


def usual_conversions(
    guidelines: Guidelines, counts: Mapping[tuple[str, str | None], int]
) -> dict[tuple[str, str], Conversion]:
    """The conversion for each (property, unit) that needs one, given how many records have each as extracted.

    Apply `Conversion.value` to a record's value, low and high, and `Conversion.difference` to its uncertainty.
    Units of different dimensions under one name are left apart, as are bare numbers and shares such as wt%.
    A property of the table, which a record can come to have through a synonym, goes to the table's unit.
    """
    listed = {entry.name: entry.unit for entry in load_properties(guidelines)}
    members = {}
    totals: dict[tuple[str, Dimension], Counter[str]] = {}
    for (name, unit_name), count in counts.items():
        if unit_name and unit_name not in SHARES and (unit := named_unit(unit_name)):
            family = totals.setdefault((name_key(name), unit.dimension), Counter())
            family[unit_name] += count
            members[name, unit_name] = unit, family
    found = {}
    for (name, unit_name), (unit, family) in members.items():
        _, usual = min((-count, spelling) for spelling, count in family.items())
        usual = listed.get(name, usual)
        if name in listed and (not unit.dimension or usual in SHARES):
            continue
        if (target := named_unit(usual)) and target.name != unit_name and target.dimension == unit.dimension:
            found[name, unit_name] = conversion(unit, target, of_differences=is_difference(name))
    return found


def is_difference(name: str) -> bool:
    """Whether a temperature by this name is a difference, so that 10 K is 10 °C."""
    return bool(_DIFFERENCE.search(name))
