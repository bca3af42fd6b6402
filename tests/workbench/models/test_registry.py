import json
import shutil
import subprocess
import sys

import pytest

from annotation.documents import Document
from guidelines.errors import UserError
from workbench.models.current import current_model, load_model
from workbench.models.train import train_model
from workbench.store.splits import set_split, stored_splits
from workbench.workspace import Workspace

SENTENCE = Document("s", "films were cast PLA has a strength of 55 MPa in air")


def used_by(workspace, model, split):
    query = "select id from model_documents join documents on key = document where model = ? and split = ? order by key"
    return [id for (id,) in workspace.db.execute(query, (model, split))]


def test_explicit_splits_are_used_exactly_and_the_card_says_how_the_model_was_made(trained, cli):
    assert used_by(trained, "model-1", "train") == [f"d{number}" for number in range(24)]
    assert used_by(trained, "model-1", "dev") == [f"d{number}" for number in range(24, 32)]
    card = json.loads(cli("models", "show", "model-1", "--json").stdout)
    assert card["data"]["guideline_version"] == trained.guidelines.version
    assert card["data"]["annotators"] == ["annotator-a"]
    assert (card["recipe"]["seed"], card["recipe"]["epochs"], card["test"]["documents"]) == (0, 3, 3)
    low, high = card["validation"]["labels"]["POLYMER"]["f1_interval"]
    assert 50 < low <= card["validation"]["labels"]["POLYMER"]["f1"] <= high
    assert "Calibration error" in cli("models", "show", "model-1").stdout
    assert "model-1 (current)" in cli("models", "list").stdout


def test_asking_for_the_current_model_loads_no_torch(trained):
    code = (
        "import sys, pathlib; from workbench.workspace import Workspace; from workbench.models.current import *;"
        "print(current_model(Workspace(pathlib.Path(sys.argv[1]))).name, 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, trained.root], text=True).split() == [
        "model-1",
        "False",
    ]


def test_a_document_moves_only_until_a_model_relies_on_it(trained, rows, label):
    label(rows(40, 41), "train")
    label(rows(40, 41), "test")
    label(rows(1), "train")
    assert list(stored_splits(trained.db).values()).count("test") == 4
    with pytest.raises(UserError, match="d0 cannot move to dev"):
        set_split(trained.db, 1, "dev")


def test_a_second_round_keeps_sides_drops_leaks_and_compares_on_unseen_documents(trained, rows, label, cli):
    before = stored_splits(trained.db)
    label([{**rows(24, 25)[0], "id": "twin", "text": rows(24, 25)[0]["text"] + " indeed"}], "train")
    label([{**rows(1)[0], "id": "seen", "text": rows(1)[0]["text"] + " indeed"}], "dev")
    label(rows(40, 45))
    result = cli("train", "--epochs", 3, "--seed", 1)
    assert before.items() <= stored_splits(trained.db).items()
    assert "twin repeats d24" in result.stderr
    assert {"twin", "d0"}.isdisjoint(used_by(trained, "model-2", "train"))
    assert "seen" in used_by(trained, "model-2", "dev")
    assert "on 8 validation documents" in result.stdout
    assert current_model(trained).name == "model-2"


def test_a_worse_model_waits_for_the_operator_who_can_also_go_back(trained, bad_checkpoint, cli):
    assert "no earlier model" in cli("models", "rollback", fails=True).stderr
    assert "significantly worse than model-1" in cli("models", "adopt", bad_checkpoint).stdout
    assert current_model(trained).name == "model-1"
    assert "significantly better than model-2" in cli("models", "compare", "model-1", "model-2").stdout
    for name in ("model-2", "model-2", "model-1"):
        cli("models", "promote", name)
    assert [cli("models", "rollback").stdout.split()[0] for _ in range(2)] == ["model-2", "model-1"]
    cli("models", "rollback", fails=True)
    assert "Choose one of model-2, model-1" in cli("models", "promote", "model-9", fails=True).stderr


def test_on_few_documents_a_model_from_elsewhere_takes_over_only_if_it_scores_no_lower(
    trained_once, workspace, bad_checkpoint, rows, label, cli
):
    label(rows(24, 27), "dev")
    cli("models", "import", trained_once / "models/model-1")
    assert "So few documents" in cli("models", "adopt", bad_checkpoint).stdout
    assert current_model(workspace).name == "model-1"
    assert "model-3 is now the current model" in cli("models", "import", trained_once / "models/model-1").stdout


def test_the_setting_names_a_model_in_place_of_the_current_one(trained, bad_checkpoint, cli):
    cli("models", "adopt", bad_checkpoint)
    (trained.root / "workbench.toml").write_text('[training]\nmodel = "model-2"')
    assert (load_model(trained).name, load_model(trained, "model-1").name) == ("model-2", "model-1")
    assert "keeps model-2 in use" in cli("models", "promote", "model-1").stdout


@pytest.mark.parametrize(("moment", "again"), [("Epoch 1", "Resuming after epoch 1"), ("Scoring", "")])
def test_an_interrupted_run_leaves_no_model_and_resumes(workspace, rows, label, cli, stop_at, moment, again):
    label(rows(5))
    with pytest.raises(KeyboardInterrupt):
        train_model(workspace, stop_at(moment), epochs=2)
    assert (load_model(workspace), stored_splits(workspace.db)) == (None, {})
    result = cli("train", "--epochs", 2)
    assert again in result.stderr
    assert "Epoch 1" not in result.stderr
    assert [folder.name for folder in (workspace.root / "models").iterdir()] == ["model-1"]


def test_with_only_training_documents_the_model_has_no_score(workspace, rows, label, cli):
    label(rows(3), "train")
    assert "no validation spans" in cli("train", "--epochs", 1).stderr
    assert current_model(workspace).f1 is None
    assert len(used_by(workspace, "model-1", "train")) == 3


def test_a_model_follows_a_renamed_label(trained):
    path = trained.root / "guidelines/ontology.toml"
    path.write_text('name = "new"\n[[labels]]\nname = "RESIN"\naliases = ["POLYMER"]')
    assert [span.label for span in load_model(Workspace(trained.root)).tag([SENTENCE])[0]] == ["RESIN"]


def test_a_lost_model_is_explained_and_does_not_block_the_next(trained, bad_checkpoint, cli):
    shutil.rmtree(trained.root / "models/model-1")
    with pytest.raises(UserError, match="model-1 is missing"):
        load_model(trained)
    assert "model-2 is now the current model" in cli("models", "adopt", bad_checkpoint).stdout


def test_a_damaged_leftover_is_trained_again(workspace, rows, label, cli, stop_at):
    label(rows(3))
    with pytest.raises(KeyboardInterrupt):
        train_model(workspace, stop_at("Scoring"), epochs=1)
    (workspace.root / "models/.unfinished-fast/tagger.safetensors").write_bytes(b"cut")
    assert "Epoch 1" in cli("train", "--epochs", 1).stderr
