"""What the site answers when something goes wrong."""

from flask import Flask, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import AnonymousUserMixin
from werkzeug.exceptions import HTTPException

from guidelines.errors import UserError
from workbench.faults import explain
from workbench.site.auth import wants_json


def install(app: Flask) -> None:
    app.register_error_handler(UserError, _show_user_error)
    app.register_error_handler(HTTPException, _show_http_error)
    app.register_error_handler(Exception, _show_fault)


def _show_user_error(error: UserError) -> ResponseReturnValue:
    if "workspace" not in g:  # It could not be opened.
        return _show_fault(error)
    if request.method == "POST" and not wants_json():
        flash(str(error), "danger")
        back = request.referrer or ""
        return redirect(back if back.startswith(request.host_url) else url_for("overview.index"))
    return _answer("This page cannot be shown", str(error)), 400


def _show_http_error(error: HTTPException) -> ResponseReturnValue:
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    return _answer(error.name, str(error.description)), error.code or 500, headers


def _show_fault(error: Exception) -> ResponseReturnValue:
    if (message := explain(error)) is None:
        raise error
    # Where looking up the user is what failed, the error page must not try it again.
    g.setdefault("_login_user", AnonymousUserMixin())
    return _answer("The workspace cannot be used just now", message), 503


def _answer(title: str, message: str) -> str | dict[str, str]:
    return {"error": message} if wants_json() else render_template("error.html", title=title, message=message)
