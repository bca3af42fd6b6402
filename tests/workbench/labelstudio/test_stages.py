import json
import threading
import time

import pytest

from annotation.documents import Annotation, Span
from annotation.progress import SILENT
from workbench.curation.wrong_spans import Reported
from workbench.overview import overview
from workbench.rounds import afterwork, autopilot, finish, picking
from workbench.rounds.stages import in_charge
from workbench.rounds.status import round_status
from workbench.store.labels import Origin, save_annotation
from workbench.store.rounds import close_round, create_round
from workbench.store.stages import Stage, set_stage, stored_stages
from workbench.workspace import Workspace


def status(cli, *options):
    return json.loads(cli("round", "status", "--json", *options).stdout)


def states(workspace, number):
    return " ".join(stage.state for stage in round_status(workspace, number).stages)


def test_a_round_closes_unfinished_and_the_next_goes_out_before_extraction(
    hire, abstracts, api, cli, jsonl, site, workspace, monkeypatch
):
    texts = [
        f"Cast {name} has a density of 1.{n} g/cm3 after {n} days." for n, name in enumerate(["PVC", "PET", "PEO"])
    ]
    cli("import", jsonl("more.jsonl", [{"abstract": text} for text in texts]))
    a, b = hire("annotator-a"), hire("annotator-b")
    cli("round", "start", "--size", 8, "--overlap", 0.25)
    assert states(workspace, 1) == "done waiting ahead ahead ahead ahead ahead"
    assert status(cli)["next_step"]["turn"] == "annotators"
    for task in a.tasks():
        a.submit(task)
    shared, blind, drafted, *untouched = b.tasks()
    api.post(f"/api/tasks/{drafted['id']}/drafts", json={"result": []}).raise_for_status()
    # Validation is left empty, so that the model learns annotator-a's answer to the shared abstract.
    workspace.db.execute("update picks set random = 0")
    workspace.db.execute("insert into splits (document, split) select distinct document, 'train' from assignments")

    def fail(*_):
        assert any(task["data"]["round"] == 2 for task in a.tasks())
        raise RuntimeError("the extraction broke")

    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="broke"):
        patch.setattr(afterwork, "extract_records", fail)
        cli("round", "finish", "--next")
    assert states(workspace, 1) == "done done done skipped done done failed"
    assert status(cli)["next_step"]["command"] == "workbench round retry"
    assert "Traceback" in cli("round", "log", "--round", 1).stdout
    assert "RuntimeError: the extraction broke" in site.get("/rounds/").text

    now = {task["id"]: task["predictions"] for task in b.tasks()}
    for task in (shared, blind, drafted):
        assert [one["updated_at"] for one in now[task["id"]]] == [one["updated_at"] for one in task["predictions"]]
    assert now[blind["id"]] == []
    for task in untouched:
        (before,), (after,) = task["predictions"], now[task["id"]]
        assert (after["id"], after["updated_at"] > before["updated_at"]) == (before["id"], True)
        assert workspace.db["assignments"].get(task["data"]["assignment"])["model"] == "model-1"

    assert "Round 2 is still open" in cli("round", "finish", "--next").stdout
    assert states(workspace, 1) == "done done done skipped done done done"
    assert (workspace.db["models"].count, workspace.db["rounds"].count) == (1, 2)
    assert "No stage has failed" in cli("round", "retry", fails=True).output
    first, second = json.loads(cli("round", "report", "--json").stdout)["rounds"]
    assert (first["labelled"], first["hours"], first["model"]) == (5, pytest.approx(150 / 3600), "model-1")
    assert first["records"]["records"] == first["records"]["added"] > 0
    assert (second["model"], second["round"]["suggested_by"]) == (None, "model-1+dictionary")
    assert "cannot be told" in site.get("/").text


def test_the_server_finishes_a_round_only_when_asked_with_the_work_in_and_the_checks_passed(
    hire, abstracts, cli, workspace, monkeypatch
):
    started = []
    monkeypatch.setattr(autopilot, "start_job", lambda *job, **arguments: started.append(arguments["numbers"]))
    pilot = autopilot.Autopilot(workspace.root)

    def turn():
        pilot.tick(Workspace(workspace.root))
        return overview(Workspace(workspace.root)).next_step.turn, started

    a, b = hire("annotator-a"), hire("annotator-b")
    cli("round", "auto", "finish")
    cli("round", "start", "--size", 1)
    a.submit(a.tasks()[0], [(0, 20, "POLYMER")])
    assert turn() == ("annotators", [])
    b.submit(b.tasks()[0], [(30, 50, "MONOMER")])
    assert turn() == ("curator", [])
    assert "waits for the curator" in cli("round", "finish", fails=True).output
    assert states(workspace, 1) == "done done done waiting ahead ahead ahead"

    cli("round", "auto", "off")
    (document,) = {row["document"] for row in workspace.db["assignments"].rows}
    save_annotation(workspace.db, document, Annotation(None, (Span(0, 20, "POLYMER"),)), Origin("test", "1"))
    assert turn() == ("operator", [])
    cli("round", "auto", "finish")
    assert turn() == turn() == ("workbench", [[1]])

    def run_out_of_memory(*_, **__):
        raise MemoryError

    monkeypatch.setattr(finish, "train_model", run_out_of_memory)
    with pytest.raises(MemoryError):
        cli("round", "finish")
    pilot = autopilot.Autopilot(workspace.root)
    assert turn() == ("operator", [[1]])
    cli("round", "cancel")
    said = cli("round", "status").stdout
    assert "Round 1 (cancelled)" in said
    assert "The operator's turn. Start a round" in said


def test_a_start_that_failed_is_taken_over_or_dropped(hire, cli, jsonl, workspace):
    hire("annotator-a")
    assert "No unlabelled abstract" in cli("round", "start", fails=True).output
    assert "No round is open" in cli("round", "finish", fails=True).output
    assert "Dropped round 1" in cli("round", "cancel").stdout
    cli("round", "start", fails=True)
    cli("import", jsonl("one.jsonl", [{"id": "only", "abstract": "A polyimide film had a modulus of 3 GPa."}]))
    assert "Round 1 is in Label Studio" in cli("round", "start", "--strategy", "random").stdout
    (pick,) = json.loads(cli("round", "picks", "--json").stdout)
    assert (pick["id"], "random" in pick["reason"].lower()) == ("only", True)


def test_reported_abstracts_go_into_the_next_round(hire, abstracts, cli, site, workspace, monkeypatch):
    save_annotation(workspace.db, 1, Annotation(None, (Span(0, 5, "MONOMER"),)), Origin("test", "1"))
    reports = [Reported(1, "d0", labelled=True, held_out=False), Reported(2, "d1", labelled=False, held_out=False)]
    monkeypatch.setattr(picking, "reported_documents", lambda _: reports)
    person = hire("annotator-a")
    cli("round", "start", "--size", 4)
    *_, unlabelled, labelled = person.tasks()
    assert (unlabelled["data"]["document"], labelled["data"]["document"]) == ("d1", "d0")
    assert [item["value"]["text"] for item in labelled["predictions"][0]["result"]] == ["Films"]
    assert site.get("/rounds/1/picks").text.count(picking.REPORTED) == 2


def test_an_earlier_rounds_extraction_gives_way_to_training(workspace, monkeypatch):
    close_round(workspace.db, create_round(workspace.db, "label", "", ""))
    set_stage(workspace.db, [1], Stage("extract", "queued"))
    extracting = threading.Event()

    def extract_for_a_minute(_, progress):
        extracting.set()
        for _ in range(1200):
            time.sleep(0.05)
            progress.advance()

    def behind():
        own = Workspace(workspace.root)
        with in_charge(own, [1]):
            afterwork.compare_and_extract(own, [1], SILENT)

    monkeypatch.setattr(afterwork, "extract_records", extract_for_a_minute)
    (thread := threading.Thread(target=behind)).start()
    assert extracting.wait(60)
    with afterwork.right_of_way(workspace, [2], SILENT):
        thread.join()
    assert stored_stages(workspace.db, 1)["extract"].state == "skipped"
