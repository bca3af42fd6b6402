"""Models side by side, and what each gets wrong."""

from collections import Counter

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from workbench.models.current import current_model, model_facts, promote, roll_back
from workbench.models.encoders import encoder_choices
from workbench.models.reports import error_report, side_by_side
from workbench.site.context import current_workspace
from workbench.site.jobs import run_in_background
from workbench.site.paging import requested_page
from workbench.store.models import all_models, find_model, promotions

blueprint = Blueprint("models", __name__, url_prefix="/models")

SHOWN_TOGETHER = 3
MISTAKES_A_PAGE = 25


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    models, current = all_models(workspace.db), current_model(workspace)
    current_first = [model.name for model in sorted(models, key=lambda model: model != current)]
    asked = request.args.getlist("model")
    names = [name for name in current_first if name in asked] or current_first[:SHOWN_TOGETHER]
    return render_template(
        "models/index.html",
        models=models,
        current=current,
        pinned=workspace.settings.training.model,
        names=names,
        together=side_by_side(workspace, names),
        history=promotions(workspace.db),
        encoders=encoder_choices(workspace),
        ontology=workspace.guidelines.ontology,
    )


@blueprint.get("/<name>")
def show(name: str) -> str:
    workspace = current_workspace()
    model = find_model(workspace.db, name) or abort(404)
    report = error_report(workspace, name)
    chosen = report.select(*(request.args.get(part) for part in ("outcome", "gold", "predicted")))
    page = requested_page()
    return render_template(
        "models/show.html",
        model=model,
        facts=model_facts(workspace, model),
        is_current=model == current_model(workspace),
        report=report,
        outcomes=Counter(mistake.match.outcome.value for mistake in report.mistakes),
        chosen=len(chosen),
        mistakes=chosen[(page - 1) * MISTAKES_A_PAGE : page * MISTAKES_A_PAGE],
        page=page,
        has_more=len(chosen) > page * MISTAKES_A_PAGE,
        ontology=workspace.guidelines.ontology,
    )


@blueprint.post("/train")
def train() -> ResponseReturnValue:
    encoder = request.form["encoder"]
    if encoder not in encoder_choices(current_workspace()):
        abort(400, "Choose one of the listed encoders.")
    return run_in_background(f"Train {encoder}", "workbench.models.train:train_model", encoder=encoder)


@blueprint.post("/<name>/distil")
def distil(name: str) -> ResponseReturnValue:
    return run_in_background(f"Distil {name}", "workbench.models.distil:distil_model", teacher=name)


@blueprint.post("/rescore")
def rescore() -> ResponseReturnValue:
    return run_in_background("Score models", "workbench.models.reports:rescore", names=request.form.getlist("model"))


@blueprint.post("/<name>/promote")
def make_current(name: str) -> ResponseReturnValue:
    flash(promote(current_workspace(), name), "success")
    return redirect(url_for(".index"))


@blueprint.post("/roll-back")
def go_back() -> ResponseReturnValue:
    flash(roll_back(current_workspace()), "success")
    return redirect(url_for(".index"))
