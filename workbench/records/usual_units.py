"""Bringing properties that the table lacks to the unit that this corpus reports most often."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from extraction.usual_units import usual_conversions
from guidelines.loader import Guidelines
from workbench.store.records import replace_row, rows_in_group, unit_groups
from workbench.workspace import Workspace

POINTS = ("value", "low", "high")
NUMBER_FIELDS = (*POINTS, "uncertainty", "unit")


def convert_to_usual_units(workspace: Workspace, run: int) -> None:
    for row in converted_rows(workspace.guidelines, unit_groups(workspace.db), partial(rows_in_group, workspace.db)):
        replace_row(workspace.db, run, row)


def converted_rows(
    guidelines: Guidelines,
    groups: Sequence[tuple[str, str, str, int]],
    rows_of: Callable[[str, str, str], Iterable[dict[str, Any]]],
) -> Iterator[dict[str, Any]]:
    """Always from the numbers as reported, so the result does not depend on what earlier runs chose."""
    counts: Counter[tuple[str, str | None]] = Counter()
    for property, reported_unit, _, records in groups:
        counts[property, reported_unit] += records
    conversions = usual_conversions(guidelines, counts)
    for property, reported_unit, unit, _ in groups:
        conversion = conversions.get((property, reported_unit))
        if unit == (conversion.unit if conversion else reported_unit):
            continue
        for row in rows_of(property, reported_unit, unit):
            row |= json.loads(row["as_reported"] or "{}") | {"as_reported": None}
            if conversion:
                row["as_reported"] = json.dumps({name: row[name] for name in NUMBER_FIELDS})
                row |= {name: conversion.value(row[name]) for name in POINTS if row[name] is not None}
                row["uncertainty"] = row["uncertainty"] and conversion.difference(row["uncertainty"])
                row["unit"] = conversion.unit
            yield row
