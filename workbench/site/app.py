"""The application factory."""

import hashlib
from importlib import import_module
from pathlib import Path
from typing import Any

from flask import Flask, Response
from flask_bootstrap import Bootstrap5

from workbench.secrets import own_secret
from workbench.site import auth, display, errors
from workbench.site.context import close_workspace
from workbench.workspace import Workspace

# The menu's groups, and in each the areas with the titles under which their `index` views stand.
MENU = {
    "Corpus": {"upload": "Import", "relevance": "Relevance", "synonyms": "Synonyms"},
    "Labelling": {
        "rounds": "Rounds",
        "agreement": "Agreement",
        "adjudication": "Adjudication",
        "guidelines": "Guidelines",
        "models": "Models",
    },
    "Data": {
        "records": "Records",
        "plots": "Plots",
        "entities": "Entities",
        "curation": "Review",
        "prediction": "Prediction",
        "changes": "Runs",
    },
}
# For a role that cannot open the area's index.
OTHER_WAYS_IN = {"curation": {"curation.releases": "Releases"}}
AREAS = ["overview", *(area for group in MENU.values() for area in group), "api", "jobs", "accounts", "profile"]
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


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
    auth.install(app)
    display.install(app)
    for area in AREAS:
        app.register_blueprint(import_module(f"workbench.site.{area}").blueprint)
    app.add_template_global(_menu, "menu")
    errors.install(app)
    app.after_request(_add_guard_headers)
    app.teardown_appcontext(close_workspace)
    app.config.update(config)
    return app


def _menu() -> dict[str, dict[str, str]]:
    """The endpoints that the user may open, with their titles."""
    groups: dict[str, dict[str, str]] = {group: {} for group in MENU}
    for group, areas in MENU.items():
        for area, title in areas.items():
            choices = [(f"{area}.index", title), *OTHER_WAYS_IN.get(area, {}).items()]
            groups[group].update([choice for choice in choices if auth.may(choice[0])][:1])
    return {group: items for group, items in groups.items() if items}


def _add_guard_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response
