"""Whatever goes wrong between the workbench and Label Studio, no label is lost or doubled, and repeating mends it."""

import json
import subprocess
import sys
import threading

import httpx
import pytest

from annotation.labelstudio import client
from workbench.labelstudio.server import TOKEN_SECRET
from workbench.rounds.autopilot import Autopilot
from workbench.secrets import own_secret
from workbench.workspace import Workspace


@pytest.fixture
def team(proxy, hire, abstracts, workspace):
    yield hire("annotator-a"), hire("annotator-b")
    assert workspace.db.execute("pragma integrity_check").fetchall() == [("ok",)]
    assert workspace.db.execute("pragma foreign_key_check").fetchall() == []


def launch(workspace, *arguments):
    command = [sys.executable, "-m", "workbench", "-w", workspace.root, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def kill_at(proxy, workspace, arguments, moment):
    """Label Studio carries out the request, and the command dies before it hears so."""

    def meddle(method, path, forward):
        answer = forward()
        if moment(method, path):
            process.kill()
            process.wait()
        return answer

    with launch(workspace, *arguments) as process:
        proxy.meddle = meddle
        assert process.wait(300) == -9, process.stdout.read()
    proxy.behave()


def documents(*people):
    return sorted(task["data"]["document"] for person in people for task in person.tasks())


def next_step(cli):
    return json.loads(cli("round", "status", "--json").stdout)["next_step"]


def test_kill_9_during_a_push_and_during_a_pull(team, proxy, workspace, cli, site, stored):
    a, b = team
    start = ("round", "start", "--size", "4", "--overlap", "0")
    kill_at(proxy, workspace, start, lambda method, path: "/import" in path)
    assert (len(a.tasks()), len(b.tasks())) == (2, 0)
    assert "the stage “Select” was interrupted" in site.get("/").text
    cli(*start)
    assert len(set(documents(a, b))) == len(documents(a, b)) == 4
    assert workspace.db["rounds"].count == 1

    for person in team:
        for task in person.tasks():
            person.submit(task)
    kill_at(proxy, workspace, ("round", "sync"), lambda _, path: f"project={b.project}&" in path)
    assert {name for _, name in stored()} == {"annotator-a"}
    cli("round", "sync")
    assert len(stored()) == workspace.db["annotations"].count == len(documents(a, b)) == 4


def test_two_operators_who_start_a_round_at_once_get_one(team, workspace):
    processes = [launch(workspace, "round", "start", "--size", "2", "--overlap", "0") for _ in range(2)]
    said = sorted((process.communicate(timeout=300)[0], process.returncode)[::-1] for process in processes)
    assert [code for code, _ in said] == [0, 1]
    assert "Round 1 is still open" in said[1][1]
    assert (workspace.db["rounds"].count, len(documents(*team))) == (1, 2)


def test_a_server_that_is_down_or_answers_500_fails_the_stage_with_its_cause(team, proxy, workspace, cli, site, stored):
    a, b = team
    proxy.meddle = lambda *_: None
    assert "does not answer" in cli("round", "start", "--size", 2, "--overlap", 0, fails=True).output
    assert next_step(cli)["action"] == "retry"
    assert "does not answer" in cli("round", "log").stdout
    assert "does not answer" in site.get("/rounds/").text

    def fail_after_importing(method, path, forward):
        answer = forward()
        return httpx.Response(500, text="<h1>Server Error</h1>") if "/import" in path else answer

    proxy.meddle = fail_after_importing
    assert "answered 500" in cli("round", "retry", fails=True).output
    proxy.behave()
    assert "Round 1 is in Label Studio" in cli("round", "retry").stdout
    assert (len(a.tasks()), len(b.tasks())) == (1, 1)

    a.submit(a.tasks()[0])
    autopilot = Autopilot(workspace.root)
    proxy.meddle = lambda _, path, forward: httpx.Response(500) if "/api/tasks" in path else forward()
    assert "answered 500" in cli("round", "finish", fails=True).output
    autopilot.tick(Workspace(workspace.root))
    assert "alert-warning" in site.get("/").text
    assert (stored(), workspace.db["models"].count, len(documents(a, b))) == ({}, 0, 2)
    proxy.behave()
    autopilot.tick(Workspace(workspace.root))
    assert len(stored()) == 1
    assert "alert-warning" not in site.get("/").text


def test_an_import_that_arrives_after_we_gave_up_on_it_doubles_nothing(
    team, host, proxy, api, cli, monkeypatch, stored
):
    a, _ = team
    go_on, arrived = threading.Event(), threading.Event()

    def dawdle(method, path, forward):
        if "/import" not in path:
            return forward()
        go_on.wait(120)
        forward()
        return arrived.set()

    start = ("round", "start", "--size", 2, "--annotator", "annotator-a")
    proxy.meddle = dawdle
    with monkeypatch.context() as patch:
        add_tasks = client.Client.add_tasks

        def impatiently(patient, project, tasks):
            patch.setattr(client, "TIMEOUT_SECONDS", 0.5)
            add_tasks(client.Client(patient.url, own_secret(host, TOKEN_SECRET)), project, tasks)

        patch.setattr(client.Client, "add_tasks", impatiently)
        assert "timed out" in cli(*start, fails=True).output
    proxy.behave()
    cli(*start)
    go_on.set()
    assert arrived.wait(60)
    assert len(a.tasks()) == 4
    *_, begun, submitted = a.tasks()
    api.post(f"/api/tasks/{begun['id']}/drafts", json={"result": []}).raise_for_status()
    a.submit(submitted)
    cli("round", "sync")
    assert [task["id"] for task in a.tasks()] == [begun["id"], submitted["id"]]
    assert (len(documents(a)), len(set(documents(a))), len(stored())) == (2, 2, 1)


def test_a_revoked_token_is_named_and_a_new_one_carries_on(team, proxy, hire, api, cli, stored):
    a, _ = team
    owner = hire("token-owner")
    with httpx.Client(base_url=api.base_url) as browser:
        form = {"email": owner.email, "password": owner.password}
        browser.post(
            "/user/login/", data=form | {"csrfmiddlewaretoken": browser.get("/user/login/").cookies["csrftoken"]}
        )
        cli("connect", proxy.url, "--token", browser.get("/api/current-user/token").json()["token"])
        cli("round", "start", "--size", 2, "--annotator", "annotator-a")
        a.submit(a.tasks()[0])
        renewed = browser.post("/api/current-user/reset-token/").raise_for_status().json()["token"]
    assert "refuses the access token" in cli("round", "sync", fails=True).output
    assert json.loads(cli("round", "status", "--json").stdout)["fresh"] is False
    cli("connect", proxy.url, "--token", renewed)
    cli("round", "sync")
    assert (len(stored()), len(a.tasks())) == (1, 2)


def test_a_project_deleted_in_mid_exchange_takes_no_label_with_it(team, proxy, api, workspace, cli, site, stored):
    a, _ = team
    cli("round", "start", "--size", 2, "--annotator", "annotator-a")
    a.submit(a.tasks()[0])
    cli("round", "sync")
    before = stored()

    def delete_first(method, path, forward):
        if f"project={a.project}&" in path:
            api.delete(f"/api/projects/{a.project}/")
        return forward()

    proxy.meddle = delete_first
    cli("round", "sync", fails=True)
    proxy.behave()
    Autopilot(workspace.root).tick(Workspace(workspace.root))
    assert "project is gone" in site.get("/").text
    a.link = json.loads(cli("annotators", "list", "--json").stdout)[0]["link"]
    assert stored() == before != {}
    assert len(a.tasks()) == 1
