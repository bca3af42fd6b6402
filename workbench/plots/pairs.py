"""One property against another, for the same material in the same paper."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from guidelines.errors import UserError
from workbench.plots.drawing import COLOURS, Axis, Figure, markers, read_axis, thinned
from workbench.plots.fits import Fit, fit_line, fit_proportion
from workbench.plots.ranges import Ranges, pairs_with_ranges, range_trace
from workbench.plots.settings import PairSettings
from workbench.records.export import BATCH, Columns
from workbench.search.query import Query
from workbench.search.selecting import Search, among
from workbench.store.records import rows_by_key

PAIR_COLUMNS: Columns = {
    **dict.fromkeys(("document", "doi"), "TEXT"),
    "year": "INTEGER",
    **dict.fromkeys(("material", "material_normalized", "composition", "components"), "TEXT"),
    **{
        f"{side}{part}": "TEXT" if part else "REAL" for side in "xy" for part in ("", "_property", "_unit", "_sentence")
    },
}
_MIXER = 0x2545F4914F6CDD1D


@dataclass(frozen=True)
class Pairs:
    """`x` and `y` hold the two halves of each pair at the same place."""

    x: Axis
    y: Axis
    chosen: NDArray[np.intp]
    """The places of those in the region, or of all if there is none."""
    ambiguous: int
    """Samples with values of both properties left over, but not as many of one as of the other."""
    ranges: Ranges
    fit: Fit | None

    def rows(self, first: int = 0, last: int | None = None) -> Iterator[dict[str, Any]]:
        """Of the chosen: `PAIR_COLUMNS`, and the two whole rows as `x_record` and `y_record`."""
        wanted, keys = self.chosen[first:last], {"x": self.x.points["key"], "y": self.y.points["key"]}
        for start in range(0, len(wanted), BATCH):
            places = wanted[start : start + BATCH]
            x_half, y_half = (_halves(side, axis, places, keys[side]) for side, axis in (("x", self.x), ("y", self.y)))
            for x, y in zip(x_half, y_half, strict=True):
                yield y["y_record"] | {"document": y["y_record"]["id"]} | x | y


def _halves(side: str, axis: Axis, places: NDArray[np.intp], keys: NDArray[np.int64]) -> Iterator[dict[str, Any]]:
    records = rows_by_key(axis.points.search.workspace.db, keys[places].tolist())
    for record, value in zip(records, axis.values[places].tolist(), strict=True):
        unit = axis.points.unit and axis.points.unit.name
        parts = {"property": record["property"], "unit": unit, "sentence": record["sentence"], "record": record}
        yield {side: float(f"{value:.12g}")} | {f"{side}_{name}": part for name, part in parts.items()}


def find_pairs(search: Search, query: Query, settings: PairSettings) -> Pairs:
    other = replace(query, property=settings.against, unit=settings.against_unit, min=None, max=None, sort=None)
    x, y = read_axis(search, other, settings.against_scale), read_axis(search, query, settings.scale)
    if set(x.found.properties) & set(y.found.properties):
        raise UserError(f"Both axes show {y.name}. Choose another property for one of them.")
    # A range of y must not hide that a sample has several values, or the rest would be paired out of turn.
    every_y = read_axis(search, replace(query, min=None, max=None), "linear") if query.has_range() else y
    x_rows, y_rows, ambiguous = _matched(x, every_y)
    both = np.isin(x_rows, x.points.rows) & np.isin(y_rows, y.points.rows)
    ranges = pairs_with_ranges(x, y, x_rows[~both], y_rows[~both])
    x, y = _at(x, x_rows[both]), _at(y, y_rows[both])
    inside = np.ones(len(x.values), bool)
    for axis, low, high in ((x, settings.x_min, settings.x_max), (y, settings.y_min, settings.y_max)):
        inside &= (axis.values >= (-np.inf if low is None else low)) & (
            axis.values <= (np.inf if high is None else high)
        )
    fit = None
    if settings.fit != "none":
        fit = (fit_line if settings.fit == "line" else fit_proportion)(x.where(inside), y.where(inside))
    return Pairs(x, y, np.flatnonzero(inside), ambiguous, ranges, fit)


def _matched(x: Axis, y: Axis) -> tuple[NDArray[np.intp], NDArray[np.intp], int]:
    """Rows of the index. Values go together within a sentence if they can, and what is left within the sample."""
    left, right = _by_sample(x, y), _by_sample(y, x)
    close = _in_turn(left, right, "sentence")
    left, right = (
        side[~side["said"].isin(close[paired])].drop_duplicates("said")
        for side, paired in ((left, "said_x"), (right, "said_y"))
    )
    apart = _in_turn(left, right, "sample")
    pairs = pd.concat([close.drop_duplicates(["said_x", "said_y"]), apart]).sort_values("place_x")
    with_both = left["sample"][left["sample"].isin(right["sample"])].nunique()
    return pairs["row_x"].to_numpy(), pairs["row_y"].to_numpy(), with_both - apart["sample"].nunique()


def _in_turn(left: pd.DataFrame, right: pd.DataFrame, within: str) -> pd.DataFrame:
    """In the order of the text, wherever there are as many values on one side as on the other."""

    def numbered(side: pd.DataFrame) -> pd.DataFrame:
        groups = side.groupby(within, sort=False)
        return side.assign(turn=groups.cumcount(), values=groups["row"].transform("size"))

    return numbered(left).merge(numbered(right), on=[within, "values", "turn"])


def _by_sample(axis: Axis, other: Axis) -> pd.DataFrame:
    """Ranges, bounds and flagged values are kept here, since they take their turns too.

    `said` is equal where a sample's value is repeated.
    """
    found = axis.found
    found = found.where((found["material"] != 0) & np.isin(found["document"], other.found["document"], kind="table"))
    is_neat = among(found["composition"], ["neat"])
    sample = found["sample"] + (found["document"].astype(np.int64) * 2 + is_neat) * _MIXER
    number = np.where(np.isnan(found["value"]), found.rows, pd.util.hash_array(found["value"]).view(np.int64))
    codes = {"sample": sample, "sentence": sample + found["sentence_start"], "said": sample ^ number}
    return pd.DataFrame({"row": found.rows, "place": found.places(), **codes}).sort_values("place", kind="stable")


def _at(axis: Axis, rows: NDArray[np.intp]) -> Axis:
    return replace(
        axis, points=replace(axis.points, rows=rows), values=axis.values[axis.points.rows.searchsorted(rows)]
    )


def pair_figure(pairs: Pairs, settings: PairSettings, link: str) -> Figure:
    x, y = pairs.x, pairs.y
    places = thinned(len(x.values))
    data = []
    for colour, (name, is_neat) in zip(COLOURS, (("neat", True), ("blend or composite", False)), strict=False):
        theirs = places[among(y.points["composition"], ["neat"])[places] == is_neat]
        across, up = x.values[theirs].tolist(), y.values[theirs].tolist()
        remarks = [f"{y.say(second)} at {x.say(first)}" for first, second in zip(across, up, strict=True)]
        if remarks:
            data.append(markers(y.points, theirs, remarks, link, colour) | {"name": name, "x": across, "y": up})
    if pairs.ranges.total:
        data.append(range_trace(pairs.ranges, x, y, link))
        # The axes must reach, and be marked for, the ranges too.
        halves = ((x, pairs.ranges.x), (y, pairs.ranges.y))
        x, y = (replace(axis, values=np.concatenate([axis.values, *half.ends()])) for axis, half in halves)
    if pairs.fit:
        line = {"x": pairs.fit.x, "y": pairs.fit.y, "line": {"color": "#212529", "dash": "dash", "width": 1.5}}
        data.append({"type": "scatter", "mode": "lines", "name": "fit", "hoverinfo": "skip", **line})
    layout: dict[str, Any] = {"xaxis": x.layout(), "yaxis": y.layout(), "dragmode": "select", "height": 500}
    if settings.has_region():
        edges = _edges("x", x, settings.x_min, settings.x_max) | _edges("y", y, settings.y_min, settings.y_max)
        look = {"fillcolor": "rgba(240, 228, 66, 0.25)", "line": {"width": 1, "dash": "dot"}, "layer": "below"}
        layout["shapes"] = [{"type": "rect", **look, **edges}]
    return {"data": data, "layout": layout | {"showlegend": True}}


def _edges(side: str, axis: Axis, low: float | None, high: float | None) -> dict[str, float]:
    """Kept near the points, since Plotly widens its axes to show a whole shape."""
    least, most = float(axis.values.min()), float(axis.values.max())
    return {
        f"{side}0": least if low is None else min(max(low, least), most),
        f"{side}1": most if high is None else max(min(high, most), least),
    }
