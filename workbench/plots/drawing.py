"""What the plots share: values on an axis, and points that lead to their evidence."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.plots.scales import suits_log
from workbench.plots.text import plot_text
from workbench.search.query import Query
from workbench.search.selecting import Numbers, Search, Selection
from workbench.search.units import readable_unit
from workbench.search.wording import figure
from workbench.store.records import point_labels

Figure = dict[str, Any]
MOST_POINTS = 2000
"""Drawn in one figure. Statistics always use every point."""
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
        look = {"title": {"text": plot_text(self.title)}, "zeroline": False, "exponentformat": "power"}
        return look | ({"type": "log", **_log_ticks(self.values)} if self.is_log else {"type": "linear"})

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
    unit = found.unit.name if found.unit else ""
    is_log = scale == "log" if scale else suits_log(values, unit)
    axis = Axis(name, readable_unit(unit), is_log, found, points, values)
    return axis.where(values > 0) if is_log else axis


def _log_ticks(values: Numbers) -> dict[str, Any]:
    """Left to itself, Plotly marks 20 and 200 alike with a small 2."""
    low, high = np.log10([values.min(), values.max()]) if len(values) else (0, 0)
    if high - low > 3:
        return {"dtick": 1} if high - low < 14 else {}
    ticks = {"dtick": "D2", "minorloglabels": "complete"} if high - low > 0.7 else {"minorloglabels": "complete"}
    return ticks | ({"exponentformat": "none"} if low > -3 and high < 5 else {})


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
