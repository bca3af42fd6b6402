"""Walks the route table, so that a new route is held to all of this without being named here."""

import re

import pytest

from workbench.roles import Role
from workbench.site import access
from workbench.store.tokens import add_token

# Written out, so that loosening the table by mistake fails.
MAY_CHANGE = {
    "viewer": {"auth", "profile"},
    "curator": {"adjudication", "curation", "guidelines", "prediction", "relevance", "synonyms", "rounds.sync"},
}
CLOSED = {
    "viewer": {"accounts", "upload", "jobs", "rounds", "agreement", "adjudication"},
    "curator": {"accounts", "upload"},
}


def routes(app):
    for rule in app.url_map.iter_rules():
        with_first_choices = re.sub(r"<any\(['\"]?(\w+)[^>]*>", r"\1", rule.rule)
        for method in sorted(rule.methods - {"OPTIONS"}):
            if rule.endpoint not in access.OPEN_ENDPOINTS:
                yield rule.endpoint, method, re.sub("<[^>]*>", "1", with_first_choices)


@pytest.fixture
def walk(app, signed_in):
    """Each route's answer. The views are replaced, so 204 means that the request got as far as one."""
    for endpoint in app.view_functions.keys() - access.OPEN_ENDPOINTS:
        app.view_functions[endpoint] = lambda **_: ("", 204)

    def answers(client, **options):
        return {(name, method): client.open(path, method=method, **options) for name, method, path in routes(app)}

    return answers


def reached(answers):
    return {route for route, answer in answers.items() if answer.status_code == 204}


def test_every_route_is_in_the_table_and_the_table_names_only_routes(app):
    assert [route for route in routes(app) if access.listed_role(*route[:2]) is None] == []
    assert access.ENDPOINTS.keys() | access.OPEN_ENDPOINTS <= app.view_functions.keys()
    assert access.AREAS.keys() <= app.blueprints.keys()


def test_a_route_that_nobody_listed_is_for_operators(app, signed_in):
    app.add_url_rule("/new", "new.index", lambda: "new")
    app.add_url_rule("/records/new", "records.new", lambda: "new", methods=["POST"])
    for role, status in (("viewer", 403), ("curator", 403), ("operator", 200)):
        client = signed_in(role)
        assert (client.get("/new").status_code, client.post("/records/new").status_code) == (status, status)


def test_every_route_needs_sign_in(app, walk):
    app.config["WTF_CSRF_ENABLED"] = False
    for (endpoint, _), answer in walk(app.test_client()).items():
        expected = (401, None) if endpoint.startswith("api.") else (302, "/sign-in")
        assert (answer.status_code, answer.location) == expected, endpoint


@pytest.mark.parametrize("role", list(Role))
def test_each_role_reaches_what_the_table_gives_it_and_no_more(walk, signed_in, role):
    answers = walk(signed_in(role))
    for route, answer in answers.items():
        assert answer.status_code == (204 if role.includes(access.needed_role(*route)) else 403), route
    if role is Role.OPERATOR:
        assert reached(answers) == answers.keys()
        return
    for endpoint, method in reached(answers):
        names = {endpoint, endpoint.partition(".")[0]}
        assert not names & CLOSED[role], endpoint
        assert method in access.READING or names & (MAY_CHANGE["viewer"] | MAY_CHANGE[role]), endpoint


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Basic YTpi"}, {"Content-Type": "application/json"}])
def test_every_change_with_a_cookie_needs_a_csrf_token(app, walk, signed_in, headers):
    client = signed_in("operator")
    app.config["WTF_CSRF_ENABLED"] = True
    for (endpoint, method), answer in walk(client, headers=headers).items():
        if method not in access.READING:
            assert (answer.status_code, "CSRF" in answer.text) == (400, True), endpoint
    assert "CSRF" in app.test_client().post("/sign-in").text


def test_a_wrong_token_does_not_fall_back_on_the_cookie(walk, signed_in):
    answers = walk(signed_in("operator"), headers={"Authorization": "Bearer wrong"})
    assert {answer.status_code for answer in answers.values()} == {401}


@pytest.mark.parametrize("role", ["viewer", "operator"])
def test_a_token_reads_what_its_user_may_and_changes_nothing(app, workspace, walk, signed_in, role):
    by_cookie = reached(walk(signed_in(role)))
    app.config["WTF_CSRF_ENABLED"] = True
    answers = walk(app.test_client(), headers={"Authorization": f"Bearer {add_token(workspace.db, role, 'a test')}"})
    assert reached(answers) == {
        (endpoint, method)
        for endpoint, method in by_cookie
        if method in access.READING and not endpoint.startswith(("profile.", "accounts."))
    }
    assert not any("Set-Cookie" in answer.headers for answer in answers.values())


@pytest.mark.parametrize("role", list(Role))
def test_the_menu_holds_what_the_role_can_open_also_in_an_empty_workspace(app, signed_in, role):
    client = signed_in(role)
    links = re.findall(r'class="nav-link" href="([^"]+)"', client.get("/").text)
    assert {link: client.get(link).status_code for link in links} == dict.fromkeys(links, 200)
    assert ("/records/" in links, "/adjudication/" in links, "/users/" in links) == tuple(map(role.includes, Role))
