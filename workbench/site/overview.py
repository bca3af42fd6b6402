"""The first page: where the project stands."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from workbench.agreement.report import figure
from workbench.jobs.state import active_jobs, latest_job
from workbench.overview import overview, overview_stamp
from workbench.rounds.stages import TITLES
from workbench.site.context import current_workspace
from workbench.site.jobs import run_in_background
from workbench.site.learning_curve import Curve

blueprint = Blueprint("overview", __name__)


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    stamp, state = overview_stamp(workspace), overview(workspace)
    return render_template(
        "overview.html",
        workspace=workspace,
        state=state,
        stamp=stamp,
        curve=Curve(state.learning, state.outlook) if state.learning and state.learning.points else None,
        figure=figure,
        titles=TITLES,
        jobs=active_jobs(workspace),
        last_job=latest_job(workspace),
    )


@blueprint.get("/pulse")
def pulse() -> dict[str, str]:
    return {"stamp": overview_stamp(current_workspace())}


@blueprint.post("/train")
def train() -> ResponseReturnValue:
    return run_in_background("Training a model", "workbench.models.train:train_model")


@blueprint.post("/extract")
def extract() -> ResponseReturnValue:
    return run_in_background("Extracting records", "workbench.records.extract:extract_records")
