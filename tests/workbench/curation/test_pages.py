import io
import zipfile


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_pages_say_so_when_there_is_nothing(site):
    for address, words in {
        "/review/": "no records yet",
        "/review/decisions": "No decision has been made",
        "/review/audits": "No audit has been drawn",
        "/review/releases": "No release has been made",
        "/review/audits/7": "no audit yet",
        "/review/records/1/2/abc": "no longer as you saw it",
    }.items():
        assert words in site.get(address).text


def test_the_queue_is_worked_by_keyboard(lab, page):
    lab.measure("polystyrene", [100] * 8 + [500, 400, 300, 200])
    lab.extract()
    page.goto("/review/")
    press(page, "r")
    page.keyboard.press("j")
    press(page, "c")
    assert "300" in page.get_by_role("alert").text_content()
    assert "200" in page.locator("article:focus").inner_text()

    press(page, "e")
    page.locator("#material:focus").wait_for()
    page.fill("#value", "warm")
    page.fill("#note", "<i>typo</i>")
    press(page, "Enter")
    assert "cannot be read" in page.get_by_role("alert").inner_text()
    page.fill("#value", "375.15 K")
    press(page, "Enter")
    press(page, "w")
    assert "next annotation round" in page.get_by_role("alert").inner_text()
    assert "Nothing is waiting" in page.inner_text("main")
    press(page, "u")
    assert lab.records("value", "review")[8:] == [(400, None), (300, "confirmed"), (102, "edited")]
    page.goto("/review/decisions")
    assert "<i>typo</i>" in page.inner_text("table")


def test_an_audit_is_answered_by_keyboard_and_released(lab, page, site):
    lab.measure("polystyrene", [100, 101, 102])
    lab.extract()
    page.goto("/review/audits")
    page.focus("#size")
    press(page, "Enter")
    press(page, "y")
    page.goto("/review/audits/1")
    page.locator("a:focus").wait_for()
    press(page, "Enter")
    assert page.inner_text("h1") == "Item 2 of 3"
    for key in "ykny":
        press(page, key)
    assert page.locator("tbody tr").first.inner_text().split("\t")[1:3] == ["66.7%", "20.8% to 93.9%"]

    lab.cli("release", "make", "first one")
    assert "66.7%" in site.get("/review/releases/first one").text
    for query, has_sentences in (("", False), ("?sentences=yes", True)):
        bundle = zipfile.ZipFile(io.BytesIO(site.get(f"/review/releases/first one/download{query}").data))
        assert (b"In study" in bundle.read("records.csv")) == has_sentences


def test_a_decision_leads_back_only_to_this_site(lab, site):
    lab.measure("polystyrene", [100])
    lab.extract()
    for back, wanted in (("http://localhost/records/?q=a", None), ("//elsewhere.example/", "/review/")):
        lab.decide("confirm", "p0")
        key = lab.json("review", "history")[0]["decision"]
        assert site.post(f"/review/decisions/{key}/undo", data={"back": back}).location == (wanted or back)
