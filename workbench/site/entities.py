"""Searching abstracts by their entities."""

from flask import Blueprint, Response, jsonify, render_template, request, url_for

from annotation.documents import Span
from workbench.entities.names import Names
from workbench.entities.search import LONGEST_TERM, search_entities
from workbench.site.context import current_workspace
from workbench.site.paging import requested_page
from workbench.store.abstract_words import unmarked
from workbench.store.extractions import last_run
from workbench.store.labels import stored_spans

PAGE = 20
TOP, TOP_OF_ONE_LABEL = 8, 200
OFFERED = 10
SIDES = ("with", "without")

blueprint = Blueprint("entities", __name__, url_prefix="/entities")


@blueprint.get("/")
def index() -> str:
    workspace, page, label = current_workspace(), requested_page(), request.args.get("label")
    wanted, unwanted = map(request.args.getlist, SIDES)
    top = TOP_OF_ONE_LABEL if label else TOP
    found = search_entities(workspace, wanted, unwanted, top=top, limit=PAGE, offset=(page - 1) * PAGE)
    return render_template(
        "entities/index.html",
        found=found,
        alongside={name: theirs for name, theirs in found.alongside.items() if theirs and label in (None, name)},
        label=label,
        top=top,
        page=page,
        has_more=found.total > page * PAGE,
        run=last_run(workspace.db),
        ontology=workspace.guidelines.ontology,
        address=_address,
        spans_of=_spans,
    )


@blueprint.get("/suggestions")
def suggestions() -> Response:
    found = Names(current_workspace()).suggest(request.args.get("q", "")[:LONGEST_TERM], OFFERED)
    return jsonify([unmarked(one.term) for one in found])


def _address(side: str = "with", add: str = "", remove: str = "", label: str | None = None) -> str:
    terms = {one: [term.strip() for term in request.args.getlist(one)] for one in SIDES}
    terms[side] = [term for term in (*terms[side], add) if term != remove]
    wanted, unwanted = (list(filter(None, terms[one])) for one in SIDES)
    return url_for(".index", **{"with": wanted, "without": unwanted, "label": label})  # type: ignore[arg-type]


def _spans(document: int) -> tuple[Span, ...]:
    workspace = current_workspace()
    row = workspace.db.execute("select spans from readings where document = ? and spans not null", (document,))
    return next((stored_spans(spans, workspace.guidelines.ontology) for (spans,) in row), ())
