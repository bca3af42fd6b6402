"""From a query to the records that fit it."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from extraction.materials.resolver import MATERIAL_ROLES
from extraction.units import Unit
from extraction.usual_units import is_difference
from guidelines.errors import UserError
from guidelines.ontology import Role
from guidelines.properties import Property
from workbench.search.names import Tables, formula_names, ignores_case, spelled_alike, tables_of
from workbench.search.query import Query
from workbench.search.units import choose_unit, converted, converts
from workbench.search.words import has_words
from workbench.store.record_index import BETWEEN_NAMES, indexed_records, letters_of, material_code
from workbench.store.records import records_by_key
from workbench.synonyms.lookup import group_of
from workbench.workspace import Workspace

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
ROUNDING = 1e-9
"""A value this near to a bound, in proportion, is taken to be on it: converting units is not exact."""


@dataclass(frozen=True)
class Selection:
    """Some rows of the index, in no particular order."""

    search: "Search"
    query: Query
    rows: NDArray[np.intp]
    properties: tuple[str, ...] = ()
    """What the query's property stands for."""
    unit: Unit | None = None
    """Set if values were asked for, and the property has any."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> Any:
        values = self.search.column(column)
        return values if len(self.rows) == len(values) else values[self.rows]

    def where(self, mask: Mask) -> "Selection":
        return replace(self, rows=self.rows[mask])

    def numbers(self, column: str = "value") -> Numbers:
        """In `unit`, and NaN where there is none or it does not convert."""
        if self.unit is None:
            return np.full(len(self), np.nan)
        return converted(self[column], self["unit"], self.unit, all(map(is_difference, self.properties)))

    def ends(self) -> tuple[Numbers, Numbers]:
        """Of a range, or a single value twice."""
        values = self.numbers()
        return np.fmin(values, self.numbers("low")), np.fmax(values, self.numbers("high"))

    def is_point(self) -> Mask:
        """Whether a record is one trusted number, and neither a range nor a bound."""
        is_bound = among(self["qualifier"], ("above", "below"))
        found: Mask = ~np.isnan(self["value"]) & ~is_bound & (self.query.flagged | ~self["flagged"])
        return found

    def points(self) -> "Selection":
        """What plots and statistics may use."""
        return self.where(self.is_point() & ~np.isnan(self.numbers()))

    def ordered_keys(self, first: int = 0, last: int | None = None) -> list[int]:
        last = len(self) if last is None else min(last, len(self))
        if first >= last:
            return []
        if (rank := self._rank()) is None:
            order = np.argsort(self.places(), kind="stable")
        else:
            rank = np.where(np.isnan(rank), np.inf, rank)
            leading = np.flatnonzero(rank <= np.partition(rank, last - 1)[last - 1])
            order = leading[np.argsort(self.places()[leading], kind="stable")]
            order = order[np.argsort(rank[order], kind="stable")]
        keys: list[int] = self.search.column("key")[self.rows[order[first:last]]].tolist()
        return keys

    def records(self, first: int, last: int) -> list[dict[str, Any]]:
        return records_by_key(self.search.workspace.db, self.ordered_keys(first, last))

    def places(self) -> NDArray[np.int64]:
        """Numbers that rise through the corpus, and through each abstract."""
        found: NDArray[np.int64] = self["document"].astype(np.int64) << 32 | self["value_start"]
        return found

    def _rank(self) -> Numbers | None:
        match self.query.sort:
            case "highest" | "lowest":
                sign, end = (-1, "high") if self.query.sort == "highest" else (1, "low")
                rank = sign * np.fmin(self.numbers(), self.numbers(end))
                return rank if self.query.flagged else np.where(self["flagged"], np.nan, rank)
            case "newest" | "oldest":
                return np.asarray(self["year"] * (-1 if self.query.sort == "newest" else 1))
            case "confidence":
                return np.asarray(-self["confidence"])
        return None


class Search:
    """The records as they are at one moment."""

    def __init__(self, workspace: Workspace, frame: pd.DataFrame) -> None:
        self.workspace = workspace
        self.frame = frame
        self._has_words = cache(partial(has_words, workspace.db, documents=self.column("document")))

    @cached_property
    def tables(self) -> Tables:
        return tables_of(self.workspace.guidelines)

    def column(self, name: str) -> Any:
        column = self.frame[name]
        return column.array if column.dtype == "category" else column.to_numpy()

    def select(self, query: Query, with_values: bool = False) -> Selection:
        fits = np.ones(len(self.frame), bool)
        for mask in self._masks(query):
            fits &= mask
        if not query.property:
            return Selection(self, query, np.flatnonzero(fits))
        properties, unit = self._properties_named(query.property), None
        if with_values or query.reads_values():
            unit = choose_unit(query.property, query.unit, self._units(query, properties))
            listed = self.tables.properties
            properties = [name for name in properties if name not in listed or converts(listed[name].unit, unit)]
        rows = np.flatnonzero(fits & among(self.column("property"), properties))
        found = Selection(self, query, rows, tuple(properties), unit)
        return found.where(_in_range(found)) if query.has_range() else found

    def standard_names(self, material: str) -> list[str]:
        names = [polymer.name for polymer in self.tables.polymers_named(material)]
        names += formula_names(self.workspace.guidelines, material)
        groups = (group_of(self.workspace, name, MATERIAL_ROLES) for name in (material, *names))
        return list(dict.fromkeys([*(group.name for group in groups if group), *names]))

    def listed_properties(self, typed: str) -> list[Property]:
        return self.tables.properties_named(typed) or self.tables.properties_named(self._group_name(typed))

    def _masks(self, query: Query) -> Iterator[Mask]:
        if query.material:
            yield self._is_material(query.material)
        if query.component:
            names = {letters_of(name) for name in (query.component, *self.standard_names(query.component))}
            marked = (BETWEEN_NAMES + name + BETWEEN_NAMES for name in names)
            yield np.any([self.frame["others"].str.contains(name, regex=False) for name in marked], axis=0)
        if query.polymer_class:
            families = [one.name for one in self.tables.polymers_named(query.polymer_class) if one.family]
            wanted = {letters_of(name) for name in (query.polymer_class, *families)}
            classes = self.column("polymer_class")
            yield among(classes, [name for name in classes.categories if letters_of(name) in wanted])
        if query.composition:
            yield among(self.column("composition"), [query.composition])
        if query.year_from is not None:
            yield self.column("year") >= query.year_from
        if query.year_to is not None:
            yield self.column("year") <= query.year_to
        if query.confidence:
            yield self.column("confidence") >= query.confidence
        if query.review:
            yield self.column("review").isna() == (query.review == "unreviewed")
        if query.words:
            yield self._has_words(query.words)

    def _is_material(self, typed: str) -> Mask:
        """A synonym other than the one typed counts only where extraction took it for this material."""
        fits: Mask = self.column("written") == material_code(typed)
        for name in {typed, *self.standard_names(typed)}:
            fits |= self.column("material") == material_code(name)
        if ignores_case(typed):
            fits |= (self.frame["letters"] == letters_of(typed)).to_numpy()
        return fits

    def _properties_named(self, typed: str) -> list[str]:
        listed = self.listed_properties(typed)
        spellings = [typed] if listed else [typed, self._group_name(typed)]
        written = spelled_alike(self.column("property").categories.tolist(), spellings)
        return list(dict.fromkeys([*(row.name for row in listed), *written]))

    def _group_name(self, property: str) -> str:
        group = group_of(self.workspace, property, [Role.PROPERTY])
        return group.name if group else property

    def _units(self, query: Query, properties: list[str]) -> list[str]:
        """The standard units of these properties, and those in the records of any that the table lacks."""
        table = self.tables.properties
        listed = [table[name].unit for name in properties if name in table]
        unlisted = [name for name in properties if name not in table]
        if not unlisted or (listed and not query.unit):
            return listed
        counts = pd.Series(self.column("unit")[among(self.column("property"), unlisted)]).value_counts()
        return [*listed, *counts[counts > 0].index[: None if query.unit else 1]]


@contextmanager
def open_search(workspace: Workspace) -> Iterator[Search]:
    with indexed_records(workspace.db) as frame:
        yield Search(workspace, frame)


def warm_up(root: Path) -> None:
    """Loads the index, the tables and the units, which the first search would otherwise wait for."""
    with suppress(UserError), closing(Workspace(root)) as workspace, open_search(workspace) as search:
        search.select(Query(material="any", property="any"))


def among(column: pd.Categorical, names: Iterable[str]) -> Mask:
    wanted = np.append(column.categories.isin(list(names)), False)  # A null's code is -1.
    return np.asarray(wanted[column.codes])


def _in_range(found: Selection) -> Mask:
    """A range fits if it overlaps, and "above 5" only if everything above 5 does."""
    query, (low, high) = found.query, found.ends()
    fits: Mask = ~np.isnan(low)
    if query.min is not None:
        fits &= (high >= query.min - abs(query.min) * ROUNDING) & ~among(found["qualifier"], ["below"])
    if query.max is not None:
        fits &= (low <= query.max + abs(query.max) * ROUNDING) & ~among(found["qualifier"], ["above"])
    return fits & ~found["flagged"] if not query.flagged else fits
