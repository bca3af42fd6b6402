"""Counts and values by year of publication."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.plots.drawing import COLOURS, MOST_POINTS, Axis, Figure, markers, read_axis, thinned
from workbench.plots.settings import YearSettings
from workbench.plots.text import plot_text
from workbench.search.query import Query
from workbench.search.selecting import Search, Selection
from workbench.search.summaries import distinct_in_groups
from workbench.search.words import has_words


@dataclass(frozen=True)
class Series:
    name: str
    words: str | None
    years: list[dict[str, Any]]
    """Each with `year`, `records` and `papers`, and `median` and `highest` if it has points."""


@dataclass(frozen=True)
class Years:
    series: list[Series]
    undated: int
    unsorted: int
    """Records with a year that are in no series."""
    axis: Axis | None
    counts: Figure
    values: Figure | None
    is_sampled: bool


def by_year(search: Search, query: Query, settings: YearSettings, link: str, year_links: dict[str, str]) -> Years:
    """A click on a series' count follows its address in `year_links`, with the first and last year added."""
    axis = read_axis(search, query, settings.scale) if query.property else None
    found = axis.found if axis else search.select(query)
    dated = found.where(~np.isnan(found["year"]))
    dated_axis = axis and axis.where(~np.isnan(axis.points["year"]))
    chosen: dict[str, str | None] = {**settings.series()} or {"": None}
    series, counts, values, is_sampled = [], [], [], False
    is_sorted = np.zeros(len(dated), bool)
    for colour, (name, words) in zip(COLOURS, chosen.items(), strict=False):
        fits = has_words(search.workspace.db, words, dated["document"]) if words else np.ones(len(dated), bool)
        theirs, is_sorted = dated.where(fits), is_sorted | fits
        table = _counts(theirs)
        counts += _count_traces(name, table, colour, year_links[name])
        if dated_axis and len((own := dated_axis.where(np.isin(dated_axis.points.rows, theirs.rows))).values):
            typical = pd.Series(own.values).groupby(own.points["year"].astype(int)).agg(median="median", highest="max")
            table = table.join(typical, on="year")
            values += _value_traces(name, own, typical, colour, link, MOST_POINTS // len(chosen))
            is_sampled |= len(own.values) > MOST_POINTS // len(chosen)
        years = [{key: cell for key, cell in row.items() if not pd.isna(cell)} for row in table.to_dict("records")]
        series.append(Series(name, words, years))
    spanned, heights = ([row[name] for one in series for row in one.years] for name in ("year", "records"))
    layout = {"xaxis": {"title": {"text": "year"}, "tickformat": "d", **_whole_ticks(spanned)}, "showlegend": True}
    return Years(
        series,
        len(found) - len(dated),
        int(np.count_nonzero(~is_sorted)),
        axis,
        {"data": counts, "layout": layout | {"yaxis": {"title": {"text": "number"}, **_whole_ticks([0, *heights])}}},
        {"data": values, "layout": layout | {"yaxis": axis.layout()}} if axis and values else None,
        is_sampled,
    )


def _whole_ticks(numbers: list[int]) -> dict[str, int]:
    """Over a short span Plotly would mark halves."""
    return {"dtick": 1} if numbers and max(numbers) - min(numbers) < 10 else {}


def _counts(found: Selection) -> pd.DataFrame:
    years = found["year"].astype(np.intp)
    records = np.bincount(years)
    papers = distinct_in_groups(years, found["document"], len(records))
    return pd.DataFrame({"year": range(len(records)), "records": records, "papers": papers})[records > 0]


def _count_traces(name: str, table: pd.DataFrame, colour: str, link: str) -> list[dict[str, Any]]:
    return [
        {
            "type": "bar",
            "name": plot_text(f"{name} {what}".strip()),
            "x": table["year"].tolist(),
            "y": table[what].tolist(),
            "marker": {"color": colour},
            "opacity": opacity,
            "meta": {"link": link},
            "customdata": [f"year_from={year}&year_to={year}" for year in table["year"]],
            "hovertemplate": f"%{{y:,}} {what} in %{{x}}<extra></extra>",
        }
        for what, opacity in (("records", 1), ("papers", 0.45))
    ]


def _value_traces(name: str, axis: Axis, typical: pd.DataFrame, colour: str, link: str, most: int) -> list[Any]:
    places = thinned(len(axis.values), most)
    values, years = axis.values[places].tolist(), axis.points["year"][places].astype(int)
    remarks = [f"{axis.say(value)} in {year}" for value, year in zip(values, years, strict=True)]
    across = (years + np.random.default_rng(0).uniform(-0.25, 0.25, len(places))).round(2).tolist()
    points = markers(axis.points, places, remarks, link, colour)
    lines = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": plot_text(f"{name} {what}".strip()),
            "x": typical.index.tolist(),
            "y": typical[what].tolist(),
            "line": {"color": colour, "dash": dash, "width": width},
            "hoverinfo": "skip",
        }
        for what, dash, width in (("median", "solid", 3), ("highest", "dot", 1.5))
    ]
    return [points | {"name": plot_text(name or "values"), "x": across, "y": values}, *lines]
