"""Extraction runs, and the records that each added, lost and altered."""

from flask import Blueprint, abort, render_template, request

from workbench.records.changes import KINDS, changes_in
from workbench.site.context import current_workspace
from workbench.site.paging import requested_page
from workbench.store.extractions import failures, finished_runs

blueprint = Blueprint("changes", __name__, url_prefix="/runs")

ROWS_A_PAGE = 50


@blueprint.get("/")
def index() -> str:
    db = current_workspace().db
    runs, page = finished_runs(db), requested_page()
    return render_template(
        "changes/index.html",
        runs=runs[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE],
        failures=failures(db, ROWS_A_PAGE) if runs and runs[0].failed else [],
        page=page,
        has_more=len(runs) > page * ROWS_A_PAGE,
    )


@blueprint.get("/<int:number>")
def show(number: int) -> str:
    db = current_workspace().db
    run = next((run for run in finished_runs(db) if run.run == number), None) or abort(404)
    counts = {kind: getattr(run, kind) for kind in KINDS}
    kind = request.args.get("kind") or next(filter(counts.get, KINDS), KINDS[0])
    if kind not in KINDS:
        abort(404)
    page = requested_page()
    changes = changes_in(db, number, kind, ROWS_A_PAGE, (page - 1) * ROWS_A_PAGE)
    return render_template(
        "changes/show.html",
        run=run,
        counts=counts,
        kind=kind,
        changes=[(db.table("documents").get(change.document), change) for change in changes],
        page=page,
        has_more=bool(changes) and counts[kind] > page * ROWS_A_PAGE,
    )
