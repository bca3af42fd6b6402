"""How a property's values are spread, in each class, material or kind of sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.plots.drawing import COLOURS, MOST_POINTS, Axis, Figure, markers, read_axis, thinned
from workbench.plots.settings import DistributionSettings
from workbench.plots.text import plot_text
from workbench.search.query import Query
from workbench.search.selecting import Mask, Search, among
from workbench.search.summaries import Spread, commonest, commonest_materials

MOST_GROUPS = 20
FILTERS = {"class": "polymer_class", "material": "material", "composition": "composition"}
ROW_PIXELS = 34


@dataclass(frozen=True)
class Group:
    name: str
    filter: dict[str, str] | None
    """What narrows a query to it; None for the rest."""
    spread: Spread


@dataclass(frozen=True)
class Distribution:
    axis: Axis
    by: str
    groups: list[Group]
    figure: Figure
    drawn: int


def distribution(search: Search, query: Query, settings: DistributionSettings, link: str) -> Distribution:
    axis = read_axis(search, query, settings.scale)
    by = settings.by or ("material" if axis.points["polymer_class"].isna().all() else "class")
    members = _members(axis, by)
    named = [
        (Group(name, {FILTERS[by]: name}, spread), mask)
        for name, mask in members
        if (spread := Spread.of(axis.values[mask]))
    ]
    named.sort(key=lambda pair: -pair[0].spread.median)
    rest = ~np.any([mask for _, mask in members] or [np.zeros(len(axis.values), bool)], axis=0)
    if spread := Spread.of(axis.values[rest]):
        named.append((Group("other or unknown", None, spread), rest))
    groups = [group for group, _ in named]
    share = MOST_POINTS if len(axis.values) <= MOST_POINTS else MOST_POINTS // len(groups)
    drawn = [np.flatnonzero(mask)[thinned(group.spread.points, share)] for group, mask in named]
    return Distribution(axis, by, groups, _figure(axis, groups, drawn, link) if groups else {}, sum(map(len, drawn)))


def _members(axis: Axis, by: str) -> list[tuple[str, Mask]]:
    if by == "material":
        materials = axis.points["material"]
        found = commonest_materials(axis.points, 0, MOST_GROUPS)
        return [(name, materials == theirs["material"][0]) for name, theirs in found]
    column = axis.points[FILTERS[by]]
    return [(name, among(column, [name])) for name, _ in commonest(column, MOST_GROUPS)]


def _figure(axis: Axis, groups: list[Group], drawn: list[Any], link: str) -> Figure:
    rows = list(range(len(groups)))
    parts = {"lowerfence": "lowest", "q1": "lower_quartile", "median": "median", "q3": "upper_quartile"}
    boxes = {
        "type": "box",
        "orientation": "h",
        "y": rows,
        **{
            part: [getattr(group.spread, name) for group in groups]
            for part, name in (parts | {"upperfence": "highest"}).items()
        },
        "line": {"color": "#495057", "width": 1},
        "fillcolor": "rgba(108, 117, 125, 0.15)",
        "width": 0.7,
        "hoverinfo": "skip",
    }
    places = np.concatenate(drawn)
    values = axis.values[places].tolist()
    heights = np.repeat(rows, list(map(len, drawn))) + np.random.default_rng(0).uniform(-0.25, 0.25, len(places))
    points = markers(axis.points, places, list(map(axis.say, values)), link, COLOURS[0])
    names = [f"{plot_text(group.name, 40)} ({group.spread.points:,})" for group in groups]
    return {
        "data": [boxes, points | {"x": values, "y": heights.round(2).tolist()}],
        "layout": {
            "xaxis": axis.layout(),
            "yaxis": {"tickvals": rows, "ticktext": names, "range": [len(rows) - 0.4, -0.6], "zeroline": False},
            "height": max(260, 100 + ROW_PIXELS * len(rows)),
            "showlegend": False,
        },
    }
