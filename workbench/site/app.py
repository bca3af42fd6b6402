"""The application factory."""

import hashlib
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from flask import Flask, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_bootstrap import Bootstrap5
from flask_wtf.csrf import CSRFProtect
from werkzeug.exceptions import HTTPException

from guidelines.errors import UserError
from workbench.secrets import own_secret
from workbench.site import auth, display
from workbench.site.context import close_workspace
from workbench.workspace import Workspace

# Each area's module, and the title under which its `index` view stands in the menu.
AREAS = {
    "overview": "Overview",
    "upload": "Import",
    "rounds": "Rounds",
    "agreement": "Agreement",
    "adjudication": "Adjudication",
    "guidelines": "Guidelines",
    "models": "Models",
    "records": "Records",
    "plots": "Plots",
    "entities": "Entities",
    "curation": "Review",
    "synonyms": "Synonyms",
    "relevance": "Relevance",
    "prediction": "Prediction",
    "changes": None,
    "api": None,
    "jobs": None,
}
CONTENT_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"


def create_app(root: Path, **config: Any) -> Flask:
    workspace = Workspace(root)
    secret_key = own_secret(workspace, "site key")
    workspace.close()
    app = Flask(__name__)
    app.config.update(
        WORKSPACE=workspace.root,
        SECRET_KEY=secret_key,
        # Browsers share cookies between ports, so two workspaces on one computer need a name each.
        SESSION_COOKIE_NAME=f"workbench-{hashlib.sha256(bytes(workspace.root)).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=16 * 2**20,
        WTF_CSRF_TIME_LIMIT=None,
        BOOTSTRAP_SERVE_LOCAL=True,
    )
    Bootstrap5(app)
    CSRFProtect(app)
    auth.install(app)
    display.install(app)
    areas = {area: title for area, title in AREAS.items() if find_spec(f"workbench.site.{area}")}
    for area in areas:
        app.register_blueprint(import_module(f"workbench.site.{area}").blueprint)
    app.jinja_env.globals["menu"] = {area: title for area, title in areas.items() if title}
    app.register_error_handler(UserError, _explain)
    app.register_error_handler(HTTPException, _show_http_error)
    app.after_request(_add_guard_headers)
    app.teardown_appcontext(close_workspace)
    app.config.update(config)
    return app


def _explain(error: UserError) -> ResponseReturnValue:
    if request.is_json:
        return {"error": str(error)}, 400
    if request.method == "POST":
        flash(str(error), "danger")
        back = request.referrer or ""
        return redirect(back if back.startswith(request.host_url) else url_for("overview.index"))
    return render_template("error.html", title="This page cannot be shown", message=str(error)), 400


def _show_http_error(error: HTTPException) -> ResponseReturnValue:
    if request.is_json:
        return {"error": error.description}, error.code or 500
    return render_template("error.html", title=error.name, message=error.description), error.code or 500


def _add_guard_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response
