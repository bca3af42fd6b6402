"""Where the project stands."""

from flask import Blueprint, render_template

blueprint = Blueprint("overview", __name__)


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
