"""Signing in. Every page needs it unless it is listed here."""

from flask import Blueprint, Flask, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from workbench.site.context import current_workspace
from workbench.store.users import password_matches, session_key

OPEN_ENDPOINTS = {"auth.sign_in", "static", "bootstrap.static"}

blueprint = Blueprint("auth", __name__)


class User(UserMixin):  # type: ignore[misc]
    def __init__(self, key: str) -> None:
        self.id = key
        self.name = key.partition(":")[2]


def install(app: Flask) -> None:
    LoginManager(app).user_loader(_load_user)
    app.before_request(_require_sign_in)
    app.register_blueprint(blueprint)


def _load_user(key: str) -> User | None:
    user = User(key)
    return user if session_key(current_workspace().db, user.name) == key else None


def _require_sign_in() -> ResponseReturnValue | None:
    if request.endpoint in OPEN_ENDPOINTS or current_user.is_authenticated:
        return None
    if request.is_json:
        return {"error": "You are signed out. Sign in again in another tab, then repeat this step."}, 401
    # Only a known page is remembered, so signing in never leads to another site.
    if request.method == "GET" and request.endpoint and "text/html" in request.accept_mimetypes.values():
        session["wanted"] = request.script_root + request.full_path.removesuffix("?")
    return redirect(url_for("auth.sign_in"))


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("sign_in.html")
    db = current_workspace().db
    name = request.form.get("name", "").strip()
    key = session_key(db, name)
    if key is None or not password_matches(db, name, request.form.get("password", "")):
        flash("That name and password do not match.", "danger")
        return render_template("sign_in.html"), 401
    login_user(User(key))
    return redirect(session.pop("wanted", url_for("overview.index")))


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for("auth.sign_in"))
