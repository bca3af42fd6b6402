"""A user's own password and tokens."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_user

from guidelines.errors import UserError
from workbench.site.auth import User, check_password
from workbench.site.context import current_workspace
from workbench.store.tokens import add_token, list_tokens, revoke_token
from workbench.store.users import set_password

SHORTEST_PASSWORD = 15

blueprint = Blueprint("profile", __name__, url_prefix="/account")


def show_once(title: str, secret: str, advice: str) -> ResponseReturnValue:
    """A page of its own, since a flashed message would put the secret in a cookie."""
    page = render_template("accounts/secret.html", title=title, secret=secret, advice=advice)
    return page, {"Cache-Control": "no-store"}


@blueprint.get("/")
def index() -> str:
    tokens = list_tokens(current_workspace().db, current_user.name)
    return render_template("accounts/profile.html", tokens=tokens, shortest=SHORTEST_PASSWORD)


@blueprint.post("/password")
def change_password() -> ResponseReturnValue:
    chosen = request.form["new"]
    if len(chosen) < SHORTEST_PASSWORD:
        raise UserError(f"A password takes at least {SHORTEST_PASSWORD} characters. A few words in a row will do.")
    if chosen != request.form["again"]:
        raise UserError("The two new passwords differ. Type them again.")
    if not check_password(current_user.name, request.form["present"]):
        raise UserError("That is not your present password.")
    login_user(User(set_password(current_workspace().db, current_user.name, chosen)))
    flash("Your password is changed. Your tokens and your sessions elsewhere have ended.", "success")
    return redirect(url_for("profile.index"))


@blueprint.post("/tokens")
def new_token() -> ResponseReturnValue:
    token = add_token(current_workspace().db, current_user.name, request.form["purpose"])
    return show_once("Your new token", token, "A script sends it in the header “Authorization: Bearer TOKEN”.")


@blueprint.post("/tokens/<int:number>/revoke")
def revoke(number: int) -> ResponseReturnValue:
    revoke_token(current_workspace().db, number, current_user.name)
    flash(f"Token {number} no longer works.", "success")
    return redirect(url_for("profile.index"))
