import json
import shutil
import stat

import httpx
import pytest

from annotation.progress import SILENT
from guidelines.errors import UserError
from workbench.addresses import free_port
from workbench.labelstudio.server import TOKEN_SECRET, running_url
from workbench.labelstudio.switching import connect_to
from workbench.labelstudio.sync import synchronise
from workbench.rounds.team import add_annotator
from workbench.secrets import SECRETS_FILE, own_secret
from workbench.workspace import Workspace


def test_a_personal_access_token_works_too(host, api, cli, workspace):
    token = api.post("/api/token/").raise_for_status().json()["token"]
    cli("connect", f"{running_url(host)}/projects/?page=1", "--token", f"\u200b{token} ")
    assert json.loads(cli("annotators", "add", "with-token", "--json").stdout)["password"]
    assert token not in (workspace.root / "workbench.toml").read_text()
    assert stat.S_IMODE((workspace.root / SECRETS_FILE).stat().st_mode) == 0o600


def test_a_wrong_token_or_a_silent_server_is_named_and_changes_no_setting(host, cli, workspace):
    settings = (workspace.root / "workbench.toml").read_text()
    assert "refuses the access token" in cli("connect", running_url(host), "--token", "wrong", fails=True).output
    assert "does not answer" in cli("connect", f"http://127.0.0.1:{free_port()}", "--token", "t", fails=True).output
    assert (workspace.root / "workbench.toml").read_text() == settings


def test_adding_an_annotator_twice_keeps_one_account_and_one_link(hire):
    first, second = hire("added twice"), hire("Added Twice")
    assert first.password
    assert (second.name, second.email, second.link, second.password) == (first.name, first.email, first.link, None)


def test_nobody_can_sign_up_without_an_invitation(host):
    with httpx.Client(base_url=running_url(host)) as visitor:
        visitor.get("/user/signup/")
        form = {
            "email": "x@example.org",
            "password": "a-long-password",
            "csrfmiddlewaretoken": visitor.cookies["csrftoken"],
        }
        assert visitor.post("/user/signup/", data=form).status_code == 403


def test_a_copy_keeps_off_the_originals_projects(host, hire, workspace, tmp_path):
    link = hire("annotator-a").link
    copy = Workspace(shutil.copytree(workspace.root, tmp_path / "copy"))
    with pytest.raises(UserError, match="is a copy of"):
        synchronise(copy, SILENT)
    connect_to(copy, SILENT, running_url(host), own_secret(host, TOKEN_SECRET))
    assert add_annotator(copy, SILENT, "annotator-a").link not in (link, None)


def test_a_workspace_gets_back_into_its_own_server_when_legacy_tokens_are_switched_off(host, api):
    api.post("/api/jwt/settings", json={"api_tokens_enabled": True, "legacy_api_tokens_enabled": False})
    assert api.get("/api/users/").status_code == 401
    synchronise(host, SILENT)
    assert api.get("/api/users/").status_code == 200
