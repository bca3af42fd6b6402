"""Marking abstracts as relevant or not, teaching the classifier, and choosing the filter."""

from typing import Any

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from workbench.jobs.control import start_job
from workbench.jobs.state import Job, latest_job
from workbench.records.filters import FILTER_MEANINGS
from workbench.relevance import questions
from workbench.relevance.mark_files import marks_as_csv
from workbench.relevance.status import FEWEST_MARKS, relevance_status, use_filter
from workbench.site.context import current_workspace
from workbench.site.paging import requested_page
from workbench.site.upload import start_upload_job
from workbench.store import relevance as store

LEARNING, IMPORTING = "Learning relevance", "Importing marks"
PAGE_ROWS = 25
SKIPS_REMEMBERED = 100

blueprint = Blueprint("relevance", __name__, url_prefix="/relevance")


@blueprint.get("/")
def index() -> ResponseReturnValue:
    workspace, place = current_workspace(), _place()
    skipped = request.args.getlist("skipped", type=int)
    abstract = None
    if "id" in request.args:
        abstract = store.abstract_with_id(workspace.db, request.args["id"]) or abort(404)
    elif asked := next(questions.questions(workspace, place.get("containing", ""), skipped), None):
        # The address names the abstract, so that a reload does not swap it while someone reads.
        return redirect(url_for(".index", id=asked.id, last=request.args.get("last"), **place))
    skipping = place | {"skipped": [*skipped, abstract.key][-SKIPS_REMEMBERED:]} if abstract else place
    return render_template(
        "relevance/index.html",
        abstract=abstract,
        marks=store.marks_on(workspace.db, abstract.key) if abstract else [],
        last=store.abstract_with_id(workspace.db, request.args.get("last", "")),
        place=place,
        skip=url_for(".index", **skipping),
        status=relevance_status(workspace),
        job=job if (job := _job(LEARNING)) and job.state != "done" else None,
        filters=FILTER_MEANINGS,
        fewest=FEWEST_MARKS,
        sample=questions.SAMPLE,
    )


@blueprint.post("/mark")
def mark() -> ResponseReturnValue:
    id, answer = request.form.get("id", ""), request.form.get("answer", "")
    questions.mark(current_workspace(), [id], answer, source=current_user.name)
    shown: dict[str, Any] = {"id": id} if questions.ANSWERS[answer] is None else {"last": id}
    return redirect(url_for(".index", **shown, **_place()))


@blueprint.post("/train")
def train() -> ResponseReturnValue:
    start_job(current_workspace(), LEARNING, "workbench.relevance.learning:learn", alongside=True)
    return redirect(url_for(".index", **_place()))


@blueprint.post("/use")
def use() -> ResponseReturnValue:
    flash(use_filter(current_workspace(), request.form["filter"]), "success")
    return redirect(url_for(".index"))


@blueprint.get("/marks")
def marked() -> str:
    page = requested_page()
    rows = store.verdicts(current_workspace().db, PAGE_ROWS + 1, (page - 1) * PAGE_ROWS)
    return render_template(
        "relevance/marked.html", rows=rows[:PAGE_ROWS], page=page, has_more=len(rows) > PAGE_ROWS, job=_job(IMPORTING)
    )


@blueprint.get("/marks.csv")
def download() -> Response:
    headers = {"Content-Disposition": "attachment; filename=relevance.csv"}
    return Response(marks_as_csv(store.verdicts(current_workspace().db)), mimetype="text/csv", headers=headers)


@blueprint.post("/marks")
def upload() -> ResponseReturnValue:
    start_upload_job(IMPORTING, "workbench.relevance.mark_files:import_uploaded_marks")
    return redirect(url_for(".marked"))


def _place() -> dict[str, Any]:
    """What the curator has narrowed the questions to, which each address hands on to the next."""
    place = {"containing": request.args.get("containing", "").strip(), "skipped": request.args.getlist("skipped")}
    return {name: value for name, value in place.items() if value}


def _job(title: str) -> Job | None:
    job = latest_job(current_workspace())
    return job if job and job.title == title else None
