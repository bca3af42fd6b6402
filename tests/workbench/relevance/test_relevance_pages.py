from playwright.sync_api import expect

from workbench.records.filters import filter_in_use
from workbench.store.documents import Paper, add_paper
from workbench.store.relevance import verdicts
from workbench.workspace import Workspace

PATIENCE = 120_000


def test_a_curator_marks_by_keyboard_and_the_classifier_learns(page, workspace, corpus, marked_file):
    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    page.goto("/relevance/")
    first = page.inner_text("#abstract")
    page.reload()
    press("y")
    skipped = page.inner_text("#abstract")
    press("s")
    third = page.inner_text("#abstract")
    press("N")
    assert len({first, skipped, third}) == 3
    assert [(found.text, found.relevant) for found in verdicts(workspace.db)] == [(third, False), (first, True)]
    press("b")
    press("w")
    assert [found.text for found in verdicts(workspace.db)] == [first]

    page.get_by_label("Only abstracts that contain").press_sequentially(skipped[-11:].upper())
    press("Enter")
    assert page.inner_text("#abstract") == skipped

    page.goto("/relevance/marks")
    page.get_by_label("Files of marks").set_input_files(marked_file(range(20)))
    page.get_by_role("button", name="Import marks").click()
    expect(page.get_by_text("Marked 20, unchanged 0")).to_be_visible(timeout=PATIENCE)
    page.goto("/relevance/")
    press("l")
    expect(page.locator("#accuracy")).to_be_visible(timeout=PATIENCE)
    page.check("[value=classifier]")
    page.get_by_role("button", name="Use for selection").click()
    expect(page.get_by_text("now use the filter classifier")).to_be_visible()
    assert filter_in_use(Workspace(workspace.root)) == "classifier"


def test_empty_and_odd_input(site, workspace):
    assert "no abstracts to mark yet" in site.get("/relevance/").text
    assert "Nothing is marked yet" in site.get("/relevance/marks").text
    id = '<i>"a"/&b#</i>'
    add_paper(workspace.db, Paper("<script>alert(1)</script>", id, title="<b>x</b>"), "test")
    shown = site.get(f"/relevance/?skipped=x&skipped={10**30}", follow_redirects=True).text
    assert "&lt;script&gt;alert" in shown
    assert site.get("/relevance/?id=nope").status_code == 404
    site.post("/relevance/mark", data={"id": id, "answer": "perhaps"})
    site.post("/relevance/use", data={"filter": "classifier"})
    assert (verdicts(workspace.db), filter_in_use(Workspace(workspace.root))) == ([], "topic")
    done = site.post("/relevance/mark", data={"id": id, "answer": "yes"}, follow_redirects=True).text
    assert "Every abstract is marked" in done
    for page in (shown, done, site.get("/relevance/marks").text):
        assert not any(markup in page for markup in ("<i>", "<b>x", "<script>alert"))
    assert ",yes," in site.get("/relevance/marks.csv").text
