"""The commands that users start, as real processes, with Label Studio in a real browser."""

import json
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.rounds import run_rounds
from workbench.addresses import free_port
from workbench.demo.build import SAMPLE
from workbench.overview import overview
from workbench.roles import Role
from workbench.settings import change_setting
from workbench.site.app import create_app
from workbench.store.labels import round_documents
from workbench.store.users import add_user
from workbench.workspace import Workspace

LONG = 180_000


@contextmanager
def running(*arguments):
    """The process, what it printed up to being ready, and its two ports."""
    ports = free_port(), free_port()
    command = [sys.executable, "-m", "workbench", *arguments, "--port", ports[0], "--label-studio-port", ports[1]]
    with subprocess.Popen(map(str, command), stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Ctrl+C" not in printed:
                line = process.stdout.readline()
                assert line, f"it ended early, having printed: {printed}"
                printed += line
            yield process, printed, ports
        finally:
            process.kill()


def listening(port, host="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def sign_in(browser, address, name_field, name, password):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.goto(address)
    page.fill(name_field, name)
    page.fill("#password", password)
    page.keyboard.press("Enter")
    return page


def press_and_await_job(page, button):
    page.get_by_role("button", name=button).click()
    outcome = page.locator("main .alert")
    expect(outcome).to_be_visible(timeout=LONG)
    expect(outcome).to_have_class(re.compile("alert-success"))
    text = outcome.inner_text()
    page.get_by_role("link", name="Back to the overview").click()
    return text


def answer(page, button):
    with page.expect_response(lambda response: "/annotations" in response.url and response.request.method == "POST"):
        page.get_by_text(button, exact=True).click()


def test_the_demo_takes_work_from_label_studios_screen_to_the_store(browser, tmp_path):
    with running("demo", tmp_path / "demo") as (process, printed, ports):
        change_setting(tmp_path / "demo", "rounds", "pull_seconds", 2)
        address, password = re.search(r"Workbench: +(\S+)\n.* password (\S+)", printed).groups()
        site = sign_in(browser, address, "#name", "operator", password)
        expect(site.locator(".figure-card").first).to_contain_text("80", timeout=LONG)
        assert "Round 1 is in Label Studio" in press_and_await_job(site, "Start a round")

        email, password, link = re.search(r"(\S+@\S+) +password (\S+) +(\S+)", printed).groups()
        studio = sign_in(browser, link, "#email", email, password)
        expect(studio.get_by_role("heading", name="How to work")).to_be_visible(timeout=LONG)
        studio.keyboard.press("Escape")
        workspace = Workspace(tmp_path / "demo")
        document, suggestions = workspace.db.execute(
            "select document, suggestions from assignments where annotator = 'annotator-a' order by key"
        ).fetchone()
        suggested = [tuple(span[:3]) for span in json.loads(suggestions)]
        expect(studio.locator(".htx-highlight")).to_have_count(len(suggested), timeout=LONG)

        start, end, label = suggested[0]
        hotkey, new_label = ("2", "POLYMER_CLASS") if label == "MONOMER" else ("3", "MONOMER")
        studio.locator(".htx-highlight").first.click()
        studio.keyboard.press(hotkey)
        studio.keyboard.press("u")
        studio.get_by_text("Unsure").last.click()
        studio.keyboard.press("Shift+y")
        studio.get_by_placeholder("A note for the curator").fill("Is this a repeat unit?")
        answer(studio, "Submit")
        expect(studio.get_by_placeholder("A note for the curator")).to_be_empty(timeout=LONG)
        expect(studio.locator(".htx-highlight").first).to_be_visible(timeout=LONG)
        answer(studio, "Skip")

        # Nobody asks for it: the server pulls, and the overview follows.
        progress = site.locator("tbody tr", has_text="annotator-a").locator("td.number")
        expect(progress).to_contain_text(["1", "1"], timeout=LONG)
        (found,) = round_documents(workspace.db, workspace.guidelines.ontology, 1)
        (version,) = found.annotations
        assert (found.key, version.annotator) == (document, "annotator-a")
        assert [(span.start, span.end, span.label) for span in version.spans] == [
            (start, end, new_label),
            *suggested[1:],
        ]
        assert (version.unsure, version.note) == (True, "Is this a repeat unit?")
        assert [mark["relevant"] for mark in workspace.db["relevance_marks"].rows] == [True]

        site.get_by_role("link", name="Records", exact=True).click()
        site.get_by_label("Property", exact=True).fill("tensile strength")
        site.keyboard.press("Enter")
        expect(site.locator("tbody tr", has_text="MPa").first).to_be_visible(timeout=LONG)

        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert not any(map(listening, ports))


def test_rounds_finish_by_themselves_and_f1_and_records_grow(tmp_path):
    lines = (SAMPLE / "labelled.jsonl").read_text("utf-8").splitlines(keepends=True)
    pool, held_out = tmp_path / "pool.jsonl", tmp_path / "held-out.jsonl"
    pool.write_text("".join(line for place, line in enumerate(lines) if place % 4), "utf-8")
    held_out.write_text("".join(lines[::4]), "utf-8")
    first, last = run_rounds(tmp_path / "workspace", pool, held_out, sizes=(4, 28), pull_seconds=1)
    assert first.f1 < last.f1
    assert first.right < last.right

    workspace = Workspace(tmp_path / "workspace")
    state = overview(workspace)
    assert [summary.labelled for summary in state.history] == [4, 28, 0]
    assert [point.round for point in state.learning.points] == [1, 2]
    assert len({(point.scores.documents, point.scores.gold) for point in state.learning.points}) == 1
    assert state.next_step.turn == "annotators"
    add_user(workspace.db, "reader", "a password for tests", Role.OPERATOR)
    site = create_app(workspace.root, WTF_CSRF_ENABLED=False).test_client()
    site.post("/sign-in", data={"name": "reader", "password": "a password for tests"})
    assert site.get("/").text.count('<g class="measured">') == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs the second loopback address that Linux has")
def test_serve_opens_both_servers_at_the_public_url_and_leaves_nothing_when_killed(workspace, cli):
    options = "--host", "127.0.0.2", "--public-url", "http://lab-pc.example"
    with running("-w", workspace.root, "serve", *options) as (process, printed, (site, studio)):
        assert f"http://lab-pc.example:{site}\n" in printed
        link = json.loads(cli("annotators", "add", "annotator-a", "--json").stdout)["link"]
        assert link == f"http://lab-pc.example:{studio}/projects/1/data?labeling=1"
        assert not listening(site)
        assert not listening(studio)

        password = json.loads(cli("annotators", "password", "annotator-a", "--json").stdout)["password"]
        with httpx.Client(base_url=f"http://127.0.0.2:{studio}", headers={"Host": f"lab-pc.example:{studio}"}) as far:
            token = far.get("/user/login/").cookies["csrftoken"]
            form = {"email": "annotator-a@annotators.local", "password": password, "csrfmiddlewaretoken": token}
            assert far.post("/user/login/", data=form, headers={"Cookie": f"csrftoken={token}"}).is_redirect

        process.kill()
        deadline = time.monotonic() + 30
        while listening(studio, "127.0.0.2"):
            assert time.monotonic() < deadline
            time.sleep(0.1)


def test_the_demo_stays_out_of_a_real_workspace(workspace, cli):
    assert "real workspace" in cli("demo", workspace.root, fails=True).output
    assert workspace.db["documents"].count == 0
