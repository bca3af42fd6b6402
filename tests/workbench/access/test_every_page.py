"""Follows every link and search form, as each role, in a workspace where all that people wrote holds markup."""

import csv
import io
import json
from collections import Counter
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import lxml.html
import openpyxl
import pytest
from click.testing import CliRunner

from tests.conftest import PASSWORD
from workbench.cli import main
from workbench.jobs.state import Job, save_job
from workbench.roles import Role
from workbench.site import access
from workbench.site.app import create_app
from workbench.store.annotators import Annotator, save_annotator
from workbench.store.picks import Pick, save_picks
from workbench.store.rounds import NewAssignment, assign, create_round, set_state
from workbench.store.stages import Stage, add_to_log, set_stage
from workbench.store.users import add_user
from workbench.workspace import Workspace

# It leaves an attribute, a script or a text box, starts a formula, and is bad syntax to FTS5.
MARKUP = "=\"'></script></textarea><x-y>"
VISITS_PER_KIND = 2
POLYMERS = (f"PS{MARKUP}", "polystyrene", "polyethylene", f"{MARKUP}PS")


def abstract(number, annotator):
    parts = [
        (f"{MARKUP} Film {number} of ", None),
        (POLYMERS[number % 4], "POLYMER" if number or annotator == "a" else "MONOMER"),
        (" has a ", None),
        ("glass transition temperature", "PROPERTY_NAME"),
        (" of ", None),
        (f"{100 + number**2 * 2} °C", "PROPERTY_VALUE" if number != 1 or annotator == "a" else None),
        (", and its ", None),
        (f"{MARKUP} strength" if number % 2 else "tensile strength", "PROPERTY_NAME"),
        (" is ", None),
        (f"{30 + number} MPa", "PROPERTY_VALUE"),
        (".", None),
    ]
    text, spans = "", []
    for words, label in parts:
        spans += [{"start": len(text), "end": len(text + words), "label": label}] if label else []
        text += words
    named = {"id": f"{MARKUP}{number}", "doi": f"10.1000/{MARKUP}{number}", "title": MARKUP, "year": 2010 + number}
    return named | {"text": text, "spans": spans}


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked")
    workspace = Workspace.create(folder / "lab<x-y>", encoder="fast")
    db, by = workspace.db, ("--by", MARKUP)

    def cli(*arguments):
        result = CliRunner().invoke(main, ["-w", str(workspace.root), *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    def file(rows):
        (folder / "<x-y>.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return folder / "<x-y>.jsonl"

    def value_of(number):
        return f"{MARKUP}{number}", abstract(number, "a")["spans"][2]["start"]

    with (workspace.guidelines.folder / "guidelines.md").open("a") as guidelines:
        guidelines.write(f"\n## {MARKUP}\n\n<x-y>\n\n[a link](javascript:alert(1)) {MARKUP}\n")
    for name in "ab":
        cli("labels", "import", file(abstract(number, name) for number in range(8)), "--annotator", MARKUP + name)
    cli("labels", "import", file(abstract(number, "a") for number in range(8, 14)), "--split", "dev")
    cli("import", file([{"title": MARKUP, "abstract": "N/A"}, {"abstract": "A 5 mm polymer film &lt;x-y&gt; broke."}]))
    cli("guidelines", "add-label", "SOLVENT", "--description", MARKUP, *by)
    cli("guidelines", "publish", "--note", MARKUP, *by)
    cli("guidelines", "add-label", "METHOD", "--description", MARKUP, *by)
    cli("dictionary", "grow")
    cli("train", "--epochs", 1)
    cli("extract", "--tagger", "dictionary")
    cli("extract", "--tagger", "labels")
    cli("review", "edit", *value_of(4), "--standard-name", MARKUP, "--note", MARKUP, *by)
    cli("audit", "start", "--size", 3, *by)
    cli("audit", "answer", 1, "right", *by)
    cli("release", "make", "first", "--note", MARKUP, *by)
    cli("relevance", "mark", "yes", f"{MARKUP}2", "--annotator", MARKUP)
    cli("synonyms", "answer", "yes", POLYMERS[0], POLYMERS[3], "--label", "POLYMER", *by)
    cli("prediction", "smiles", MARKUP, "*CC*", *by)
    save_annotator(db, Annotator(MARKUP, "a@example.org"))
    number = create_round(db, "label", MARKUP, workspace.guidelines.version)
    assign(db, number, [NewAssignment(key, MARKUP, "blind") for key in (14, 15)])
    set_state(db, 1, "skipped", MARKUP)
    save_picks(db, number, [Pick(15, MARKUP, False)])
    set_stage(db, [number], Stage("select", "failed", outcome=MARKUP))
    add_to_log(db, [number], "select", MARKUP)
    save_job(workspace, Job(number=1, title=MARKUP, started_at=0, state="failed", notes=[MARKUP], outcome=MARKUP))
    for role in Role:
        add_user(db, MARKUP + role, PASSWORD, role)
    cli("tokens", "add", MARKUP + Role.OPERATOR, "--purpose", MARKUP)
    workspace.close()
    return create_app(workspace.root, TESTING=True, WTF_CSRF_ENABLED=False)


def onward(page, address):
    """The method and the address of each link and form. Search forms go as they are, and with markup typed in."""
    for link in page.xpath("//a/@href"):
        yield "GET", urljoin(address, link)
    for form in page.xpath("//form[not(@method='dialog')][@action or .//button]"):
        for action in form.xpath("@action | .//@formaction") or [address]:
            if form.method == "POST":
                yield "POST", urljoin(address, action)
                continue
            target, values = urljoin(address, action).partition("?")[0], dict(form.form_values())
            yield "GET", f"{target}?{urlencode(values)}"
            for name in form.xpath(".//input[not(@type) or @type='text' or @type='search']/@name"):
                yield "GET", f"{target}?{urlencode(values | {name: MARKUP})}"


def formulas(answer):
    if answer.mimetype == "text/csv":
        return [cell for row in csv.reader(io.StringIO(answer.text)) for cell in row if cell.startswith("=")]
    if "spreadsheetml" in answer.mimetype:
        book = openpyxl.load_workbook(io.BytesIO(answer.data))
        return [cell.value for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    return []


@pytest.mark.parametrize("role", list(Role))
def test_text_stays_text_and_nothing_on_offer_is_refused(marked_up, role):
    client, routes = marked_up.test_client(), marked_up.url_map.bind("")
    client.post("/sign-in", data={"name": MARKUP + role, "password": PASSWORD})
    waiting, seen, visits, faults, shown = [("GET", "/", "")], set(), Counter(), set(), set()
    while waiting:
        method, address, source = waiting.pop(0)
        parts = urlsplit(address)
        if parts.scheme == "javascript":
            faults.add(f"{source} links to a script")
        if parts.scheme or (method, parts[2:4]) in seen:
            continue
        seen.add((method, parts[2:4]))
        assert routes.test(parts.path, method), f"{source} offers {method} {address}, which no route takes"
        endpoint, arguments = routes.match(parts.path, method)
        if not role.includes(access.needed_role(endpoint, method)):
            faults.add(f"{source} offers {endpoint}")
            continue
        typed = [name for name, value in parse_qsl(parts.query) if value == MARKUP]
        kind = (endpoint, arguments.get("format"), arguments.get("kind"), *typed)
        visits[kind] += 1
        if method == "POST" or visits[kind] > (1 if typed else VISITS_PER_KIND):
            continue
        answer = client.get(address, follow_redirects=True)
        if answer.status_code not in ((200, 400, 404) if typed else (200, 400)):
            faults.add(f"{source} leads to {address}, which answers {answer.status_code}")
        if formulas(answer):
            faults.add(f"{address} holds formulas")
        if answer.mimetype == "text/html":
            page = lxml.html.fromstring(answer.text)
            if page.xpath("//x-y"):
                faults.add(f"{endpoint} takes text for markup")
            if "<x-y>" in page.find(".//main").text_content():
                shown.add(endpoint)
            if not typed:
                waiting += [(*next_step, endpoint) for next_step in onward(page, answer.request.full_path)]
    assert sorted(faults) == []
    assert {"records.index", "records.evidence", "guidelines.index", "models.show", "entities.index"} <= shown
    areas = {kind[0].partition(".")[0] for kind in visits}
    assert {area for area in access.AREAS if role.includes(access.needed_role(area, "GET"))} - areas == {"api"}
