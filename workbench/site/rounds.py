"""Running rounds and looking after the team."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotation.progress import SILENT
from guidelines.errors import UserError
from guidelines.properties import load_properties
from training.selection.names import STRATEGIES
from workbench.labelstudio.contact import last_contact
from workbench.labelstudio.links import work_link
from workbench.rounds.checks import with_companions
from workbench.rounds.requests import set_automatic
from workbench.rounds.stages import TITLES, number_to_start
from workbench.rounds.status import chosen_abstracts, shown_statuses
from workbench.settings import AUTOMATIC
from workbench.site.context import current_workspace
from workbench.site.jobs import run_in_background
from workbench.site.paging import requested_page
from workbench.store.annotators import active_annotators
from workbench.store.rounds import all_rounds
from workbench.store.stages import stage_logs

blueprint = Blueprint("rounds", __name__, url_prefix="/rounds")

FLAGS_SHOWN = 30
PICKS_A_PAGE = 100
NUMBER = "<int(max=1000000):number>"


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    statuses = shown_statuses(workspace, request.args.get("round", type=int))
    return render_template(
        "rounds/index.html",
        statuses=statuses,
        logs={status.round.number: stage_logs(workspace.db, status.round.number) for status in statuses},
        rounds=all_rounds(workspace.db),
        to_start=number_to_start(workspace),
        contact=last_contact(workspace),
        team=[(annotator, work_link(workspace, annotator)) for annotator in active_annotators(workspace.db)],
        defaults=workspace.settings.rounds,
        labels=workspace.guidelines.ontology.names,
        properties=[known.name for known in load_properties(workspace.guidelines)],
        strategies=STRATEGIES,
        modes=AUTOMATIC,
        titles=TITLES,
        flags_shown=FLAGS_SHOWN,
    )


@blueprint.get(f"/{NUMBER}/picks")
def picks(number: int) -> str:
    page = requested_page()
    rest = chosen_abstracts(current_workspace(), number)[(page - 1) * PICKS_A_PAGE :]
    return render_template(
        "rounds/picks.html", number=number, chosen=rest[:PICKS_A_PAGE], page=page, has_more=len(rest) > PICKS_A_PAGE
    )


@blueprint.post("/start")
def start() -> ResponseReturnValue:
    """The overview's button sends no fields, and gets the defaults."""
    plan: dict[str, object] = {}
    if "size" in request.form:
        names = request.form.getlist("annotator")
        weights = {name: _number(f"share:{name}") for name in names}
        everybody = {annotator.name: 1 for annotator in active_annotators(current_workspace().db)}
        plan = {
            "size": int(_number("size")),
            "overlap": _number("overlap") / 100,
            "blind": _number("blind") / 100,
            # So that rounds which follow by themselves take in people who join later.
            "shares": None if weights == everybody else weights,
            "checks": {name: int(_number(f"checks:{name}")) for name in names},
            "strategy": request.form.get("strategy"),
            "aim": {part: request.form.get(part, "").strip() or None for part in ("property", "label", "search")},
        }
    number = number_to_start(current_workspace())
    if number is None:
        raise UserError("A round is open already. Finish or cancel it first.")
    return _run(f"Starting round {number}", "start:start_round", number=number, **plan)


def _number(field: str) -> float:
    typed = request.form.get(field, "")
    if not typed.replace(".", "", 1).isdecimal() or len(typed) > 9:
        raise UserError(f"The field “{field}” takes a number that is not negative, not “{typed}”.")
    return float(typed)


def _run(title: str, operation: str, **arguments: object) -> ResponseReturnValue:
    """A round's steps need not wait for an extraction."""
    return run_in_background(title, f"workbench.rounds.{operation}", alongside=True, **arguments)


@blueprint.post("/sync")
def sync() -> ResponseReturnValue:
    return _run("Fetching work from Label Studio", "suggestions:fetch_and_refresh", everything=True)


@blueprint.post(f"/{NUMBER}/finish")
def finish(number: int) -> ResponseReturnValue:
    answers = request.form.getlist("next")
    return _run(
        f"Finishing round {number}",
        "finish:finish_round",
        numbers=with_companions(current_workspace(), number),
        accept_agreement="accept" in request.form,
        start_next="yes" in answers if answers else None,
    )


@blueprint.post(f"/{NUMBER}/retry")
def retry(number: int) -> ResponseReturnValue:
    return _run(f"Carrying on with round {number}", "finish:retry_stage", number=number)


@blueprint.post(f"/{NUMBER}/cancel")
def cancel(number: int) -> ResponseReturnValue:
    return _run(f"Taking back the unfinished tasks of round {number}", "finish:cancel_round", number=number)


@blueprint.post("/automatic")
def automatic() -> ResponseReturnValue:
    flash(set_automatic(current_workspace(), request.form["mode"]))
    return redirect(url_for(".index"))


@blueprint.post("/move")
def move() -> ResponseReturnValue:
    return _run(
        "Moving unfinished work",
        "team:move_work",
        name=request.form["name"],
        to=[heir for heir in request.form.getlist("to") if heir],
        leaves="leaves" in request.form,
    )


@blueprint.post("/annotators")
def invite() -> ResponseReturnValue:
    """Answers with a page of its own, so that the password is never stored, not even in a cookie."""
    from workbench.rounds.team import add_annotator, renew_password

    workspace, name = current_workspace(), request.form["name"]
    if "renew" in request.form:
        invitation = renew_password(workspace, SILENT, name)
    else:
        invitation = add_annotator(workspace, SILENT, name, request.form.get("email"))
    return render_template("rounds/invitation.html", invitation=invitation), {"Cache-Control": "no-store"}
