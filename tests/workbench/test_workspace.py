import sqlite3
import subprocess
import sys

import pytest

from guidelines.errors import UserError
from workbench.settings import change_setting
from workbench.workspace import Workspace


def test_init_never_overwrites_a_workspace(workspace, cli):
    assert "exists already" in cli("init", workspace.root, fails=True).output


def test_a_team_can_bring_its_own_ontology(tmp_path):
    (tmp_path / "soil.toml").write_text('name = "soil"\n[[labels]]\nname = "CROP"\ndescription = "A plant."\n')
    guidelines = Workspace.create(tmp_path / "soil", str(tmp_path / "soil.toml")).guidelines
    assert guidelines.ontology.names == ("CROP",)
    assert "## CROP\n\nA plant." in guidelines.text


def test_an_unknown_ontology_leaves_nothing_behind(tmp_path):
    with pytest.raises(UserError, match=r"Choose .*polymer"):
        Workspace.create(tmp_path / "new", "metals")
    assert not (tmp_path / "new").exists()


def test_a_misspelt_setting_is_named(workspace):
    change_setting(workspace.root, "rounds", "sise", 3)
    with pytest.raises(UserError, match="sise"):
        _ = Workspace(workspace.root).settings


@pytest.mark.parametrize("statement", ["delete from annotations", "update annotations set note = 'x'"])
def test_annotations_cannot_be_changed_in_place(workspace, cli, jsonl, statement):
    cli("labels", "import", jsonl("labels.jsonl", [{"id": "d", "text": "Some words.", "spans": []}]))
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        workspace.db.execute(statement)


def test_help_loads_nothing_heavy():
    code = "import sys, workbench.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "pandas", "numpy", "label_studio_sdk", "flask", "pint"} & set(loaded)


@pytest.mark.parametrize("command", [("export", "-o"), ("labels", "export", "-o"), ("agreement", "--csv")])
@pytest.mark.parametrize("name", ["workbench.db", "guidelines/properties.csv"])
def test_no_export_overwrites_the_workspace(workspace, cli, command, name):
    before = (workspace.root / name).read_bytes()
    assert "belongs to a workspace" in cli(*command, workspace.root / name, fails=True).output
    assert (workspace.root / name).read_bytes() == before
