import json
import shutil

import pytest

from annotation.documents import Document, LabelledDocument, Span
from annotation.progress import SILENT
from training.loading import load_tagger
from training.optimised import building
from training.optimised.report import Optimisation
from training.optimised.runtime import GraphTagger
from workbench.models.current import current_model, load_model, model_folder
from workbench.models.train import train_model
from workbench.records import extract


@pytest.fixture
def gold(rows):
    return [
        LabelledDocument(row["id"], row["text"], tuple(Span(**span) for span in row["spans"])) for row in rows(50, 90)
    ]


def optimise(workspace, gold, name="model-1"):
    labels = {label: label for label in workspace.guidelines.ontology.names}
    return building.optimise(model_folder(workspace, name), gold, [], labels)


def scored(tagged):
    return [[(span, span.score) for span in spans] for spans in tagged]


def test_int8_tags_as_the_original_does_whatever_the_batch(trained, gold):
    assert optimise(trained, gold).precision == "int8"
    tagger = load_model(trained)
    assert isinstance(tagger.inner, GraphTagger)
    odd = [Document("blank", " "), Document("unknown", "ꙮ"), Document("long", " ".join(one.text for one in gold))]
    together = tagger.tag([*gold, *odd])
    assert together[: len(gold)] == load_tagger(model_folder(trained, "model-1"), "").tag(gold)
    assert scored(together) == scored(tagger.tag([document])[0] for document in [*gold, *odd])


def test_a_form_that_tags_otherwise_is_not_used(trained, gold, monkeypatch):
    def ruin(source, target):
        import onnx

        graph = onnx.load(source)
        for weights in graph.graph.initializer:
            if weights.data_type == onnx.TensorProto.FLOAT:
                weights.raw_data = bytes(len(weights.raw_data))
        onnx.save(graph, target)

    monkeypatch.setattr(building, "quantise", ruin)
    report = optimise(trained, gold)
    assert [(trial.precision, trial.passed) for trial in report.trials] == [("int8", False), ("float32", True)]
    assert report.trials[1].agreement == 100


def test_a_model_that_cannot_be_traced_runs_in_torch(trained, gold, monkeypatch):
    monkeypatch.setattr(building, "trace_networks", lambda tagger, folder: [][0])
    assert "It runs in torch" in optimise(trained, gold).summary
    assert load_model(trained).tag(gold[:1]) == [list(gold[0].spans)]


@pytest.mark.parametrize("head", ["crf", "linear"])
def test_a_transformer_gives_the_same_scores_in_a_graph(trained, tiny_bert, gold, head):
    name = train_model(trained, SILENT, str(tiny_bert("BertModel")), head, epochs=1).model.name
    folder = model_folder(trained, name)
    report = building.optimise(folder, gold[:2], [], {})
    assert report.precision, report.summary
    graphs, original = load_model(trained, name).inner, load_tagger(folder, name)
    # The second text needs several of this encoder's windows.
    for text in ("PLA", " ".join(one.text for one in gold[:5])):
        (_, _, ours), (_, _, theirs) = (next(one.lattices([Document("", text)])) for one in (graphs, original))
        assert ours.marginals == pytest.approx(theirs.marginals, abs=1e-4 if report.precision == "float32" else 0.05)


def test_a_student_is_kept_beside_its_teacher_and_screens_for_it(trained, tiny_bert, cli, jsonl, rows):
    assert "`fast` model already" in cli("distil", fails=True).output
    cli("train", "--encoder", tiny_bert("BertModel"), "--epochs", 2)
    cli("models", "promote", "model-2")
    assert "no unlabelled abstract" in cli("distil", fails=True).output
    texts = [{"id": row["id"], "abstract": row["text"]} for row in rows(100, 130)]
    twin = {"id": "twin", "abstract": rows(24, 25)[0]["text"] + " twice"}
    empty = {"id": "empty", "abstract": "Films were cast then dried slowly in air and were tested twice"}
    cli("import", jsonl("corpus.jsonl", [*texts, twin, empty]))
    student = json.loads(cli("distil", "--json").stdout)
    assert (student["name"], current_model(trained).name) == ("model-3", "model-2")
    assert student["validation"]["documents"] == 8  # it has not read the twin of a validation document
    assert student["validation"]["f1"] > 90

    cli("extract", "--filter", "none")
    whole = cli("export").stdout
    report = json.loads(cli("extract", "--filter", "none", "--screen", "model-3", "--json").stdout)
    assert (report["screened"], report["lost"], report["tagger"]) == (1, 0, "labels and model-2 behind model-3")
    assert cli("export").stdout == whole != ""
    assert "too slow" in cli("extract", "--screen", "model-2", fails=True).output


def test_new_rules_relink_stored_spans_and_workers_agree(trained, cli, monkeypatch):
    folder = model_folder(trained, "model-1")
    shutil.rmtree(folder / "optimised")
    options = ("extract", "--tagger", "model", "--filter", "none", "--json")
    monkeypatch.setattr(extract, "BATCH", 3)
    cli(*options, "--workers", 2)
    assert Optimisation.of(folder).precision
    records = cli("export").stdout
    trained.db.execute("delete from readings")
    monkeypatch.undo()
    cli(*options, "--workers", 1)
    assert cli("export").stdout == records != ""

    (folder / "optimised" / "text.onnx").write_text("tagging would fail now")
    ontology = trained.root / "guidelines" / "ontology.toml"
    ontology.write_text(ontology.read_text("utf-8").replace('description = "', 'description = "Now: '), "utf-8")
    report = json.loads(cli(*options).stdout)
    assert (report["unchanged"], report["read"], cli("export").stdout) == (0, 35, records)
    trained.db.execute("delete from readings")
    assert "models optimise" in cli(*options, fails=True).output
    cli("models", "optimise")
    cli(*options)
