import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.conftest import PASSWORD
from workbench.site import throttle
from workbench.site.auth import TRIES_PER_ADDRESS, TRIES_PER_NAME
from workbench.store import users


@pytest.fixture
def attempt(quick_hashes, app):
    app.config["WTF_CSRF_ENABLED"] = False

    def attempt(name="operator", password="wrong", address="192.0.2.1", client=None):
        form = {"name": name, "password": password}
        return (client or app.test_client()).post("/sign-in", data=form, environ_base={"REMOTE_ADDR": address})

    return attempt


def test_a_wrong_password_is_refused(app, attempt):
    client = app.test_client()
    assert attempt(client=client).status_code == 401
    assert client.get("/").status_code == 302


@pytest.mark.parametrize("name", ["operator", "nobody"])
def test_guessing_is_stopped_alike_for_names_that_exist_and_names_that_do_not(attempt, name, monkeypatch):
    hashed = []
    for slow in ("check_password_hash", "generate_password_hash"):
        monkeypatch.setattr(users, slow, lambda *given: hashed.append(given))
    spellings = [name, name.upper(), f" {name}", name.title()] * 2
    assert [attempt(spelling).status_code for spelling in spellings] == [401] * TRIES_PER_NAME + [429] * 3
    assert len(hashed) == TRIES_PER_NAME


def test_guesses_sent_at_once_gain_nothing(attempt):
    with ThreadPoolExecutor(8) as pool:
        statuses = [answer.status_code for answer in pool.map(attempt, ["operator"] * 16)]
    assert statuses.count(401) == TRIES_PER_NAME


def test_one_address_cannot_try_many_names(attempt):
    statuses = [attempt(f"name-{number}").status_code for number in range(TRIES_PER_ADDRESS + 1)]
    assert statuses[-2:] == [401, 429]


def test_signing_in_uses_up_no_tries(attempt):
    assert {attempt(password=PASSWORD).status_code for _ in range(TRIES_PER_NAME + 1)} == {302}


def test_a_colleague_cannot_be_locked_out(app, attempt, monkeypatch):
    own_browser = app.test_client()
    attempt(password=PASSWORD, client=own_browser)
    own_browser.post("/sign-out")
    for _ in range(TRIES_PER_ADDRESS):
        attempt()
    refused = attempt(password=PASSWORD)
    assert (refused.status_code, 0 < int(refused.headers["Retry-After"]) <= 60) == (429, True)
    assert attempt(password=PASSWORD, address="192.0.2.2").status_code == 302
    assert attempt(password=PASSWORD, client=own_browser).status_code == 302
    monkeypatch.setattr(throttle, "time", type("Later", (), {"monotonic": lambda: time.monotonic() + 61}))
    assert attempt(password=PASSWORD).status_code == 302


def test_signing_in_leads_back_to_the_page_that_was_asked_for(page):
    page.get_by_role("button", name="Sign out operator").click()
    page.goto("/records/?words=silica")
    page.fill("#name", "operator")
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("/records/?words=silica")
    page.keyboard.press("Tab")
    page.get_by_role("link", name="Skip to the content").press("Enter")
    assert page.evaluate("document.activeElement.tagName") == "MAIN"
    assert page.locator("header.site-bar").bounding_box()["height"] < 70
