"""Importing files through the browser, and seeing what import left out."""

import shutil
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.exceptions import RequestEntityTooLarge

from guidelines.errors import UserError
from workbench.corpus.limits import MEGABYTE, UPLOAD_BYTES, UPLOAD_FILES
from workbench.corpus.uploads import keep_uploads
from workbench.jobs.control import start_job
from workbench.jobs.state import latest_job
from workbench.site.context import current_workspace
from workbench.site.paging import requested_page
from workbench.store.dropped import dropped_counts, list_dropped

JOB_TITLE = "Import"
PAGE_ROWS = 25
TOO_MUCH = (
    f"One upload takes up to {UPLOAD_BYTES // MEGABYTE:,} MB in {UPLOAD_FILES:,} files. "
    "Send them in parts, gzip them, or use the command `workbench import`."
)

blueprint = Blueprint("upload", __name__, url_prefix="/import")


@blueprint.url_value_preprocessor
def _allow_large_forms(_endpoint: object, _values: object) -> None:
    """This hook runs before the CSRF check, which reads the form."""
    if current_user.is_authenticated:
        request.max_content_length = UPLOAD_BYTES
        request.max_form_parts = UPLOAD_FILES + 2  # the token and the column's name


@blueprint.errorhandler(RequestEntityTooLarge)
def _too_much(_error: RequestEntityTooLarge) -> ResponseReturnValue:
    return render_template("error.html", title="That upload is too large", message=TOO_MUCH), 413


@blueprint.get("/")
def index() -> str:
    workspace, page, reason = current_workspace(), requested_page(), request.args.get("reason", "")
    rows = list(list_dropped(workspace.db, reason, PAGE_ROWS + 1, (page - 1) * PAGE_ROWS))
    job = latest_job(workspace)
    return render_template(
        "upload/index.html",
        job=job if job and (job.active or job.title == JOB_TITLE) else None,
        limits={"bytes": UPLOAD_BYTES, "files": UPLOAD_FILES, "message": TOO_MUCH},
        counts=dropped_counts(workspace.db),
        reason=reason,
        rows=rows[:PAGE_ROWS],
        page=page,
        has_more=len(rows) > PAGE_ROWS,
    )


@blueprint.post("/")
def send() -> ResponseReturnValue:
    text_column = request.form.get("text_column", "").strip() or None
    start_upload_job(JOB_TITLE, "workbench.corpus.uploads:import_uploads", text_column=text_column)
    return redirect(url_for("upload.index"))


def start_upload_job(title: str, operation: str, **arguments: Any) -> None:
    """The operation gets the request's files in a `folder`."""
    files = [(file.filename, file.stream) for file in request.files.getlist("files") if file.filename]
    if not files:
        raise UserError("Choose at least one file to import.")
    workspace = current_workspace()
    folder = keep_uploads(workspace, files)
    try:
        start_job(workspace, title, operation, folder=str(folder), **arguments)
    except UserError:
        shutil.rmtree(folder)
        raise
