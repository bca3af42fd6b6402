"""Reviewing records: the queue of doubtful ones, decisions, audits and releases."""

import tempfile
from dataclasses import asdict
from typing import Any, cast, get_args

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from guidelines.errors import UserError
from workbench.curation import audits, deciding, edits, queue, releases, wording
from workbench.curation.wrong_spans import open_reports
from workbench.records.export import STREAMS
from workbench.site.context import current_workspace
from workbench.site.jobs import run_in_background
from workbench.site.paging import requested_page
from workbench.store import audits as audit_store
from workbench.store import corrections
from workbench.store.extractions import last_run
from workbench.store.records import records_by_key, records_of_document

PAGE_SIZE = 20
NUMBER = "int(max=1000000000000)"
RECORD = f"/records/<{NUMBER}:document>/<{NUMBER}:start>/<stamp>"

blueprint = Blueprint("curation", __name__, url_prefix="/review")
blueprint.add_app_template_global(deciding.record_stamp)


@blueprint.context_processor
def _shared() -> dict[str, Any]:
    return {
        "wording": wording,
        "my_last": lambda: corrections.last_standing_by(current_workspace().db, current_user.name),
    }


@blueprint.get("/")
def index() -> str:
    db, page, property = current_workspace().db, requested_page(), request.args.get("property", "")
    doubts = queue.open_doubts(db, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE, property)
    return render_template(
        "curation/queue.html",
        doubts=doubts[:PAGE_SIZE],
        page=page,
        has_more=len(doubts) > PAGE_SIZE,
        counts=queue.open_by_property(db),
        run=last_run(db),
    )


@blueprint.post("/refresh")
def refresh() -> ResponseReturnValue:
    return run_in_background("Looking for outliers and contradictions", "workbench.curation.doubts:find_doubts")


@blueprint.get(RECORD)
def edit(document: int, start: int, stamp: str) -> str:
    db = current_workspace().db
    (record,) = records_by_key(db, [deciding.shown_row(db, document, start, stamp)["key"]])
    return render_template(
        "curation/edit.html",
        record=record,
        typed=asdict(edits.as_typed(record)) | request.form.to_dict(),
        text=corrections.document_text(db, document),
        compositions=edits.COMPOSITIONS,
        history=corrections.latest_corrections(db, PAGE_SIZE, document=document),
        back=_back(),
    )


@blueprint.post(RECORD)
def decide(document: int, start: int, stamp: str) -> ResponseReturnValue:
    workspace, form = current_workspace(), request.form
    if (action := request.values.get("action")) not in get_args(corrections.Action):
        abort(400)
    try:
        correction = deciding.decide(
            workspace,
            document,
            start,
            stamp,
            cast(corrections.Action, action),
            current_user.name,
            edit={name: form.get(name) for name in edits.EDITABLE},
            note=form.get("note", "").strip(),
            wrong_span="wrong_span" in form,
        )
    except UserError as error:
        if action != "edited":
            flash(str(error), "danger")
            return redirect(_back())
        return _edit_again(document, start, stamp, error)
    flash(wording.outcome(workspace.db, correction), "success")
    return redirect(_back())


def _edit_again(document: int, start: int, stamp: str, error: UserError) -> ResponseReturnValue:
    """With what was typed, unless the record has gone."""
    flash(str(error), "danger")
    try:
        return edit(document, start, stamp), 400
    except UserError:
        return redirect(_back())


@blueprint.post(f"/decisions/<{NUMBER}:key>/undo")
def undo(key: int) -> ResponseReturnValue:
    flash(deciding.undo(current_workspace(), key, current_user.name), "success")
    return redirect(_back())


@blueprint.get("/decisions")
def decisions() -> str:
    db, page = current_workspace().db, requested_page()
    found = corrections.latest_corrections(db, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE)
    return render_template(
        "curation/decisions.html",
        history=found[:PAGE_SIZE],
        page=page,
        has_more=len(found) > PAGE_SIZE,
        counts=corrections.standing_counts(db),
        reports=open_reports(db),
    )


@blueprint.get("/audits", endpoint="audits")
def list_audits() -> str:
    db = current_workspace().db
    found = [(audit, audit_store.answered(db, audit.number)) for audit in audit_store.all_audits(db)]
    return render_template("curation/audits.html", audits=found, largest=audits.LARGEST_SIZE)


@blueprint.post("/audits")
def start_audit() -> ResponseReturnValue:
    size, property = request.form.get("size", 0, type=int), request.form.get("property", "").strip()
    audit = audits.start_audit(current_workspace(), current_user.name, size, property)
    return redirect(url_for(".audit_item", number=audit.number, item=1))


@blueprint.get(f"/audits/<{NUMBER}:number>")
def audit(number: int) -> str:
    db = current_workspace().db
    found, items = audit_store.numbered_audit(db, number), audit_store.audit_items(db, number)
    doubted = [item for item in items if item.verdict in ("wrong", "unsure")]
    return render_template(
        "curation/audit.html",
        report=asdict(audits.audit_report(db, found)),
        next_item=audits.next_item(items),
        doubted=[(item, audit_store.sampled_record(db, found, item.item)) for item in doubted],
    )


@blueprint.get(f"/audits/<{NUMBER}:number>/<{NUMBER}:item>")
def audit_item(number: int, item: int) -> str:
    db = current_workspace().db
    found = audit_store.numbered_audit(db, number)
    record = audit_store.sampled_record(db, found, item)
    present = records_of_document(db, record["document"])
    return render_template(
        "curation/audit_item.html",
        audit=found,
        item=audit_store.audit_items(db, number)[item - 1],
        answered=audit_store.answered(db, number),
        record=record,
        present=next((one for one in present if _address(one) == _address(record)), None),
        text=corrections.document_text(db, record["document"]),
        question=audits.QUESTION,
    )


@blueprint.post(f"/audits/<{NUMBER}:number>/<{NUMBER}:item>")
def judge(number: int, item: int) -> ResponseReturnValue:
    db, verdict = current_workspace().db, request.form["verdict"] or None
    if verdict not in (None, *get_args(audit_store.Verdict)):
        abort(400)
    found = audit_store.numbered_audit(db, number)
    audit_store.add_verdict(db, found, item, cast(audit_store.Verdict | None, verdict), current_user.name)
    if following := audits.next_item(audit_store.audit_items(db, number), item) if verdict else item:
        return redirect(url_for(".audit_item", number=number, item=following))
    return redirect(url_for(".audit", number=number))


@blueprint.get("/releases", endpoint="releases")
def list_releases() -> str:
    db = current_workspace().db
    return render_template(
        "curation/releases.html", releases=releases.all_releases(db), audits=releases.judged_audits(db)
    )


@blueprint.post("/releases")
def make_release() -> ResponseReturnValue:
    name, audit = request.form["name"].strip(), request.form.get("audit", type=int)
    releases.check_release(current_workspace().db, name, audit)
    return run_in_background(
        f"Making release {name}",
        "workbench.curation.releases:make_release",
        name=name,
        curator=current_user.name,
        note=request.form.get("note", "").strip(),
        audit=audit,
    )


@blueprint.get("/releases/<name>")
def release(name: str) -> str:
    found = releases.named_release(current_workspace().db, name)
    return render_template("curation/release.html", release=found, formats=STREAMS)


@blueprint.get("/releases/<name>/download")
def download_release(name: str) -> Response:
    db = current_workspace().db
    found, sentences = releases.named_release(db, name), request.args.get("sentences") == "yes"
    if (format := request.args.get("format", "csv")) not in STREAMS:
        abort(404)
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    releases.write_bundle(db, found, format, sentences, file)
    file.seek(0)
    return send_file(file, as_attachment=True, download_name=f"{found['name']}.zip")


def _address(record: dict[str, Any]) -> tuple[int, str]:
    return record["value_start"], deciding.record_stamp(record)


def _is_edit_page(address: str) -> bool:
    """Its address holds the record's stamp, so it is gone once the record has changed."""
    return address.startswith(url_for(".index", _external=True) + "records/")


def _back() -> str:
    """The page on which the curator was working, and their place on it."""
    back = request.values.get("back") or request.referrer or ""
    if not back.startswith(request.host_url) or not back.isprintable() or _is_edit_page(back):
        return url_for(".index")
    return f"{back.partition('#')[0]}#{place}" if (place := request.values.get("place", "")).isidentifier() else back
