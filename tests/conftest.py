import json
import shutil
import threading
from pathlib import Path

import pytest
import waitress
from click.testing import CliRunner
from hypothesis import settings

from guidelines.loader import Guidelines
from workbench.cli import main
from workbench.site.app import create_app
from workbench.store.users import add_user
from workbench.workspace import Workspace

PASSWORD = "a password for tests"

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """Public data sets, which may not be committed; see docs/development.md."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def polymer():
    return Guidelines.starter("polymer")


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.create(tmp_path / "workspace", encoder="fast")
    yield workspace
    workspace.close()


@pytest.fixture
def cli(workspace):
    """Runs a command in the workspace and checks that it succeeds, or fails with a message and no traceback."""

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, ["-w", str(workspace.root), *map(str, arguments)], catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    return write


@pytest.fixture
def app(workspace):
    add_user(workspace.db, "operator", PASSWORD)
    return create_app(workspace.root, TESTING=True)


@pytest.fixture
def site(app):
    """A signed-in test client whose forms need no CSRF token."""
    app.config["WTF_CSRF_ENABLED"] = False
    client = app.test_client()
    client.post("/sign-in", data={"name": "operator", "password": PASSWORD})
    return client


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        # Without a browser on the PATH, Playwright uses its own, which `make test` installs.
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def page(app, browser):
    """Chromium at laptop size, signed in to the site, which waitress serves. Addresses are relative to the site."""
    server = waitress.create_server(app, host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    address = f"http://127.0.0.1:{server.effective_port}"
    page = browser.new_page(base_url=address, viewport={"width": 1366, "height": 768})
    faults = []
    page.on("pageerror", faults.append)
    page.goto("/sign-in")
    page.fill("#name", "operator")
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("/")
    yield page
    page.context.close()
    server.trigger.pull_trigger(server.close)
    assert not faults
