import json
import shutil
import zipfile

import pytest

from annotation.documents import Document
from training.adoption import Checkpoint
from training.optimised.report import Optimisation
from training.word_classifier import TaggedWord, spans_from_tags
from workbench.models.current import current_model, load_model
from workbench.models.data import labelled_data
from workbench.models.transfer import export_model
from workbench.workspace import Workspace


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("ORGANIC ORGANIC O INORGANIC", [(0, 2, "ORGANIC"), (3, 4, "INORGANIC")]),
        ("B-X I-X B-X I-Y", [(0, 2, "X"), (2, 3, "X"), (3, 4, "Y")]),
        ("S-X B-X E-X I-X", [(0, 1, "X"), (1, 3, "X"), (3, 4, "X")]),
        ("B-X L-X U-X O", [(0, 2, "X"), (2, 3, "X")]),
    ],
)
def test_every_tag_scheme_is_read(tags, spans):
    words = [TaggedWord((place, place + 1), tag, 1.0) for place, tag in enumerate(tags.split())]
    assert [(span.start, span.end, span.label) for span in spans_from_tags(words)] == spans


def test_an_adopted_pickle_becomes_safetensors_and_tags_past_its_window(workspace, bad_checkpoint, cli):
    assert "lacks: PER" in cli("models", "adopt", bad_checkpoint).stderr
    assert {file.suffix for file in (workspace.root / "models/model-1").iterdir()} <= {".json", ".safetensors", ".txt"}
    text = "🧪 polystyrene films " * 50
    long, blank = load_model(workspace).tag([Document("long", text), Document("blank", " ")])
    assert [text[span.start : span.end] for span in long] == text.split()
    assert ({span.label for span in long}, blank) == ({"ORGANIC_MATERIAL"}, [])


def test_an_adopted_checkpoint_tags_in_a_graph_as_in_torch(workspace, tiny_bert, rows, label, cli):
    source = tiny_bert("BertForTokenClassification", ("O", "B-POLYMER", "I-POLYMER"))
    label(rows(1), "dev")
    cli("models", "adopt", source)
    folder = workspace.root / "models/model-1"
    assert Optimisation.of(folder).precision == "float32"
    texts = ("", "PLA", " ".join(row["text"] for row in rows(5, 9)))
    documents = [Document("d", text) for text in texts]
    ours, theirs = load_model(workspace).tag(documents), Checkpoint(str(folder)).calibrated(folder, "").tag(documents)
    assert ours == theirs
    assert len(ours[-1]) > 5
    assert [span.score for span in ours[-1]] == pytest.approx([span.score for span in theirs[-1]], abs=1e-4)


def test_labels_are_mapped_on_request(workspace, tiny_bert, cli):
    people = tiny_bert("BertForTokenClassification", ("O", "PER"), always="PER")
    assert "--map THEIRS=OURS" in cli("models", "adopt", people, fails=True).stderr
    assert "no label PERSON" in cli("models", "adopt", people, "--map", "PERSON=POLYMER", fails=True).stderr
    assert "no label RESIN" in cli("models", "adopt", people, "--map", "PER=RESIN", fails=True).stderr
    assert list((workspace.root / "models").iterdir()) == []
    cli("models", "adopt", people, "--map", "PER=polymer")
    assert [span.label for span in load_model(workspace).tag([Document("d", "two words")])[0]] == ["POLYMER"]


def test_a_bare_encoder_is_not_adopted(tiny_bert, cli):
    assert "no trained layer" in cli("models", "adopt", tiny_bert("BertModel"), fails=True).stderr


def test_a_moved_model_tags_alike_and_is_not_validated_on_what_it_learned(
    trained_once, workspace, tmp_path, rows, label, cli
):
    origin = Workspace(trained_once)
    export_model(origin, "model-1", tmp_path / "model.zip")
    with zipfile.ZipFile(tmp_path / "model.zip", "a") as archive:
        assert not any(rows(1)[0]["text"].encode() in archive.read(name) for name in archive.namelist())
        archive.writestr("pytorch_model.bin", "a pickle")
    label(rows(24))
    assert json.loads(cli("models", "import", tmp_path / "model.zip", "--json").stdout)["validation"] is None
    assert not (workspace.root / "models/model-1/pytorch_model.bin").exists()
    documents = [Document(row["id"], row["text"]) for row in rows(50, 53)]
    assert load_model(workspace).tag(documents) == load_model(origin).tag(documents)
    label(rows(50, 60))
    drawn = [int(document.id[1:]) for document in labelled_data(workspace).split.on("dev").values()]
    assert min(drawn) >= 50


def test_a_folder_straight_from_the_trainer_is_imported(trained_once, workspace, tmp_path, rows, label, jsonl, cli):
    ignored = shutil.ignore_patterns("card.json", "trained-on.json")
    shutil.copytree(trained_once / "models/model-1", tmp_path / "bare", ignore=ignored)
    label(rows(24, 32), "dev")
    cli("models", "import", tmp_path / "bare")
    assert current_model(workspace).f1 == current_model(Workspace(trained_once)).f1
    assert "training data of model-1 is unknown" in cli("evaluate", jsonl("dev.jsonl", rows(2))).stderr


def test_what_is_not_a_model_is_refused_and_leaves_nothing(trained_once, workspace, bad_checkpoint, tmp_path, cli):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    broken = shutil.copytree(trained_once / "models/model-1", tmp_path / "broken")
    (broken / "tagger.safetensors").write_bytes(b"cut")
    for source, cause in ((tmp_path / "cut.zip", "zip file"), (bad_checkpoint, "models adopt"), (broken, "complete")):
        assert cause in cli("models", "import", source, fails=True).stderr
    assert (current_model(workspace), list((workspace.root / "models").iterdir())) == (None, [])


def test_export_overwrites_nothing(trained, tmp_path, cli):
    earlier = tmp_path / "earlier.zip"
    earlier.write_text("kept")
    assert "exists" in cli("models", "export", "model-1", earlier, fails=True).stderr
    assert earlier.read_text() == "kept"
