"""Pairs in which a value is a range or a bound. They are drawn and listed, but take no part in any figure."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.plots.drawing import Axis, markers, thinned
from workbench.search.selecting import Mask, Selection
from workbench.search.wording import value_in_words
from workbench.store.records import rows_by_key

MOST_RANGES = 50
GREY = "#6c757d"


@dataclass(frozen=True)
class Ranges:
    total: int
    x: Selection
    y: Selection
    """The two halves of those that are shown."""
    records: list[tuple[dict[str, Any], dict[str, Any]]]
    """Their rows: x's, then y's."""


def pairs_with_ranges(x: Axis, y: Axis, x_rows: NDArray[np.intp], y_rows: NDArray[np.intp]) -> Ranges:
    """The rows are of pairs that are no points. Flagged and unread values stay out here too."""
    across, up = replace(x.found, rows=x_rows), replace(y.found, rows=y_rows)
    places = np.flatnonzero(_can_be_drawn(across, x) & _can_be_drawn(up, y) & np.isin(y_rows, y.found.rows))
    shown = places[thinned(len(places), MOST_RANGES)]
    across, up = replace(across, rows=x_rows[shown]), replace(up, rows=y_rows[shown])
    halves = (rows_by_key(half.search.workspace.db, half["key"].tolist()) for half in (across, up))
    return Ranges(len(places), across, up, list(zip(*halves, strict=True)))


def range_trace(ranges: Ranges, x: Axis, y: Axis, link: str) -> dict[str, Any]:
    """A bar spans each range. Its hollow marker is only there to be clicked."""
    remarks = [f"{value_in_words(up)} at {value_in_words(across)}" for across, up in ranges.records]
    trace = markers(ranges.y, np.arange(len(remarks)), remarks, link, GREY)
    trace["name"] = "range or bound"
    trace["marker"] |= {"symbol": "diamond-open", "opacity": 1}
    for side, half, axis in (("x", ranges.x, x), ("y", ranges.y, y)):
        low, high = half.ends()
        middle = np.sqrt(low) * np.sqrt(high) if axis.is_log else low / 2 + high / 2
        bars = {"array": (high - middle).tolist(), "arrayminus": (middle - low).tolist()}
        trace |= {side: middle.tolist(), f"error_{side}": bars | {"color": GREY, "thickness": 1, "width": 0}}
    return trace


def _can_be_drawn(found: Selection, axis: Axis) -> Mask:
    fits: Mask = (found.ends()[0] > (0 if axis.is_log else -np.inf)) & (found.query.flagged | ~found["flagged"])
    return fits
