import json
import re
import stat

import pytest

from tests.conftest import PASSWORD
from workbench.store.users import password_matches


def secret(answer):
    assert answer.headers["Cache-Control"] == "no-store"
    return re.search(r'id="secret">([^<]+)', answer.text)[1]


def status_with(app, token):
    return app.test_client().get("/records/", headers={"Authorization": f"Bearer {token}"}).status_code


def roles(cli):
    return {user["name"]: user["role"] for user in json.loads(cli("users", "list", "--json").stdout)}


def test_a_new_workspace_has_no_user_and_the_first_is_its_operator(quick_hashes, cli):
    assert roles(cli) == {}
    passwords = {cli("users", "add", *user).stdout.split()[-1] for user in ("a", "b", ("c", "--role", "curator"))}
    assert (roles(cli), len(passwords)) == ({"a": "operator", "b": "viewer", "c": "curator"}, 3)
    assert "already" in cli("users", "add", "A", fails=True).output
    assert "printable" in cli("users", "add", "two\nlines", fails=True).output


def test_the_last_operator_stays(cli, signed_in):
    site = signed_in("operator")
    assert "only operator" in cli("users", "remove", "Operator", fails=True).output
    assert "only operator" in cli("users", "role", "operator", "curator", fails=True).output
    assert "only operator" in site.post("/users/remove", data={"name": "operator"}, follow_redirects=True).text
    cli("users", "add", "heir", "--role", "operator")
    site.post("/users/remove", data={"name": "operator"})
    assert roles(cli) == {"heir": "operator"}


@pytest.mark.parametrize("change", [("password", "curator"), ("role", "CURATOR", "viewer"), ("remove", "curator")])
def test_a_change_ends_that_users_sessions_and_tokens_at_once(app, cli, signed_in, change):
    curator, other = signed_in("curator"), signed_in("viewer")
    tokens = [cli("tokens", "add", name).stdout.strip() for name in ("curator", "viewer")]
    assert [status_with(app, token) for token in tokens] == [200, 200]
    cli("users", *change)
    if change[0] == "remove":
        cli("users", "add", "curator")
    assert (curator.get("/").location, other.get("/").status_code) == ("/sign-in", 200)
    assert [status_with(app, token) for token in tokens] == [401, 200]


def test_a_token_is_revoked_by_its_user_or_an_operator_only(app, signed_in):
    viewer, curator, operator = map(signed_in, ("viewer", "curator", "operator"))
    first, second = (secret(viewer.post("/account/tokens", data={"purpose": "my notebook"})) for _ in range(2))
    assert "my notebook</td>" not in curator.get("/account/").text
    curator.post("/account/tokens/1/revoke")
    assert status_with(app, first) == 200
    viewer.post("/account/tokens/1/revoke")
    assert (status_with(app, first), status_with(app, second)) == (401, 200)
    operator.post("/users/tokens/2/revoke")
    assert status_with(app, second) == 401


def test_a_user_chooses_a_password_and_stays_signed_in_only_here(workspace, signed_in):
    here, elsewhere, chosen = signed_in("viewer"), signed_in("viewer"), "a longer one, with spaces"
    for present, new, again in (("wrong", chosen, chosen), (PASSWORD, "short", "short"), (PASSWORD, chosen, "other")):
        here.post("/account/password", data={"present": present, "new": new, "again": again})
        assert password_matches(workspace.db, "viewer", PASSWORD)
    here.post("/account/password", data={"present": PASSWORD, "new": chosen, "again": chosen})
    assert password_matches(workspace.db, "viewer", chosen)
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)


def test_no_password_or_token_is_kept_and_their_hashes_only_for_the_owner(workspace, site):
    password = secret(site.post("/users/add", data={"name": "curator-a", "role": "curator"}))
    token = secret(site.post("/account/tokens", data={"purpose": "a test"}))
    assert password_matches(workspace.db, "curator-a", password)
    for path in filter(lambda path: path.is_file(), workspace.root.rglob("*")):
        content = path.read_bytes()
        assert password.encode() not in content and token.encode() not in content
        if b"scrypt:" in content or b"site key" in content:
            assert stat.S_IMODE(path.stat().st_mode) == 0o600, path


def test_errors_of_the_api_are_json(app, signed_in):
    answers = [app.test_client().get("/api/records"), signed_in("viewer").get("/api/nothing")]
    assert [(answer.status_code, list(answer.json)) for answer in answers] == [(401, ["error"]), (404, ["error"])]
