import json

import pytest

from annotation.documents import Span
from workbench.rounds.relabel import plan_relabelling
from workbench.store.labels import annotated_documents, settled_documents
from workbench.workspace import Workspace


def documents(person):
    return [task["data"]["document"] for task in person.tasks()]


def test_a_round_is_dealt_by_shares_with_a_partly_blind_overlap(hire, abstracts, api, cli):
    a, b = hire("annotator-a"), hire("annotator-b")
    cli("round", "start", "--size", 6, "--overlap", 0.3, "--annotator", "annotator-a=3", "--annotator", "annotator-b")
    assert documents(a)[:2] == documents(b)[:2]
    assert (len(documents(a)), len(documents(b)), len({*documents(a), *documents(b)})) == (5, 3, 6)
    assert [bool(task["predictions"]) for task in b.tasks()] == [True, False, True]

    project = api.get(f"/api/projects/{a.project}/").json()
    assert project["model_version"] == a.tasks()[0]["predictions"][0]["model_version"]
    assert 'value="POLYMER" background="#1f77b4" hotkey="1"' in project["label_config"]
    assert "<h2>POLYMER</h2>" in project["expert_instruction"]
    assert "still open" in cli("round", "start", fails=True).output


def test_a_leavers_unfinished_work_moves_and_their_labels_stay(hire, abstracts, api, cli, stored):
    a, b = hire("annotator-a"), hire("annotator-b")
    cli("round", "start", "--size", 5, "--overlap", 0.2)
    _, done, unfinished = a.tasks()
    work = a.submit(done)
    assert "1 to annotator-b" in cli("annotators", "remove", "annotator-a").output
    assert documents(a) == [done["data"]["document"]]
    assert documents(b)[3:] == [unfinished["data"]["document"]]
    assert list(stored()) == [(done["data"]["document"], "annotator-a")]
    assert "annotator-a" not in cli("annotators", "list").output

    api.delete(f"/api/annotations/{work['id']}/").raise_for_status()
    assert "annotator-a" not in json.loads(cli("round", "status", "--json").stdout)["next_step"]["text"]
    assert (stored(), documents(a)) == ({}, [])


def test_known_answers_score_an_annotator_and_never_become_labels(hire, abstracts, cli, jsonl, stored):
    spans = [{"start": 0, "end": 3, "label": "POLYMER"}, {"start": 8, "end": 11, "label": "POLYMER"}]
    cli("labels", "import", jsonl("final.jsonl", [{"id": "known", "text": "PVC and PET were cast.", "spans": spans}]))
    person = hire("annotator-a")
    cli("round", "start", "--size", 2, "--check", "annotator-a=1")
    (check,) = [task for task in person.tasks() if task["data"]["document"] == "known"]
    assert check["predictions"] == []
    person.submit(check, [(0, 3, "POLYMER")])
    (row,) = json.loads(cli("round", "status", "--json").stdout)["rounds"][0]["annotators"]
    assert (row["checks"], row["check_f1"]) == (1, pytest.approx(200 / 3))
    assert list(stored()) == [("known", None)]


def test_relabelling_is_prefilled_with_ones_own_labels_under_the_new_guidelines(hire, abstracts, api, cli, workspace):
    person = hire("annotator-a")
    cli("round", "start", "--size", 1)
    person.submit(person.tasks()[0], [(0, 1, "MONOMER")])
    first_version = workspace.guidelines.version
    ontology = workspace.root / "guidelines" / "ontology.toml"
    ontology.write_text(ontology.read_text().replace('name = "MONOMER"', 'name = "UNIT"\naliases = ["MONOMER"]'))
    cli("round", "sync")
    changed = Workspace(workspace.root)

    def version():
        (found,) = annotated_documents(changed.db, changed.guidelines.ontology)
        return found.key, found.annotations[0].origin.guideline_version, found.annotations[0].spans[0].label

    key, *seen = version()
    assert seen == [first_version, "UNIT"]
    assert plan_relabelling(changed, [key]) == 2
    assert plan_relabelling(changed, [key]) is None
    cli("round", "sync")
    again = person.tasks()[1]
    assert [item["value"]["labels"] for item in again["predictions"][0]["result"]] == [["UNIT"]]
    relabelled = person.submit(again)
    cli("round", "sync")
    assert version() == (key, changed.guidelines.version, "UNIT")

    api.delete(f"/api/annotations/{relabelled['id']}/").raise_for_status()
    cli("round", "sync")
    assert version() == (key, first_version, "UNIT")


def test_relabelled_work_is_not_outvoted_by_what_it_replaces(hire, cli, jsonl, workspace):
    old = jsonl(
        "old.jsonl", [{"text": "A polyimide was cast.", "spans": [{"start": 2, "end": 11, "label": "POLYMER"}]}]
    )
    for name in "xyz":
        cli("labels", "import", old, "--annotator", name)
    person = hire("annotator-a")
    plan_relabelling(workspace, [1])
    cli("round", "sync")
    person.submit(person.tasks()[0], [(2, 11, "POLYMER_CLASS")])
    cli("round", "sync")
    assert settled_documents(workspace.db, workspace.guidelines.ontology)[1].spans == (Span(2, 11, "POLYMER_CLASS"),)


def test_cancelling_keeps_submitted_work_and_frees_the_rest_even_without_suggestions(hire, abstracts, api, cli, stored):
    person = hire("annotator-a")
    cli("round", "start", "--size", 6)
    person.submit(person.tasks()[0])
    versions = f"/api/projects/{person.project}/model-versions/"
    api.request("DELETE", versions, json={"model_version": "workbench"}).raise_for_status()
    assert "took back 5" in cli("round", "cancel").output
    assert len(stored()) == len(person.tasks()) == 1
    assert "5 abstracts" in cli("round", "start", "--size", 6).stdout
    assert api.get(f"/api/projects/{person.project}/").json()["model_version"] == "workbench"
