import json
import shutil
import subprocess

import pytest
from huggingface_hub import constants

from workbench.addresses import free_port
from workbench.secrets import own_secret, save_secret
from workbench.settings import change_setting


@pytest.fixture
def faults(cli, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def faults(expected=True):
        report = json.loads(cli("doctor", "--json", fails=expected).stdout)
        assert report["ok"] != expected
        assert {"workspace", "GPU", "extras"} <= {check["check"] for check in report["checks"]}
        return {
            each["check"]: f"{each['found']} {each['mend']}" for each in report["checks"] if each["state"] == "fault"
        }

    return faults


def test_a_new_workspace_has_no_fault(faults, cli):
    assert faults(expected=False) == {}
    assert "passes the integrity check" in cli("doctor").stdout


def test_damage_that_no_command_has_met_is_found(labelled, garble, faults, monkeypatch):
    monkeypatch.setattr("workbench.store.database.ALWAYS_CHECKED_BYTES", 0)
    garble("annotations")
    assert "workbench restore" in faults()["workspace"]


def test_a_table_that_somebody_dropped_is_named(workspace, faults, cli):
    workspace.db.execute("drop table tokens")
    assert "lacks tokens" in faults()["workspace"]
    assert "is damaged" in cli("tokens", "list", fails=True).output


def test_each_fault_is_named_though_there_are_several(workspace, faults):
    url = f"http://127.0.0.1:{free_port()}"
    change_setting(workspace.root, "label_studio", "url", url)
    save_secret(workspace, f"token for {url}", "a-token-to-keep-quiet")
    change_setting(workspace.root, "training", "encoder", "nobody/no-such-encoder")
    change_setting(workspace.root, "training", "model", "model-7")
    (workspace.root / "guidelines" / "properties.csv").write_text("wrong,columns\n1,2\n")
    found = faults()
    assert found.keys() == {"guidelines", "models", "Label Studio", "encoder"}
    assert ("does not answer" in found["Label Studio"], "training.encoder" in found["encoder"]) == (True, True)
    assert "keep-quiet" not in str(found)


def test_the_advice_on_readable_secrets_mends_them(workspace, faults):
    own_secret(workspace, "site key")
    (workspace.root / "secrets.json").chmod(0o644)
    subprocess.run(faults()["secrets"].partition("Run: ")[2], shell=True, check=True)
    assert faults(expected=False) == {}


def test_half_an_encoder_is_a_fault(workspace, faults):
    (workspace.root / "bert").mkdir()
    (workspace.root / "bert" / "config.json").write_text("{}")
    change_setting(workspace.root, "training", "encoder", "bert")
    assert "lacks model.safetensors" in faults()["encoder"]


def test_a_named_folder_that_is_no_workspace_is_a_fault(workspace, faults):
    shutil.rmtree(workspace.root)
    assert "not a workspace" in faults()["workspace"]
