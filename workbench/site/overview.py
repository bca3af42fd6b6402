"""The first page: where the project stands."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from workbench.agreement.report import figure
from workbench.jobs.state import latest_job
from workbench.overview import overview
from workbench.site.context import current_workspace
from workbench.site.jobs import run_in_background

blueprint = Blueprint("overview", __name__)


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    state = overview(workspace)
    return render_template(
        "overview.html", workspace=workspace, state=state, kappa=figure(state.kappa), job=latest_job(workspace)
    )


@blueprint.post("/train")
def train() -> ResponseReturnValue:
    return run_in_background("Training a model", "workbench.models.train:train_model")


@blueprint.post("/extract")
def extract() -> ResponseReturnValue:
    return run_in_background("Extracting records", "workbench.records.extract:extract_records")
