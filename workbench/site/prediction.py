"""Predicting properties from structures."""

from importlib.util import find_spec
from typing import Any

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from guidelines.errors import UserError
from guidelines.extras import install_line, require
from workbench.prediction import reports, table
from workbench.prediction.measurements import read_measurements
from workbench.records.export import STREAMS
from workbench.site.context import current_workspace
from workbench.site.downloads import stream_table
from workbench.site.jobs import run_in_background
from workbench.store import prediction as store

SHOWN = 20
PROPERTIES_OFFERED = 100
WORST_SHOWN = 10

blueprint = Blueprint("prediction", __name__, url_prefix="/prediction")


@blueprint.context_processor
def _shared() -> dict[str, Any]:
    return {"reports": reports, "install": None if find_spec("rdkit") else install_line("rdkit")}


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    return render_template(
        "prediction/index.html",
        cards=store.predictor_cards(workspace.db),
        properties=table.polymers_by_property(workspace, PROPERTIES_OFFERED),
        usual=table.USUAL_PROPERTY,
        formats=STREAMS,
    )


@blueprint.get("/table")
def download() -> Response:
    format, rows = (
        request.args.get("format", "csv"),
        table.learning_table(current_workspace(), request.args.get("property", "")),
    )
    return stream_table("polymers", format, lambda _: STREAMS[format](table.COLUMNS, rows))


@blueprint.get("/structures")
def structures() -> str:
    workspace = current_workspace()
    return render_template(
        "prediction/structures.html",
        lacking=table.lacking_smiles(workspace, SHOWN, request.args.get("property", "")),
        given=list(store.given_repeat_units(workspace.db).values()),
    )


@blueprint.post("/structures")
def give() -> ResponseReturnValue:
    form = request.form
    smiles = {"none": "", "withdraw": None}.get(form.get("answer", ""), form.get("smiles", "").strip() or " ")
    try:
        flash(table.give_smiles(current_workspace(), form["polymer"], smiles, current_user.name), "success")
    except UserError as error:
        flash(str(error), "danger")
        return structures(), 400
    return redirect(url_for(".structures", property=request.args.get("property") or None))


@blueprint.post("/train")
def train() -> ResponseReturnValue:
    require("rdkit", "Training a predictor")
    column, property, unit = (request.form.get(name, "").strip() for name in ("column", "property", "unit"))
    if "file" in request.files:
        file = request.files["file"]
        measurements = read_measurements(file.filename or "The file", file.read(), column, property, unit)
    else:
        measurements = table.measurements_from_records(current_workspace(), property or table.USUAL_PROPERTY)
    measurements.require_enough(len(measurements.rows), measurements.skipped)
    return run_in_background(
        f"Training a predictor of {measurements.property}",
        "workbench.prediction.predictors:train_as_job",
        measurements=measurements.model_dump(),
    )


@blueprint.get("/<int:number>")
def predictor(number: int) -> str:
    workspace = current_workspace()
    card = store.predictor_card(workspace.db, number)
    points = store.predictor_points(workspace.db, number)
    found, error = None, None
    if smiles := request.args.get("smiles", "").strip():
        try:
            require("rdkit", "Predicting")
            from workbench.prediction.predictors import predict

            (found,) = predict(workspace, number, [smiles])
        except UserError as fault:
            error = str(fault)
    return render_template(
        "prediction/predictor.html",
        card=card,
        parity=reports.parity_figure(card, points),
        worst=reports.worst_first(card, points)[:WORST_SHOWN],
        found=found,
        error=error,
    )
