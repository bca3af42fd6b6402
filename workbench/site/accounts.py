"""The operators' page of users and their tokens."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from guidelines.errors import UserError
from workbench.roles import Role
from workbench.secrets import new_password
from workbench.site.context import current_workspace
from workbench.site.profile import show_once
from workbench.store.tokens import list_tokens, revoke_token
from workbench.store.users import add_user, all_accounts, remove_user, set_password, set_role

PASS_IT_ON = "Pass it on in private. They can choose another under Account."

blueprint = Blueprint("accounts", __name__, url_prefix="/users")


@blueprint.get("/")
def index() -> str:
    db = current_workspace().db
    return render_template("accounts/index.html", accounts=all_accounts(db), tokens=list_tokens(db), roles=list(Role))


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    password = new_password()
    account = add_user(current_workspace().db, request.form["name"], password, _chosen_role())
    return show_once(f"The password of {account.name}", password, PASS_IT_ON)


@blueprint.post("/password")
def renew_password() -> ResponseReturnValue:
    password = new_password()
    account = set_password(current_workspace().db, request.form["name"], password)
    return show_once(f"The new password of {account.name}", password, PASS_IT_ON)


@blueprint.post("/role")
def change_role() -> ResponseReturnValue:
    name, role = request.form["name"], _chosen_role()
    set_role(current_workspace().db, name, role)
    return _done(f"{name} has the role {role}.")


@blueprint.post("/remove")
def remove() -> ResponseReturnValue:
    remove_user(current_workspace().db, request.form["name"])
    return _done(f"{request.form['name']} can no longer sign in. Their decisions stay.")


@blueprint.post("/tokens/<int:number>/revoke")
def revoke(number: int) -> ResponseReturnValue:
    revoke_token(current_workspace().db, number)
    return _done(f"Token {number} no longer works.")


def _chosen_role() -> Role:
    if request.form["role"] not in list(Role):
        raise UserError(f"Choose one of the roles: {', '.join(Role)}.")
    return Role(request.form["role"])


def _done(message: str) -> ResponseReturnValue:
    flash(message, "success")
    return redirect(url_for("accounts.index"))
