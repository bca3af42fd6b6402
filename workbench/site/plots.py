"""The plots, and the table of records per property."""

from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, render_template, request, send_file, url_for

from guidelines.errors import UserError
from workbench.plots.distribution import distribution
from workbench.plots.drawing import MOST_POINTS
from workbench.plots.pairs import PAIR_COLUMNS, find_pairs, pair_figure
from workbench.plots.presets import load_presets, parse_plot
from workbench.plots.settings import DistributionSettings, PairSettings, YearSettings
from workbench.plots.years import by_year
from workbench.records.export import STREAMS, Stream
from workbench.search.query import Query
from workbench.search.selecting import Search, open_search
from workbench.search.summaries import PROPERTY_COUNTS, records_per_property
from workbench.site.context import current_workspace
from workbench.site.downloads import stream_table
from workbench.site.paging import arguments_without, page_bounds, requested_page
from workbench.site.records import evidence_link, form_context
from workbench.store.extractions import last_run
from workbench.workspace import Workspace

blueprint = Blueprint("plots", __name__, url_prefix="/plots")


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    return render_template("plots/index.html", presets=load_presets(workspace.guidelines), run=last_run(workspace.db))


@blueprint.get("/plotly.js")
def library() -> Response:
    return send_file(Path(str(files("plotly")), "package_data", "plotly.min.js"))


@blueprint.get("/<any(distribution, pair, years, properties):kind>")
def show(kind: str) -> tuple[str, int]:
    workspace = current_workspace()
    title = request.args.get("preset")
    preset = next((one for one in load_presets(workspace.guidelines) if one.title == title), None) if title else None
    with open_search(workspace) as search:
        try:
            drawn, status = DRAWERS[kind](search, *parse_plot(kind, _arguments())), 200
        except UserError as error:
            drawn, status = {"error": error}, 400
        shared = {"kind": kind, "preset": preset, "page": requested_page(), "most_points": MOST_POINTS}
        return render_template(f"plots/{kind}.html", **shared, **drawn, **form_context(search)), status


@blueprint.get("/pairs.<format>")
def download_pairs(format: str) -> Response:
    query, settings = parse_plot("pair", _arguments())
    if not (query.property and isinstance(settings, PairSettings) and settings.against):
        raise UserError("Name both properties: `property` and `against`.")

    def write(workspace: Workspace) -> Stream:
        with open_search(workspace) as search:
            rows = find_pairs(search, query, settings).rows()
            yield from STREAMS[format](PAIR_COLUMNS, ({name: row[name] for name in PAIR_COLUMNS} for row in rows))

    return stream_table("pairs", format, write)


@blueprint.get("/properties.<format>")
def download_properties(format: str) -> Response:
    query = Query.parse(_arguments())

    def write(workspace: Workspace) -> Stream:
        with open_search(workspace) as search:
            rows = records_per_property(search.select(query)).to_dict("records")
        return STREAMS[format]({"property": "TEXT"} | dict.fromkeys(PROPERTY_COUNTS, "INTEGER"), rows)

    return stream_table("properties", format, write)


def _arguments() -> dict[str, str]:
    return arguments_without("page", "preset")


def _distribution(search: Search, query: Query, settings: DistributionSettings) -> dict[str, Any]:
    return {"plot": distribution(search, query, settings, evidence_link())} if query.property else {}


def _pair(search: Search, query: Query, settings: PairSettings) -> dict[str, Any]:
    if not (query.property and settings.against):
        return {}
    pairs = find_pairs(search, query, settings)
    first, last = page_bounds()
    return {
        "pairs": pairs,
        "drawing": pair_figure(pairs, settings, evidence_link()) if len(pairs.x.values) + pairs.ranges.total else None,
        "has_region": settings.has_region(),
        "rows": list(pairs.rows(first, last)),
        "has_more": last < len(pairs.chosen),
        "arguments": _arguments(),
    }


def _years(search: Search, query: Query, settings: YearSettings) -> dict[str, Any]:
    links = {}
    for name, words in (settings.series() or {"": ""}).items():
        own = replace(query, year_from=None, year_to=None, words=f"{query.words or ''} {words}".strip() or None)
        links[name] = url_for("records.index", **own.given()) + ("&" if own.given() else "?")
    return {"plot": by_year(search, query, settings, evidence_link(), links), "links": links}


def _properties(search: Search, query: Query, _settings: object) -> dict[str, Any]:
    table = records_per_property(search.select(query))
    first, last = page_bounds()
    return {"rows": table.iloc[first:last].to_dict("records"), "total": len(table), "has_more": last < len(table)}


DRAWERS: dict[str, Callable[..., dict[str, Any]]] = {
    "distribution": _distribution,
    "pair": _pair,
    "years": _years,
    "properties": _properties,
}
