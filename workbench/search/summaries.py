"""Counts and typical values of a selection, by property and by material."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.search.query import Query
from workbench.search.selecting import Search, Selection, among
from workbench.search.units import choose_unit
from workbench.store.record_index import letters_of
from workbench.store.records import records_by_key

COMPOSITIONS = ("neat", "blend", "composite")
PROPERTY_COUNTS = ("records", *COMPOSITIONS, "materials", "neat_materials", "papers")
_ITEM_BITS = 42


@dataclass(frozen=True)
class Spread:
    points: int
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float

    @classmethod
    def of(cls, values: NDArray[np.float64]) -> "Spread | None":
        return cls(len(values), *np.quantile(values, (0, 0.25, 0.5, 0.75, 1)).tolist()) if len(values) else None


def distinct_in_groups(groups: NDArray[Any], items: NDArray[Any], size: int) -> NDArray[np.intp]:
    """For each group's number below `size`, how many different items it has."""
    both = np.sort(groups.astype(np.int64) << _ITEM_BITS | items.astype(np.int64) & (1 << _ITEM_BITS) - 1)
    return np.bincount(both[np.diff(both, prepend=-1) != 0] >> _ITEM_BITS, minlength=size)


def count_papers(found: Selection) -> int:
    return int(np.count_nonzero(np.bincount(found["document"])))


def commonest(column: pd.Categorical, most: int | None = None) -> list[tuple[str, int]]:
    counts = np.bincount(column.codes + 1, minlength=len(column.categories) + 1)[1:]
    codes = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:most]
    return list(zip(column.categories[codes], counts[codes].tolist(), strict=True))


def records_per_property(found: Selection) -> pd.DataFrame:
    """`property` and `PROPERTY_COUNTS`, the most reported first."""
    names, codes, materials = found["property"].categories, found["property"].codes, found["material"]
    kinds = {name: among(found["composition"], [name]) for name in COMPOSITIONS}
    named = materials != 0
    table = pd.DataFrame(
        {"property": names, "records": np.bincount(codes, minlength=len(names))}
        | {name: np.bincount(codes[mask], minlength=len(names)) for name, mask in kinds.items()}
        | {
            name: distinct_in_groups(codes[mask], materials[mask], len(names))
            for name, mask in (("materials", named), ("neat_materials", named & kinds["neat"]))
        }
        | {"papers": distinct_in_groups(codes, found["document"], len(names))}
    )
    return table[table["records"] > 0].sort_values(["records", "property"], ascending=[False, True])


def commonest_materials(found: Selection, first: int, last: int) -> list[tuple[str, Selection]]:
    """Each with its name and its records."""
    materials = found["material"]
    codes, counts = np.unique(materials[materials != 0], return_counts=True)
    codes = codes[np.argsort(-counts, kind="stable")[first:last]]
    found = found.where(pd.Series(materials).isin(codes).to_numpy())
    materials = found["material"]
    groups = [found.where(materials == code) for code in codes]
    keys = [int(found.search.column("key")[group.rows[0]]) for group in groups]
    names = (row["material_normalized"] or row["material"] for row in records_by_key(found.search.workspace.db, keys))
    return list(zip(names, groups, strict=True))


def similar_materials(search: Search, typed: str, most: int) -> list[tuple[str, Selection]]:
    """Other materials whose names contain the one asked for."""
    letters = letters_of(typed)
    if len(letters) < 2:
        return []
    has_letters = search.frame["letters"].str.contains(letters, regex=False).to_numpy(copy=True)
    has_letters[search.select(Query(material=typed)).rows] = False
    return commonest_materials(Selection(search, Query(), np.flatnonzero(has_letters)), 0, most)


def property_spreads(found: Selection, most: int) -> list[tuple[str, Selection, Spread | None]]:
    """Each property with its records, and the spread of its values in neat samples."""
    rows = []
    for name, _ in commonest(found["property"], most):
        theirs = found.where(among(found["property"], [name]))
        listed = found.search.tables.properties.get(name)
        units = [listed.unit] if listed else [unit for unit, _ in commonest(theirs["unit"], 1)]
        theirs = replace(theirs, properties=(name,), unit=choose_unit(name, None, units))
        rows.append((name, theirs, neat_spread(theirs)))
    return rows


def neat_spread(found: Selection) -> Spread | None:
    return Spread.of(found.where(among(found["composition"], ["neat"])).points().numbers())
