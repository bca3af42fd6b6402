"""The curator's queue, the editor, suspect labels, and the labels as files."""

from collections import Counter
from io import BytesIO
from itertools import chain, islice, takewhile
from typing import Any

from flask import Blueprint, Response, abort, current_app, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from guidelines.errors import UserError
from workbench.adjudication import messages
from workbench.adjudication.downloads import DOWNLOADS, labels_file
from workbench.adjudication.like_cases import apply_elsewhere, like_cases_elsewhere
from workbench.adjudication.presence import Presence
from workbench.adjudication.queue import Case, Reason, cases_after, open_cases
from workbench.adjudication.saving import Overtaken, checked_spans, save_work, undo_decision
from workbench.adjudication.suspects import open_suspects
from workbench.adjudication.worksheet import open_worksheet
from workbench.guidelines.examples import add_example
from workbench.jobs.control import start_job
from workbench.jobs.state import latest_job
from workbench.site.context import current_workspace
from workbench.site.paging import requested_page
from workbench.store.adjudications import (
    document_named,
    latest_decisions,
    mark_skip_read,
    noted_skips,
    stored_decision,
    stored_document,
)
from workbench.store.rounds import all_rounds
from workbench.store.suspects import dismiss_suspect

ROWS_A_PAGE = 25
MOST_LIKE_CASES = 200
KEY = f"<int(max={messages.LARGEST_KEY}):key>"
SEARCH_TITLE = "Searching for suspect labels"

blueprint = Blueprint("adjudication", __name__, url_prefix="/adjudication")
blueprint.record_once(lambda state: state.app.extensions.update(presence=Presence()))


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    cases = open_cases(workspace, _number("round"))
    wanted = list(filter(_is_wanted, cases))
    paged = _paged(wanted)
    sheets = {case.key: open_worksheet(workspace, case.key) for case in paged["rows"]}
    return render_template(
        "adjudication/queue.html",
        total=len(cases),
        counts=Counter(reason for case in cases for reason in case.reasons),
        reasons=Reason,
        rounds=all_rounds(workspace.db),
        sheets=sheets,
        remarks=messages.remarks,
        others=_presence().others(current_user.name),
        filters=_filters(),
        **paged,
    )


@blueprint.get("/find")
def find() -> ResponseReturnValue:
    try:
        key = document_named(current_workspace().db, request.args.get("name", "").strip())
    except UserError as error:
        flash(str(error), "warning")
        return redirect(url_for(".index"))
    return redirect(url_for(".document", key=key))


@blueprint.get("/next")
def next_case() -> ResponseReturnValue:
    """Round the queue, passing over documents that other curators have open."""
    workspace, after, round = current_workspace(), _number("after") or 0, _number("round")
    taken = _presence().others(current_user.name)
    earlier = takewhile(lambda case: case.key < after, cases_after(workspace, 0, round))
    for case in filter(_is_wanted, chain(cases_after(workspace, after, round), earlier)):
        if case.key not in taken:
            return redirect(url_for(".document", key=case.key, saved=_number("saved"), **_filters()))
    flash("No other document waits for you.")
    return redirect(url_for(".index", saved=_number("saved"), **_filters()))


@blueprint.get(f"/documents/{KEY}")
def document(key: int) -> str:
    workspace = current_workspace()
    sheet = open_worksheet(workspace, key)
    _presence().enter(current_user.name, key)
    wanted = _number("suspect")
    suspects = (one.suspect for one in (open_suspects(workspace) if wanted else ()))
    suspect = next((one for one in suspects if (one.key, one.document) == (wanted, key)), None)
    return render_template(
        "adjudication/document.html",
        sheet=sheet,
        ontology=workspace.guidelines.ontology,
        sheet_json=messages.sheet_json(sheet, workspace.guidelines.ontology),
        suspect=suspect,
        listed=messages.listed,
        at=_number("at"),
        skips=noted_skips(workspace.db, key),
        colleague=_presence().others(current_user.name).get(key),
        filters=_filters(),
    )


@blueprint.post(f"/documents/{KEY}/save")
def save(key: int) -> ResponseReturnValue:
    workspace, sent = current_workspace(), messages.Work.read(request.data)
    ontology = workspace.guidelines.ontology
    try:
        saved = save_work(workspace, key, sent.annotation(_text(key), ontology), sent.stamp, current_user.name)
    except Overtaken as error:
        return {"error": str(error), "sheet": messages.sheet_json(error.sheet, ontology)}, 409
    return saved._asdict()


@blueprint.post(f"/documents/{KEY}/like-cases")
def like_cases(key: int) -> dict[str, str]:
    workspace, sent, text = current_workspace(), messages.LikeSearch.read(request.data), _text(key)
    ontology = workspace.guidelines.ontology
    precedent = sent.precedent(text, ontology)
    elsewhere = list(islice(like_cases_elsewhere(workspace, precedent, key), MOST_LIKE_CASES + 1))
    html = render_template(
        "adjudication/like_cases.html",
        precedent=precedent,
        text=text,
        here=precedent.like_places(text, sent.work.annotation(text, ontology)),
        elsewhere=elsewhere[:MOST_LIKE_CASES],
        has_more=len(elsewhere) > MOST_LIKE_CASES,
        listed=messages.listed,
    )
    return {"html": html}


@blueprint.post(f"/documents/{KEY}/like-cases/apply")
def apply_to_like_cases(key: int) -> dict[str, str]:
    workspace, sent = current_workspace(), messages.LikeChoice.read(request.data)
    precedent = sent.precedent(_text(key), workspace.guidelines.ontology)
    return {"undo": url_for(".undo", key=apply_elsewhere(workspace, precedent, sent.starts, current_user.name))}


@blueprint.post(f"/documents/{KEY}/example")
def example(key: int) -> dict[str, str]:
    workspace, sent, text = current_workspace(), messages.Example.read(request.data), _text(key)
    for span in checked_spans(text, sent.spans, workspace.guidelines.ontology):
        add_example(workspace, text, span, current_user.name, keep=sent.keep)
    return {"message": "Added to the draft of the guidelines. Annotators see it once you publish."}


@blueprint.get("/decisions")
def decisions() -> str:
    page = requested_page()
    rows = latest_decisions(current_workspace().db, ROWS_A_PAGE + 1, (page - 1) * ROWS_A_PAGE)
    return render_template(
        "adjudication/decisions.html", rows=rows[:ROWS_A_PAGE], page=page, has_more=len(rows) > ROWS_A_PAGE
    )


@blueprint.post(f"/decisions/{KEY}/undo")
def undo(key: int) -> ResponseReturnValue:
    workspace = current_workspace()
    undone = undo_decision(workspace, key, current_user.name)
    if request.is_json:
        return {"message": undone.summary}
    flash(undone.summary, "success")
    return redirect(
        url_for(".document", key=undone.documents[0]) if len(undone.documents) == 1 else url_for(".decisions")
    )


@blueprint.get("/skipped")
def skipped() -> str:
    return render_template("adjudication/skipped.html", **_paged(noted_skips(current_workspace().db)))


@blueprint.post(f"/skipped/{KEY}/read")
def read_skip(key: int) -> ResponseReturnValue:
    mark_skip_read(current_workspace().db, key)
    return redirect(url_for(".skipped"))


@blueprint.get("/suspects")
def suspects() -> str:
    workspace = current_workspace()
    job, found = latest_job(workspace), open_suspects(workspace)
    search = job if job and job.title == SEARCH_TITLE else None
    return render_template("adjudication/suspects.html", job=search, total=len(found), **_paged(found))


@blueprint.post("/suspects")
def search() -> ResponseReturnValue:
    start_job(current_workspace(), SEARCH_TITLE, "workbench.adjudication.suspects:search_for_suspects")
    return redirect(url_for(".suspects"))


@blueprint.get("/suspects/next")
def next_suspect() -> ResponseReturnValue:
    for found in open_suspects(current_workspace()):
        if (suspect := found.suspect).key > (_number("after") or 0):
            return redirect(url_for(".document", key=suspect.document, suspect=suspect.key, saved=_number("saved")))
    return redirect(url_for(".suspects", saved=_number("saved")))


@blueprint.post(f"/suspects/{KEY}/dismiss")
def dismiss(key: int) -> ResponseReturnValue:
    dismiss_suspect(current_workspace().db, key, current_user.name)
    return {} if request.is_json else redirect(url_for(".suspects", page=requested_page()))


@blueprint.get("/downloads")
def downloads() -> str:
    return render_template("adjudication/downloads.html", formats=DOWNLOADS)


@blueprint.get("/downloads/<any(settled, everyone):whose>/<format>")
def download(whose: str, format: str) -> Response:
    if format not in DOWNLOADS:
        abort(404)
    name, content = labels_file(current_workspace(), format, per_annotator=whose == "everyone")
    return send_file(BytesIO(content), as_attachment=True, download_name=name)


@blueprint.context_processor
def _for_every_page() -> dict[str, object]:
    db, saved = current_workspace().db, _number("saved")
    return {
        "unread_skips": sum(not skip.read for skip in noted_skips(db)),
        "saved": stored_decision(db, saved) if saved else None,
    }


def _text(key: int) -> str:
    return stored_document(current_workspace().db, key).text


def _number(name: str) -> int | None:
    number = request.args.get(name, type=int)
    return None if number is None else min(max(number, 0), messages.LARGEST_KEY)


def _filters() -> dict[str, Any]:
    return {"round": _number("round"), "reason": request.args.get("reason") or None}


def _is_wanted(case: Case) -> bool:
    return not (reason := request.args.get("reason")) or reason in case.reasons


def _paged(rows: list[Any]) -> dict[str, Any]:
    page = requested_page()
    end = page * ROWS_A_PAGE
    return {"rows": rows[end - ROWS_A_PAGE : end], "page": page, "has_more": len(rows) > end}


def _presence() -> Presence:
    presence: Presence = current_app.extensions["presence"]
    return presence
