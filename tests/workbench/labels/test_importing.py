import json

from annotation.documents import Annotation, Span
from workbench.store.labels import Origin, annotated_documents, save_annotation, settled_documents
from workbench.store.splits import fix_splits, stored_splits

TEXT = "PLA melts at 170 °C."
PLA = {"id": "a", "text": TEXT, "spans": [{"start": 0, "end": 3, "label": "POLYMER"}]}
MONOMER = {**PLA, "spans": [{"start": 0, "end": 3, "label": "MONOMER"}]}
OTHER = {"id": "a", "text": "Nothing to mark here.", "spans": []}


def imported(cli, *arguments):
    return json.loads(cli("labels", "import", *arguments, "--json").stdout)


def counts(workspace):
    return workspace.db["documents"].count, workspace.db["annotations"].count


def label_now(workspace):
    (settled,) = settled_documents(workspace.db, workspace.guidelines.ontology).values()
    return settled.spans[0].label


def test_importing_twice_adds_nothing_even_with_a_text_labelled_two_ways(cli, jsonl, workspace):
    path = jsonl("a.jsonl", [PLA, OTHER, MONOMER])
    first, second = imported(cli, path, "--split", "dev"), imported(cli, path)
    assert (first["new_documents"], first["added"], len(first["notes"])) == (2, 2, 1)
    assert (second["new_documents"], second["added"], second["unchanged"]) == (0, 0, 2)
    assert counts(workspace) == (2, 2)
    assert stored_splits(workspace.db) == {1: "dev", 2: "dev"}
    assert settled_documents(workspace.db, workspace.guidelines.ontology)[1].disputed == ((0, 3),)


def test_a_fault_in_a_later_file_leaves_nothing(cli, jsonl, workspace):
    bad = jsonl("bad.jsonl", [OTHER, {**PLA, "text": "P"}])
    assert "bad.jsonl, line 2" in cli("labels", "import", jsonl("good.jsonl", [PLA]), bad, fails=True).output
    assert counts(workspace) == (0, 0)


def test_a_refusal_while_storing_leaves_nothing(cli, jsonl, workspace):
    imported(cli, jsonl("a.jsonl", [PLA]))
    fix_splits(workspace.db, {1: "train"})
    result = cli("labels", "import", jsonl("b.jsonl", [OTHER, PLA]), "--split", "test", fails=True)
    assert "cannot move to test" in result.output
    assert counts(workspace) == (1, 1)


def test_only_the_option_moves_a_document_to_another_split(cli, jsonl, workspace):
    imported(cli, jsonl("a.jsonl", [{**PLA, "split": "test"}]))
    imported(cli, jsonl("a.jsonl", [{**PLA, "split": "train"}]))
    assert stored_splits(workspace.db) == {1: "test"}
    assert "moved to dev" in cli("labels", "import", jsonl("a.jsonl", [PLA]), "--split", "dev").stdout
    assert stored_splits(workspace.db) == {1: "dev"}


def test_an_old_file_does_not_undo_a_curators_decision(cli, jsonl, workspace):
    path = jsonl("a.jsonl", [PLA])
    imported(cli, path)
    save_annotation(workspace.db, 1, Annotation(None, (Span(0, 3, "MONOMER"),)), Origin("adjudication", "1"))
    assert imported(cli, path)["outdated"] == 1
    assert label_now(workspace) == "MONOMER"


def test_an_edited_file_replaces_its_labels_and_can_change_them_back(cli, jsonl, workspace):
    imported(cli, jsonl("a.jsonl", [PLA]))
    for row in (MONOMER, PLA):
        assert imported(cli, jsonl("a.jsonl", [row]))["replaced"] == 1
        assert label_now(workspace) == row["spans"][0]["label"]


def test_a_name_in_another_letter_case_is_the_same_annotator(cli, jsonl, workspace):
    path = jsonl("a.jsonl", [PLA])
    for name in ("annotator-a", "Annotator-A", "annotator-b"):
        imported(cli, path, "--annotator", name)
    (found,) = annotated_documents(workspace.db, workspace.guidelines.ontology)
    assert [one.annotator for one in found.annotations] == ["annotator-a", "annotator-b"]


def test_map_and_drop(cli, jsonl, workspace):
    path = jsonl("a.jsonl", [{"text": TEXT, "label": [[0, 3, "MAT"], [4, 9, "VERB"], [10, 12, "WORD"]]}])
    assert "--drop MAT,VERB,WORD" in cli("labels", "import", path, fails=True).output
    assert "OLD=NEW" in cli("labels", "import", path, "--map", "MAT", fails=True).output
    assert "2 spans with dropped" in cli("labels", "import", path, "--map", "MAT=POLYMER", "--drop", "VERB,WORD").stdout
    assert label_now(workspace) == "POLYMER"


def test_a_file_with_nothing_accepted_is_an_error(cli, jsonl):
    result = cli("labels", "import", jsonl("a.jsonl", [{**PLA, "answer": "ignore"}]), fails=True)
    assert "1 not accepted in Prodigy" in result.output
