"""What the plots share: values on an axis, and points that lead to their evidence."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.plots.text import plot_text
from workbench.search.query import Query
from workbench.search.selecting import Numbers, Search, Selection
from workbench.search.units import readable_unit
from workbench.search.wording import figure
from workbench.store.records import point_labels

Figure = dict[str, Any]
MOST_POINTS = 2000
"""Drawn in one figure. Statistics always use every point."""
LOG_BEYOND = 100
"""The ratio of the 95th to the 5th percentile past which an axis is logarithmic."""
COLOURS = ("#0072b2", "#d55e00", "#009e73")
"""Of Okabe and Ito's palette, which colour-blind readers can tell apart."""


@dataclass(frozen=True)
class Axis:
    """The single values of one property."""

    name: str
    unit: str
    is_log: bool
    found: Selection
    """Whatever fits the query, be it a point or not."""
    points: Selection
    values: Numbers

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def left_out(self) -> int:
        return len(self.found) - len(self.points)

    def layout(self) -> dict[str, Any]:
        scale: dict[str, Any] = {"type": "log" if self.is_log else "linear"}
        if self.is_log:
            decades = np.ptp(np.log10(self.values)) if len(self.values) else 0
            scale |= {"dtick": 1} if 2 < decades < 14 else {"minorloglabels": "complete"}
        return {"title": {"text": plot_text(self.title)}, "zeroline": False, "exponentformat": "power", **scale}

    def where(self, mask: NDArray[np.bool_]) -> "Axis":
        return replace(self, points=self.points.where(mask), values=self.values[mask])

    def say(self, value: float) -> str:
        return f"{figure(value, 6)} {self.unit}".strip()


def read_axis(search: Search, query: Query, scale: str | None) -> Axis:
    found = search.select(query, with_values=True)
    points = found.points()
    values = points.numbers()
    listed = [name for name in found.properties if name in search.tables.properties]
    name = listed[0] if len(listed) == 1 else query.property or ""
    is_log = scale == "log" if scale else _spans_decades(values, found)
    axis = Axis(name, readable_unit(found.unit.name) if found.unit else "", is_log, found, points, values)
    return axis.where(values > 0) if is_log else axis


def _spans_decades(values: Numbers, found: Selection) -> bool:
    if not len(values) or (found.unit and found.unit.offset):  # A ratio of Celsius temperatures means nothing.
        return False
    low, high = np.quantile(values, (0.05, 0.95))
    return bool(low > 0 and high > LOG_BEYOND * low)


def thinned(size: int, most: int = MOST_POINTS) -> NDArray[np.intp]:
    """The places of the points to draw: all of them, or a random sample that is the same every time."""
    return np.arange(size) if size <= most else np.sort(np.random.default_rng(0).choice(size, most, replace=False))


def markers(points: Selection, places: NDArray[np.intp], remarks: list[str], link: str, colour: str) -> dict[str, Any]:
    """A trace that still lacks x and y. Each point's label ends in its remark, and a click on it follows `link`."""
    labels = point_labels(points.search.workspace.db, points["key"][places].tolist())
    return {
        "type": "scatter",
        "mode": "markers",
        "marker": {"color": colour, "opacity": 0.6, "size": 7 if len(places) < 500 else 5},
        "meta": {"link": link},
        "customdata": [f"{document}/{start}" for document, start, *_ in labels],
        "hoverinfo": "text",
        "hovertext": [
            "<br>".join(plot_text(line, 80) for line in (material or "No material named", remark, paper))
            for (_, _, material, paper), remark in zip(labels, remarks, strict=True)
        ],
    }
