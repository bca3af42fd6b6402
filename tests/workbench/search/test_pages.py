import html
import re
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

from workbench.plots.offline import offline_html

PAGES = [
    *("/records/", "/records/materials", "/records/material?name=pmma", "/records/material?name=%3Cimg%3E"),
    *("/records/property?name=Tg", "/records/property?name=conductivity", "/records/property?name=%3Cimg%3E"),
    *("/records/?material=%3Cimg%3E&page=99999999999", "/plots/", "/plots/distribution", "/plots/pair"),
    *("/plots/years?property=Tg&series_1=%3Cimg%3E", "/plots/distribution?property=img&by=material"),
    "/plots/pair?property=img&against=Tg&x_min=1e300",
]


def links(site, address):
    return [html.unescape(link) for link in re.findall(r'href="(/(?:records|plots)/[^"]*)"', site.get(address).text)]


def test_pages_and_what_they_link_to_open_with_and_without_records(corpus, site, request):
    assert "There are no records yet" in site.get("/records/").text
    assert {site.get(address).status_code for address in PAGES} == {200}
    marked = {"material": "</script><img>", "polymer_class": "<img>", "value": 1}
    tg = marked | {"property": "glass transition temperature", "unit": "degC"}
    corpus.paper("<img>", marked | {"property": "<img>", "unit": ""}, tg, year=2000, words="<img>")
    request.getfixturevalue("papers")
    for address in {*PAGES, *(link for page in PAGES for link in links(site, page))}:
        answer = site.get(address)
        assert answer.status_code == 200, address
        assert answer.mimetype != "text/html" or "<img" not in answer.text, address


def test_a_wrong_query_keeps_the_form(papers, site):
    for address in ("/records/", "/plots/distribution"):
        answer = site.get(f"{address}?property=Tg&min=1&unit=MPa")
        assert answer.status_code == 400
        assert "does not convert to MPa" in answer.text
        assert 'value="MPa"' in answer.text


def test_a_record_shows_its_evidence_paper_and_origin(papers, site):
    db = papers.db
    db.execute(
        "insert into rounds (number, suggested_by, guideline_version, started_at) "
        "values (3, '', '', ''), (4, '', '', '')"
    )
    for round, day in ((3, "2025-01-01"), (4, "2025-03-01")):
        db.execute(
            "insert into annotations (document, annotator, spans, round, guideline_version, source, created_at) "
            "values (2, 'annotator-a', '[]', ?, '', '', ?)",
            (round, day),
        )
    db.execute("insert into models (name, card, created_at) values ('model-1', '{}', '2025-02-01')")
    db.execute("insert into model_documents values ('model-1', 2, 'train', '[]')")
    db.execute("update extracted set model = iif(document = 1, 'model-1', 'labels')")
    # The material of the first is then named before its sentence.
    db.execute("update extracted set sentence = substr(sentence, 6), sentence_start = property_start where key = 1")
    page = site.get("/records/?material=PMMA").text
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", page)[:3] == ["PMMA", "glass transition temperature", "105"]
    assert 'href="https://doi.org/10.1000/a%3Cb%3E"' in page
    assert 'href="/models/model-1"' in page
    said = " ".join(re.sub(r"<[^>]*>", "", page).split())
    assert "from model-1, trained after round 3" in said
    assert "from labels of round 4" in said


def test_searching_by_keyboard_puts_the_query_in_the_address(papers, page):
    page.goto("/records/")
    page.focus("#material")
    for typed, key in (("pmma", "Tab"), ("Tg", "Tab"), ("380", "Tab"), ("", "Tab"), ("K", "Enter")):
        page.keyboard.type(typed)
        page.keyboard.press(key)
    page.wait_for_url("/records/?material=pmma&property=Tg&min=380&unit=K")
    assert page.locator("table.records mark").all_inner_texts() == ["PMMA", "glass transition temperature", "120"]


def assert_nothing_can_be_uploaded(page):
    buttons = page.eval_on_selector_all(".modebar-btn", "all => all.map((one) => one.dataset.title).join()")
    assert "Zoom" in buttons
    assert not re.search("share|cloud", buttons, re.IGNORECASE)


def test_a_saved_plot_offers_no_upload(browser, tmp_path):
    (file := tmp_path / "plot.html").write_text(offline_html({"data": [{"y": [1, 2]}]}, whole_page=True), "utf-8")
    with closing(browser.new_page()) as page:
        page.goto(file.as_uri(), timeout=120_000)
        page.wait_for_selector(".modebar-btn", state="attached")
        assert_nothing_can_be_uploaded(page)


def test_a_region_lists_its_pairs_and_a_point_leads_to_its_evidence(tensile, page):
    requested = []
    page.on("request", lambda request: requested.append(urlsplit(request.url).hostname))
    page.goto("/plots/")
    page.click("text=Tensile strength against elongation")
    points = page.locator(".scatterlayer .point")
    points.first.wait_for(timeout=120_000)
    assert_nothing_can_be_uploaded(page)
    first, third = points.nth(0).bounding_box(), points.nth(2).bounding_box()
    page.mouse.move(first["x"] - 8, first["y"] - 8)
    page.mouse.down()
    page.mouse.move(third["x"] + 20, third["y"] + 20, steps=3)
    page.mouse.up()
    page.wait_for_url(re.compile("x_max"))
    assert 20 < float(parse_qs(urlsplit(page.url).query)["x_max"][0]) < 40
    assert page.inner_text("h2[role=status]") == "2 pairs in the region"

    points.nth(1).hover(force=True)
    assert page.text_content(".hovertext").startswith("<b>B</b>10 MPa at 100 %")
    points.nth(1).click(force=True)
    page.wait_for_url(re.compile("/records/evidence/"))
    assert page.locator(".abstract mark").all_inner_texts() == ["<b>B</b>", "tensile strength", "10"]
    assert set(requested) == {"127.0.0.1"}
