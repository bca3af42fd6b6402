import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from guidelines.loader import Guidelines
from workbench.cli import main
from workbench.workspace import Workspace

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
