"""Whether a record says again what a curator rejected, or something else about the same place in the text."""

import json
from collections.abc import Callable, Collection
from math import isclose

from workbench.store.corrections import Row
from workbench.store.record_index import letters_of

Listed = Callable[[], Collection[str]]
"""The names in the property table, which few decisions need to read."""


def repeats(row: Row, rejected: Row, wrong_span: bool, listed: Listed) -> bool:
    """A span that moves changes nothing, unless it was reported as wrong or now names something else in the tables.

    Losing the material or gaining a flag makes no new claim either.
    """

    def same(part: str, names: tuple[str, str], both_known: bool) -> bool:
        is_named_alike = any(row[name] and letters_of(row[name]) == letters_of(rejected[name]) for name in names)
        return is_named_alike or (overlaps(row, rejected, part) and not wrong_span and not both_known)

    both_standard = None not in (row["material_normalized"], rejected["material_normalized"])
    if row["material"] is not None and not same("material", ("material", "material_normalized"), both_standard):
        return False
    if row["flag"]:
        return True
    if wrong_span and row["composition"] != rejected["composition"]:
        return False
    properties = {row["property"], rejected["property"]}
    both_listed = len(properties) == 1 or all(name in listed() for name in properties)
    return same("property", ("property_text", "property"), both_listed) and _same_value(row, rejected)


def overlaps(row: Row, other: Row, part: str) -> bool:
    start, end = f"{part}_start", f"{part}_end"
    is_placed = row["document"] == other["document"] and None not in (row[end], other[end])
    return bool(is_placed and row[start] < other[end] and other[start] < row[end])


def _same_value(row: Row, rejected: Row) -> bool:
    """Equal words count whatever they are converted to, since a property's unit may change."""
    if row["value_text"].replace(" ", "") == rejected["value_text"].replace(" ", ""):
        return True
    new, old = (one | json.loads(one["as_reported"] or "{}") for one in (row, rejected))
    return new["unit"] == old["unit"] and all(
        new[end] is old[end] if None in (new[end], old[end]) else isclose(new[end], old[end])
        for end in ("value", "low", "high")
    )
