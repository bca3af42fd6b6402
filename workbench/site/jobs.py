"""Watching and cancelling a job."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from workbench.jobs.control import cancel_job, start_job
from workbench.jobs.state import Job, load_job
from workbench.site.context import current_workspace

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs")


def run_in_background(title: str, operation: str, **arguments: Any) -> ResponseReturnValue:
    """Start a job and lead to the page that follows it."""
    job = start_job(current_workspace(), title, operation, **arguments)
    return redirect(url_for("jobs.show", number=job.number))


@blueprint.get("/<int:number>")
def show(number: int) -> str:
    return render_template("jobs/show.html", job=_job(number))


@blueprint.get("/<int:number>/progress")
def progress(number: int) -> dict[str, object]:
    job = _job(number)
    return {"active": job.active, "html": render_template("jobs/progress.html", job=job)}


@blueprint.post("/<int:number>/cancel")
def cancel(number: int) -> ResponseReturnValue:
    cancel_job(current_workspace(), _job(number).number)
    return redirect(url_for("jobs.show", number=number))


def _job(number: int) -> Job:
    return load_job(current_workspace(), number) or abort(404)
