"""Searching the records, and the pages of a material, a property and a piece of evidence."""

from typing import Any

from flask import Blueprint, Response, abort, g, render_template, request, url_for
from markupsafe import Markup

from annotation.documents import Span
from guidelines.errors import UserError
from guidelines.ontology import Role
from workbench.plots.distribution import distribution
from workbench.plots.settings import DistributionSettings
from workbench.records.export import STREAMS, export_records
from workbench.search import summaries
from workbench.search.origins import Origin, Origins
from workbench.search.query import Query
from workbench.search.selecting import Search, Selection, open_search
from workbench.search.units import readable_unit
from workbench.search.wording import figure, value_in_words
from workbench.site.context import current_workspace
from workbench.site.display import highlight
from workbench.site.downloads import stream_table
from workbench.site.paging import arguments_without, page_bounds, requested_page
from workbench.store.extractions import last_run
from workbench.store.records import records_of_document

OFFERED = 200
SIMILAR_NAMES = 8
ROWS_SUMMED_UP = 25
PARTS = {"material": (Role.POLYMER, Role.MATERIAL), "property": (Role.PROPERTY,), "value": (Role.VALUE,)}
LARGEST_KEY = 2**62

blueprint = Blueprint("records", __name__, url_prefix="/records")
blueprint.add_app_template_filter(readable_unit, "unit")
blueprint.add_app_template_filter(figure, "figure")
blueprint.add_app_template_filter(value_in_words, "value_in_words")
blueprint.add_app_template_global(STREAMS.keys, "table_formats")


@blueprint.get("/")
def index() -> tuple[str, int]:
    with open_search(current_workspace()) as search:
        try:
            found = search.select(Query.parse(arguments_without("page")))
        except UserError as error:
            return render_template("records/index.html", error=error, **form_context(search)), 400
        similar = summaries.similar_materials(search, found.query.material or "", SIMILAR_NAMES)
        return render_template("records/index.html", similar=similar, **_listing(found), **form_context(search)), 200


@blueprint.get("/records.<format>")
def download(format: str) -> Response:
    query = Query.parse(arguments_without("page"))
    return stream_table("records", format, lambda workspace: export_records(workspace, query, format))


@blueprint.get("/materials")
def materials() -> str:
    with open_search(current_workspace()) as search:
        first, last = page_bounds()
        rows = summaries.commonest_materials(search.select(Query()), first, last + 1)
        return render_template(
            "records/materials.html",
            rows=[(name, len(theirs), summaries.count_papers(theirs)) for name, theirs in rows[: last - first]],
            page=requested_page(),
            has_more=len(rows) > last - first,
        )


@blueprint.get("/material")
def material() -> str:
    with open_search(current_workspace()) as search:
        name = _requested_name()
        found = search.select(Query.parse({"material": name}))
        return render_template(
            "records/material.html",
            name=name,
            standard_names=search.standard_names(name),
            polymers=search.tables.polymers_named(name),
            properties=summaries.property_spreads(found, ROWS_SUMMED_UP),
            similar=summaries.similar_materials(search, name, SIMILAR_NAMES),
            **_listing(found),
        )


@blueprint.get("/property", endpoint="property")
def property_page() -> str:
    with open_search(current_workspace()) as search:
        name = _requested_name()
        query = Query.parse({"property": name})
        listed = search.listed_properties(name)
        if len(listed) > 1:
            return render_template("records/property_choice.html", name=name, listed=listed)
        plot = distribution(search, query, DistributionSettings(), evidence_link())
        found = plot.axis.found
        commonest = summaries.commonest_materials(found, 0, ROWS_SUMMED_UP)
        return render_template(
            "records/property.html",
            entry=listed[0] if listed else None,
            plot=plot,
            spread=summaries.Spread.of(plot.axis.values),
            materials=[(name, theirs, summaries.neat_spread(theirs)) for name, theirs in commonest],
            **_listing(found),
        )


@blueprint.get(f"/evidence/<int(max={LARGEST_KEY}):document>/<int(max={LARGEST_KEY}):start>")
def evidence(document: int, start: int) -> str:
    db = current_workspace().db
    paper = next(db.query("select * from documents where key = ?", [document]), None) or abort(404)
    records = records_of_document(db, document)
    chosen = [record for record in records if record["value_start"] == start]
    spans = {span for record in chosen for span in _spans(record)}
    return render_template(
        "records/evidence.html",
        paper=paper,
        abstract=highlight(paper["text"], spans),
        chosen=chosen,
        others=[record for record in records if record["value_start"] != start],
        run=last_run(db),
    )


def evidence_link() -> str:
    """To which a plot adds `document/start`."""
    return url_for("records.evidence", document=0, start=0).removesuffix("0/0")


def form_context(search: Search) -> dict[str, Any]:
    """What the filters offer, and what the address has put in them."""
    return {
        "run": last_run(search.workspace.db),
        "filters": {name: value for name in Query.names() if (value := request.args.get(name, "").strip())},
        "offered_properties": summaries.commonest(search.column("property"), OFFERED),
        "offered_classes": search.column("polymer_class").categories[:OFFERED].sort_values(),
    }


@blueprint.app_template_filter("marked_sentence")
def _marked_sentence(record: dict[str, Any]) -> Markup:
    """A material or property that is named in another sentence stands before it."""
    first, last = record["sentence_start"], record["sentence_end"]
    inside, outside = [], []
    for span, text in _spans(record).items():
        if first <= span.start < last:
            inside.append(Span(span.start - first, span.end - first, span.label))
        elif text:
            outside.append(highlight(text, [Span(0, len(text), span.label)]))
    return Markup(" … ").join([*outside, highlight(record["sentence"], inside)])


@blueprint.app_template_filter("origin")
def _origin(record: dict[str, Any]) -> Origin:
    origins: Origins = g.setdefault("origins", Origins(current_workspace().db))
    return origins.of(record)


def _spans(record: dict[str, Any]) -> dict[Span, str | None]:
    ontology = current_workspace().guidelines.ontology
    texts = {"material": record["material"], "property": record["property_text"], "value": record["value_text"]}
    return {
        Span(start, record[f"{part}_end"], next(filter(None, map(ontology.label_for, roles)), part)): texts[part]
        for part, roles in PARTS.items()
        if (start := record[f"{part}_start"]) is not None
    }


def _requested_name() -> str:
    return request.args.get("name", "").strip() or abort(404)


def _listing(found: Selection) -> dict[str, Any]:
    first, last = page_bounds()
    return {
        "found": found,
        "papers": summaries.count_papers(found),
        "records": found.records(first, last),
        "page": requested_page(),
        "has_more": last < len(found),
    }
