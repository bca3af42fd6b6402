import json
from datetime import timedelta

import pytest

from annotation.documents import Span
from annotation.labelstudio.results import to_result
from workbench.labelstudio import bookmarks
from workbench.labelstudio.contact import last_contact
from workbench.labelstudio.pull import Puller
from workbench.rounds.autopilot import Autopilot
from workbench.store.labels import labels_stamp
from workbench.workspace import Workspace


@pytest.fixture
def alone(hire, abstracts, cli):
    person = hire("annotator-a")
    cli("round", "start", "--size", 3)
    return person


def status(cli):
    return json.loads(cli("round", "status", "--json").stdout)["rounds"][0]


def test_a_skip_is_no_label_but_an_empty_submission_is(alone, cli, stored):
    skipped, empty, _ = alone.tasks()
    assert alone.submit(skipped, note="not English", was_cancelled=True)["result"][0]["type"] == "labels"
    alone.submit(empty, [])
    report = status(cli)
    assert stored() == {(empty["data"]["document"], "annotator-a"): []}
    assert [report["annotators"][0][state] for state in ("submitted", "skipped", "waiting")] == [1, 1, 1]
    assert "skipped: not English" in [flag["what"] for flag in report["flags"]]


def test_edits_and_deletions_follow_and_pulling_again_adds_nothing(alone, api, cli, stored, workspace):
    task = alone.tasks()[0]
    text, key = task["data"]["text"], (task["data"]["document"], "annotator-a")
    address = f"/api/annotations/{alone.submit(task, [(0, 1, 'POLYMER')], unsure=True, note='why?')['id']}/"
    assert "unsure; note: why?" in status(cli)["flags"][0]["what"]
    stamp = labels_stamp(workspace.db)
    cli("round", "sync")
    assert labels_stamp(workspace.db) == stamp

    api.patch(address, json={"result": to_result(text, [Span(0, 1, "MONOMER")])}).raise_for_status()
    assert status(cli)["flags"][0]["what"] == "edited by admin@workbench.local"
    assert stored() == {key: [(text[0], "MONOMER")]}

    api.delete(address).raise_for_status()
    assert status(cli)["annotators"][0]["waiting"] == 3
    assert stored() == {}
    assert workspace.db["annotations"].count == 3
    assert len(alone.tasks()) == 3


def test_of_several_annotations_by_one_person_the_last_counts(alone, cli, stored):
    task = alone.tasks()[0]
    alone.submit(task, [(0, 1, "POLYMER")])
    alone.submit(task, [(0, 1, "MONOMER")])
    cli("round", "sync")
    assert [[label for _, label in spans] for spans in stored().values()] == [["MONOMER"]]


def test_impossible_spans_are_named_and_not_stored(alone, cli, stored):
    first, second, third = alone.tasks()
    alone.submit(first, [(0, 1, "NO_SUCH_LABEL")])
    alone.submit(second, [(5, 9000, "POLYMER")])
    alone.submit(third, [(0, 1, "POLYMER")])
    said = cli("round", "sync").stderr
    assert "NO_SUCH_LABEL" in said
    assert "9000" in said
    assert list(stored()) == [(third["data"]["document"], "annotator-a")]


def test_spans_never_attach_to_a_text_changed_in_label_studio(alone, api, cli, stored):
    task = alone.tasks()[0]
    api.patch(f"/api/tasks/{task['id']}/", json={"data": task["data"] | {"text": "Other words."}}).raise_for_status()
    alone.submit(task, [(0, 5, "POLYMER")])
    assert "not one that this workspace sent" in cli("round", "sync").stderr
    assert stored() == {}


def test_a_visitors_work_is_theirs_and_the_owner_gets_the_task_again(alone, hire, cli, stored):
    task = alone.tasks()[0]
    hire("annotator-b").submit(task, [])
    report = status(cli)
    assert list(stored()) == [(task["data"]["document"], "annotator-b")]
    assert "someone else's project" in report["flags"][0]["what"]
    assert [found["data"] for found in alone.tasks()].count(task["data"]) == 2


def test_an_answer_on_relevance_is_kept_even_with_a_skip_and_goes_with_its_annotation(alone, api, cli, workspace):
    def answer(choice):
        return [{"from_name": "relevance", "to_name": "text", "type": "choices", "value": {"choices": [choice]}}]

    def marks():
        cli("round", "sync")
        return [row["relevant"] for row in workspace.db["relevance_marks"].rows]

    first, second, third = alone.tasks()
    said = alone.submit(first, result=answer("Relevant"))
    alone.submit(second, result=answer("Not relevant"), was_cancelled=True)
    alone.submit(third)
    assert marks() == [True, False]
    api.delete(f"/api/annotations/{said['id']}/").raise_for_status()
    assert marks() == [True, False, None]


def test_the_server_reads_only_what_is_open_or_has_changed(proxy, alone, api, workspace, stored, monkeypatch):
    read, pull = [], Puller.pull
    monkeypatch.setattr(bookmarks, "LATE_COMMIT", timedelta(0))
    monkeypatch.setattr(Puller, "pull", lambda self, owner, tasks: read.append(tasks) or pull(self, owner, tasks))
    autopilot = Autopilot(workspace.root)

    def tick():
        read.clear()
        autopilot.tick(Workspace(workspace.root))
        return [task.id for tasks in read for task in tasks]

    first, second, third = alone.tasks()
    early = alone.submit(first, [(0, 1, "POLYMER")])
    alone.submit(second, [(0, 1, "POLYMER")])
    assert (len(tick()), len(stored())) == (3, 2)
    assert first["id"] not in tick()
    proxy.requests.clear()
    assert tick() == []
    assert ["page_size=1&" in path for _, path in proxy.requests if "/api/tasks" in path] == [True]

    edited = to_result(first["data"]["text"], [Span(0, 1, "MONOMER")])
    api.patch(f"/api/annotations/{early['id']}/", json={"result": edited}).raise_for_status()
    tick()
    assert stored()[first["data"]["document"], "annotator-a"][0][1] == "MONOMER"
    alone.submit(third, [(0, 1, "NO_SUCH_LABEL")])
    api.delete(f"/api/annotations/{early['id']}/").raise_for_status()
    tick()
    tick()
    assert (len(stored()), len(alone.tasks())) == (1, 3)
    assert "NO_SUCH_LABEL" in last_contact(workspace).warnings[0]
