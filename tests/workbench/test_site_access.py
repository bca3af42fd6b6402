import re

from annotation.documents import Span
from tests.conftest import PASSWORD
from workbench.site.auth import OPEN_ENDPOINTS
from workbench.site.display import highlight
from workbench.store.users import set_password


def addresses(app, method):
    for rule in app.url_map.iter_rules():
        if method in rule.methods:
            with_first_choices = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
            yield rule.endpoint, re.sub("<[^>]*>", "1", with_first_choices)


def test_every_route_needs_sign_in(app):
    app.config["WTF_CSRF_ENABLED"] = False
    client = app.test_client()
    for method in ("GET", "POST"):
        for endpoint, address in addresses(app, method):
            if endpoint not in OPEN_ENDPOINTS:
                assert client.open(address, method=method).location == "/sign-in", address


def test_every_post_needs_a_csrf_token(app, site):
    app.config["WTF_CSRF_ENABLED"] = True
    for _, address in addresses(app, "POST"):
        response = site.post(address)
        assert (response.status_code, "CSRF" in response.text) == (400, True), address


def test_every_page_in_the_menu_opens_in_an_empty_workspace(site):
    links = re.findall(r'class="nav-link[^"]*" href="([^"]+)"', site.get("/").text)
    assert links
    assert {link: site.get(link).status_code for link in links} == dict.fromkeys(links, 200)


def test_a_wrong_password_is_refused(app):
    app.config["WTF_CSRF_ENABLED"] = False
    client = app.test_client()
    assert client.post("/sign-in", data={"name": "operator", "password": "wrong"}).status_code == 401
    assert client.get("/").status_code == 302


def test_a_new_password_ends_old_sessions(workspace, site):
    assert site.get("/").status_code == 200
    set_password(workspace.db, "operator", "another")
    assert site.get("/").location == "/sign-in"


def test_highlighted_text_stays_text(app):
    with app.test_request_context():
        html = highlight("<b>PS</b> T_{<i>}", [Span(3, 5, "POLYMER")])
    assert re.sub("<mark[^>]*>", "<mark>", html) == "&lt;b&gt;<mark>PS</mark>&lt;/b&gt; T<sub>&lt;i&gt;</sub>"


def test_signing_in_leads_back_to_the_page_that_was_asked_for(page):
    page.get_by_role("button", name="Sign out operator").click()
    page.goto("/records/?q=silica")
    page.fill("#name", "operator")
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("/records/?q=silica")
    assert page.get_by_role("heading", name="Records").is_visible()
