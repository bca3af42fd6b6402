"""Signing in, and holding every request to the table in access.py."""

from collections.abc import Hashable
from datetime import timedelta
from typing import Any

from flask import Blueprint, Flask, abort, current_app, flash, redirect, render_template, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf.csrf import CSRFProtect
from itsdangerous import BadData, URLSafeSerializer
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized
from werkzeug.wrappers import Request

from workbench.site.access import API_AREA, OPEN_ENDPOINTS, needed_role, open_to_tokens
from workbench.site.context import current_workspace
from workbench.site.throttle import Throttle
from workbench.store.tokens import account_of_token
from workbench.store.users import NAME_CHARACTERS, Account, account_of_session, authenticate

TRIES_PER_NAME = 5
TRIES_PER_ADDRESS = 20
BROWSER_MEMORY = timedelta(days=365)

blueprint = Blueprint("auth", __name__)


class User(UserMixin):  # type: ignore[misc]
    def __init__(self, account: Account) -> None:
        self.id, self.name, self.role = account.session_key, account.name, account.role


class Sessions(SecureCookieSessionInterface):
    """A request with a token has no session. So it needs no CSRF check, and cannot earn a cookie."""

    def open_session(self, app: Flask, request: Any) -> Any:
        return self.session_class() if _token(request) is not None else super().open_session(app, request)

    def save_session(self, app: Flask, session: Any, response: Any) -> None:
        if _token() is None:
            super().save_session(app, session, response)


def install(app: Flask) -> None:
    app.session_interface = Sessions()
    logins = LoginManager(app)
    logins.user_loader(_user_of_session)
    logins.request_loader(_user_of_token)
    app.config["WTF_CSRF_CHECK_DEFAULT"] = False
    CSRFProtect(app)
    app.extensions["throttle"] = Throttle()
    app.before_request(_guard)
    app.add_template_global(may)
    app.register_blueprint(blueprint)


def may(endpoint: str) -> bool:
    """Whether the user may open this page or send this form. False too for an endpoint that does not exist."""
    if endpoint not in current_app.view_functions or not current_user.is_authenticated:
        return False
    has_page = any("GET" in (rule.methods or ()) for rule in current_app.url_map.iter_rules(endpoint))
    return bool(current_user.role.includes(needed_role(endpoint, "GET" if has_page else "POST")))


def wants_json() -> bool:
    return request.is_json or _token() is not None or request.path.startswith(f"/{API_AREA}/")


def check_password(name: str, password: str) -> Account | None:
    """Throttled alike whether or not anybody has the name."""
    throttle, limits = current_app.extensions["throttle"], _limits(name)
    if seconds := throttle.attempt(limits):
        raise TooManyRequests(f"Too many wrong passwords. Try again in {seconds} seconds.", retry_after=seconds)
    if account := authenticate(current_workspace().db, name, password):
        throttle.succeeded(limits)
    return account


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    account = check_password(request.form.get("name", "").strip(), request.form.get("password", ""))
    if account is None:
        flash("That name and password do not match.", "danger")
        return render_template("sign_in.html"), 401
    response = redirect(session.pop("wanted", url_for("overview.index")))
    login_user(User(account))
    response.set_cookie(
        _browser_cookie(),
        _signer().dumps(account.name.casefold()),
        max_age=BROWSER_MEMORY,
        secure=current_app.config["SESSION_COOKIE_SECURE"],
        httponly=True,
        samesite="Strict",
    )
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for("auth.sign_in"))


def _guard() -> ResponseReturnValue | None:
    endpoint, method = request.endpoint, request.method
    if endpoint not in OPEN_ENDPOINTS:
        if not current_user.is_authenticated:
            return _ask_to_sign_in()
        if endpoint is None:
            return None  # No route matches, so an error page follows.
        if not current_user.role.includes(role := needed_role(endpoint, method)):
            abort(403, f"This needs the role {role}, and yours is {current_user.role}. An operator can change that.")
    if _token() is None:
        if current_app.config["WTF_CSRF_ENABLED"]:
            current_app.extensions["csrf"].protect()
    elif not open_to_tokens(str(endpoint), method):
        abort(403, "A token only reads data. Sign in to do this.")
    return None


def _ask_to_sign_in() -> ResponseReturnValue:
    if wants_json():
        in_a_page = request.is_json and _token() is None and request.blueprint != API_AREA
        raise Unauthorized(
            "You are signed out. Sign in again in another tab, then repeat this step."
            if in_a_page
            else "Send a valid token in the header `Authorization: Bearer TOKEN`. Your account's page makes one.",
            www_authenticate=WWWAuthenticate("bearer"),
        )
    # Only a known page is remembered, so signing in never leads to another site.
    if request.method == "GET" and request.endpoint and "text/html" in request.accept_mimetypes.values():
        session["wanted"] = request.script_root + request.full_path.removesuffix("?")
    return redirect(url_for("auth.sign_in"))


def _limits(name: str) -> dict[Hashable, int]:
    """Browsers where this person has signed in before have tries of their own, which nobody else can use up."""
    name = name.casefold()[: 3 * NAME_CHARACTERS]
    try:
        known_name = _signer().loads(request.cookies.get(_browser_cookie(), ""))
    except BadData:
        known_name = None
    if known_name == name:
        return {("browser", name): TRIES_PER_NAME}
    return {("name", name, request.remote_addr): TRIES_PER_NAME, ("address", request.remote_addr): TRIES_PER_ADDRESS}


def _browser_cookie() -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}-browser"


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="known browser")


def _token(sent: Request = request) -> str | None:
    scheme, _, token = sent.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _user_of_session(session_key: str) -> User | None:
    account = account_of_session(current_workspace().db, session_key)
    return User(account) if account else None


def _user_of_token(_request: object) -> User | None:
    token = _token()
    account = account_of_token(current_workspace().db, token) if token else None
    return User(account) if account else None
