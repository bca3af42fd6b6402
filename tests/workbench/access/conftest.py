from functools import partial

import pytest
from werkzeug.security import generate_password_hash

from tests.conftest import PASSWORD
from workbench.roles import Role
from workbench.store import users


@pytest.fixture
def quick_hashes(monkeypatch):
    monkeypatch.setattr(users, "generate_password_hash", partial(generate_password_hash, method="pbkdf2:sha256:1"))


@pytest.fixture
def signed_in(quick_hashes, app, workspace):
    """A client of a user with this role, who is named after it."""

    def sign_in(role):
        if role not in users.user_names(workspace.db):
            users.add_user(workspace.db, role, PASSWORD, Role(role))
        app.config["WTF_CSRF_ENABLED"] = False
        client = app.test_client()
        assert client.post("/sign-in", data={"name": role, "password": PASSWORD}).status_code == 302
        return client

    return sign_in
