"""Running rounds and looking after the team."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from annotation.progress import SILENT
from guidelines.errors import UserError
from workbench.labelstudio.links import work_link
from workbench.rounds.status import current_statuses, round_status
from workbench.site.context import current_workspace
from workbench.site.jobs import run_in_background
from workbench.store.annotators import active_annotators
from workbench.store.rounds import all_rounds

blueprint = Blueprint("rounds", __name__, url_prefix="/rounds")


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    number = request.args.get("round", type=int)
    return render_template(
        "rounds/index.html",
        statuses=current_statuses(workspace) if number is None else [round_status(workspace, number)],
        rounds=all_rounds(workspace.db),
        team=[(annotator, work_link(workspace, annotator)) for annotator in active_annotators(workspace.db)],
        defaults=workspace.settings.rounds,
    )


@blueprint.post("/start")
def start() -> ResponseReturnValue:
    """The overview's button sends no fields, and gets the defaults."""
    arguments: dict[str, object] = {}
    if "size" in request.form:
        names = request.form.getlist("annotator")
        arguments = {
            "size": int(_number("size")),
            "overlap": _number("overlap") / 100,
            "blind": _number("blind") / 100,
            "shares": {name: _number(f"share:{name}") for name in names},
            "checks": {name: int(_number(f"checks:{name}")) for name in names},
        }
    return run_in_background("Starting a round", "workbench.rounds.start:start_round", **arguments)


def _number(field: str) -> float:
    typed = request.form.get(field, "")
    if not typed.replace(".", "", 1).isdecimal() or len(typed) > 9:
        raise UserError(f"The field “{field}” takes a number that is not negative, not “{typed}”.")
    return float(typed)


@blueprint.post("/sync")
def sync() -> ResponseReturnValue:
    return run_in_background("Fetching work from Label Studio", "workbench.labelstudio.sync:synchronise")


@blueprint.post("/finish")
def finish() -> ResponseReturnValue:
    return run_in_background(
        "Finishing the round", "workbench.rounds.finish:finish_round", accept_agreement="accept" in request.form
    )


@blueprint.post("/<int:number>/cancel")
def cancel(number: int) -> ResponseReturnValue:
    return run_in_background("Taking back unfinished tasks", "workbench.rounds.finish:cancel_round", number=number)


@blueprint.post("/move")
def move() -> ResponseReturnValue:
    return run_in_background(
        "Moving unfinished work",
        "workbench.rounds.team:move_work",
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
