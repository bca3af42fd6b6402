import json
import shutil

import pytest

from annotation.progress import SILENT, Progress
from training import pretraining
from workbench.models.current import current_model
from workbench.models.pretrain import pretrain_encoder
from workbench.models.train import train_model
from workbench.store.documents import Paper, add_paper
from workbench.workspace import Workspace


@pytest.fixture
def corpus(workspace, rows, label):
    label(rows(10))
    for row in rows(10, 50):
        add_paper(workspace.db, Paper(row["text"], row["id"], None, None, None), "test")


@pytest.mark.parametrize(("kind", "new_head"), [("BertForMaskedLM", False), ("BertModel", True)])
def test_loss_falls_and_the_encoder_trains_a_model_after_a_move(
    workspace, corpus, tiny_bert, cli, tmp_path, kind, new_head
):
    report = json.loads(cli("pretrain", "--encoder", tiny_bert(kind), "--epochs", 8, "--json").stdout)
    assert report["loss_after"] < report["loss_before"]
    assert (report["encoder"], report["new_head"]) == ("encoder-1", new_head)
    moved = Workspace(shutil.copytree(workspace.root, tmp_path / "moved"))
    shutil.rmtree(workspace.root / "encoders")
    train_model(moved, SILENT, "encoder-1", "linear", epochs=1)
    assert current_model(moved).encoder == "encoder-1"


def test_held_out_documents_and_their_near_duplicates_are_never_read(
    workspace, corpus, tiny_bert, rows, label, monkeypatch
):
    label(
        [{**row, "id": f"{row['id']}-test", "text": row["text"] + " and a line more"} for row in rows(10, 13)], "test"
    )
    read = []
    subwords = pretraining.MaskedWords._subwords
    monkeypatch.setattr(
        pretraining.MaskedWords, "_subwords", lambda self, texts: read.extend(texts) or subwords(self, texts)
    )
    pretrain_encoder(workspace, SILENT, str(tiny_bert("BertModel")))
    query = "select text from splits join documents on key = document where split = 'dev' and fixed"
    drawn = {text for (text,) in workspace.db.execute(query)}
    assert drawn
    assert set(read) == {row["text"] for row in [*rows(10), *rows(13, 50)]} - drawn


def test_an_interrupted_run_ends_as_an_undisturbed_one_even_after_an_import(
    workspace, corpus, tiny_bert, cli, monkeypatch
):
    class Interrupting(Progress):
        steps = None

        def stage(self, name, total=None):
            self.steps = 4 if name.startswith("Pretraining") else None

        def advance(self, steps=1):
            if self.steps is not None:
                self.steps -= 1
                if not self.steps:
                    raise KeyboardInterrupt

    monkeypatch.setattr(pretraining, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(pretraining, "SAVING_SHARE", float("inf"))
    encoder = str(tiny_bert("BertModel"))
    pretrain_encoder(workspace, SILENT, encoder)
    with pytest.raises(KeyboardInterrupt):
        pretrain_encoder(workspace, Interrupting(), encoder)
    add_paper(workspace.db, Paper("An abstract that came later.", None, None, None, None), "test")
    assert "Resuming after step 4" in cli("pretrain", "--encoder", encoder).stderr
    first, second = (
        (workspace.root / f"encoders/encoder-{number}/model.safetensors").read_bytes() for number in (1, 2)
    )
    assert first == second


def test_what_cannot_be_pretrained_is_explained(cli):
    assert "--encoder compact" in cli("pretrain", fails=True).stderr
    assert "at least 20 abstracts" in cli("pretrain", "--encoder", "compact", fails=True).stderr


def test_the_loss_equals_the_one_that_transformers_computes(tiny_bert, rows):
    learner = pretraining.MaskedWords(str(tiny_bert("BertForMaskedLM")))
    first, *_ = learner._masked_rows([row["text"] for row in rows(8)])
    assert learner._losses(first).mean().item() == pytest.approx(learner.model(**first).loss.item())
