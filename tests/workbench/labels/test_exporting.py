import json
from contextlib import closing

import pytest

from annotation.documents import Annotation, Span
from workbench.labels.exporting import labels_to_export
from workbench.labels.importing import import_labels
from workbench.store.labels import Origin, append_annotation, labels_stamp, settled_documents
from workbench.workspace import Workspace

TEXT = "The 𝑇g of PLA/PGA\r\nblends is 60°C."
PLA, PGA, BLEND = [10, 13, "POLYMER"], [14, 17, "POLYMER"], [10, 25, "POLYMER_CLASS"]
FORMATS = ["jsonl", "conll", "label-studio", "huggingface"]


@pytest.fixture
def labelled(cli, jsonl):
    paper = {"id": "p1", "doi": "10.1000/p1", "title": "Blends", "year": 2020, "text": TEXT}
    rows = [
        {**paper, "annotator": "annotator-a", "spans": [PLA, PGA, [29, 32, "PROP_VALUE"]], "seconds": 12.5},
        {**paper, "annotator": "annotator-b", "spans": [PLA, BLEND], "unsure": True, "note": "Nested?"},
        {"id": "p2", "text": "Nothing to mark.", "spans": [], "split": "dev"},
    ]
    cli("labels", "import", jsonl("in.jsonl", rows))


def work(workspace):
    versions = [
        (text.text, text.details, one.annotator, one.spans, one.disputed, one.unsure, one.note, one.seconds)
        for text in labels_to_export(workspace, per_annotator=True)
        for one in text.annotations
    ]
    return versions, settled(workspace)


def settled(workspace):
    return list(settled_documents(workspace.db, workspace.guidelines.ontology).values())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("options", "compared"), [([], settled), (["--per-annotator"], work)])
def test_an_export_imports_again_unchanged(cli, workspace, labelled, tmp_path, format, options, compared):
    assert settled(workspace)[0].disputed == ((13, 25), (29, 32))
    cli("labels", "export", "--format", format, "-o", tmp_path / "out", *options)
    with closing(Workspace.create(tmp_path / "other")) as other:
        import_labels(other, [tmp_path / "out"])
        assert compared(other) == compared(workspace)
    before = labels_stamp(workspace.db)
    import_labels(workspace, [tmp_path / "out"])
    assert labels_stamp(workspace.db) == before


def test_the_dataset_is_ready_for_token_classification(cli, labelled, tmp_path):
    import datasets

    cli("labels", "export", "--format", "huggingface", "-o", tmp_path / "out")
    loaded = datasets.load_from_disk(tmp_path / "out")
    assert loaded.num_rows == {"train": 1, "validation": 1}
    tags = dict(zip(loaded["train"][0]["tokens"], loaded["train"][0]["ner_tags"], strict=True))
    names = loaded["train"].features["ner_tags"].feature.names
    assert (names[tags["of"]], names[tags["PLA"]], tags["PGA"]) == ("O", "B-POLYMER", -1)


def test_one_annotator_or_one_split(cli, labelled):
    assert json.loads(cli("labels", "export", "--annotator", "Annotator-B").stdout)["note"] == "Nested?"
    assert json.loads(cli("labels", "export", "--split", "dev").stdout)["id"] == "p2"
    assert "annotator-a, annotator-b" in cli("labels", "export", "--annotator", "c", fails=True).output
    assert "in the test split" in cli("labels", "export", "--split", "test", fails=True).output


def test_the_suffix_chooses_the_format(cli, labelled, tmp_path):
    cli("labels", "export", "-o", tmp_path / "out.conll")
    assert "PLA\tB-POLYMER\n/\t-\n" in (tmp_path / "out.conll").read_text("utf-8")


def test_an_export_overwrites_neither_the_workspace_nor_a_folder(cli, labelled, workspace):
    cli("labels", "export", "-o", workspace.root / "workbench.db", fails=True)
    cli("labels", "export", "--format", "huggingface", "-o", workspace.root, fails=True)
    assert len(cli("labels", "export").stdout.splitlines()) == 2


@pytest.mark.parametrize("options", [[], ["--per-annotator"]])
def test_a_reopened_document_keeps_its_dispute(cli, workspace, jsonl, tmp_path, options):
    cli("labels", "import", jsonl("final.jsonl", [{"text": TEXT, "spans": [PLA]}]))
    workspace.db.execute("pragma foreign_keys = off")  # the round itself does not matter here
    edit = Annotation("annotator-a", (Span(*PLA), Span(*PGA)))
    append_annotation(workspace.db, 1, edit, Origin("label-studio", "1", round=1))
    assert settled(workspace)[0].disputed == ((14, 17),)
    cli("labels", "export", "-o", tmp_path / "out", *options)
    stamp = labels_stamp(workspace.db)
    import_labels(workspace, [tmp_path / "out"])
    assert labels_stamp(workspace.db) == stamp
    with closing(Workspace.create(tmp_path / "other")) as other:
        import_labels(other, [tmp_path / "out"])
        assert settled(other) == settled(workspace)
