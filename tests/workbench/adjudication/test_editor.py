"""The editor in Chromium. The texts begin with characters that JavaScript counts twice."""

from playwright.sync_api import expect

from annotation.documents import Annotation
from workbench.adjudication.queue import open_cases
from workbench.adjudication.saving import save_work
from workbench.adjudication.worksheet import open_worksheet
from workbench.guidelines.drafts import current_draft
from workbench.store.documents import add_labelled_text

TEXT = "🧪𝛼 <i>PEO</i> and PVA films on nylon 6 melt at 65 °C, as PVA gels on glass do."


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def disagree(desk):
    desk.label(TEXT, "annotator-a", "PEO", "PVA", "nylon", "nylon 6", "glass", note="<script>is glass one?")
    return desk.label(TEXT, "annotator-b", "PEO", ("65", "PROPERTY_VALUE"))


def test_a_curator_settles_a_document_by_keyboard_alone(workspace, desk, page):
    key = disagree(desk)
    desk.label("Wet PVA swells.", "annotator-a", "PVA")
    other = desk.label("Wet PVA swells.", "annotator-b", ("PVA", "MONOMER"))
    page.goto("/adjudication/")
    page.locator("text=Start adjudicating").press("Enter")
    expect(page.locator("#progress")).to_have_text("5 of 5 conflicts open")
    expect(page.locator("#remarks")).to_contain_text("annotator-a noted “<script>is glass one?”")
    assert page.locator("#text").text_content() == TEXT

    press(page, "a l")
    expect(page.locator("#like-cases input:checked")).to_have_count(2)
    press(page, "Enter")
    expect(page.locator("#message")).to_contain_text("1 in this document, 1 in others")
    assert desk.settled(other) == ([("PVA", "POLYMER")], [])
    press(page, "z")
    expect(page.locator("#message")).to_contain_text("undone")
    assert desk.stored(other).final is None

    expect(page.locator("#choice")).to_contain_text("Spans nest or cross")
    press(page, "s")  # "nylon 6" rather than "nylon"
    press(page, "r r 8")  # "65" widened to "65 °C"
    press(page, "ArrowDown Enter a z y z x")  # the second PVA, then second thoughts about the glass
    press(page, "ArrowLeft ArrowLeft 4 Shift+E")  # a new span, less one character
    press(page, "Shift+ArrowRight 3")  # round to the agreed PEO, relabelled
    expect(page.locator("#progress")).to_have_text("no open conflicts · not saved")
    press(page, "Control+Enter")

    page.wait_for_url(f"**/documents/{other}?*")
    assert desk.settled(key) == (
        [
            ("PEO", "MONOMER"),
            ("PVA", "POLYMER"),
            ("nylon 6", "POLYMER"),
            ("65 °C", "PROPERTY_VALUE"),
            ("PVA", "POLYMER"),
            ("gel", "ORGANIC_MATERIAL"),
        ],
        [],
    )
    assert desk.stored(key).final.origin.edited_by == "operator"
    assert [case.key for case in open_cases(workspace)] == [other]
    page.locator(".alert button", has_text="Undo").press("Enter")
    expect(page.locator("#progress")).to_have_text("5 of 5 conflicts open")


def test_a_drag_snaps_to_words_and_a_stale_save_keeps_both_curators_work(workspace, desk, page):
    key = disagree(desk)
    page.goto(f"/adjudication/documents/{key}")
    box = page.locator("#text .open").first.bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 22, box["y"] + 8, steps=3)
    page.mouse.up()
    page.click("[data-label=POLYMER_CLASS]")
    expect(page.locator("#selection")).to_contain_text("PVA films POLYMER_CLASS")

    theirs = Annotation(None, desk.spans(TEXT, "PEO", "PVA"))
    save_work(workspace, key, theirs, open_worksheet(workspace, key).stamp, "curator-b")
    press(page, "Control+s")
    expect(page.locator("#message")).to_contain_text("curator-b changed this document")
    expect(page.locator("#progress")).to_have_text("1 of 5 conflicts open · not saved")
    page.click(".reading:has-text('your unsaved work')")
    press(page, "Control+s")
    expect(page.locator("#message")).to_have_text("Saved.")
    assert desk.settled(key) == ([("PEO", "POLYMER"), ("PVA films", "POLYMER_CLASS"), ("PVA", "POLYMER")], [])


def test_an_unlabelled_document_is_not_saved_as_empty_by_a_slip(workspace, page):
    key = add_labelled_text(workspace.db, TEXT, source="test")
    page.goto(f"/adjudication/documents/{key}")
    expect(page.locator("#choice")).to_contain_text("Nobody has labelled this document")
    press(page, "Control+Enter")  # Playwright answers the question with Cancel.
    expect(page.locator("#message")).to_contain_text("Not saved")
    assert workspace.db["annotations"].count == 0


def test_one_key_makes_the_last_decision_an_example_whether_labelled_or_not(workspace, desk, page):
    page.goto(f"/adjudication/documents/{disagree(desk)}")
    press(page, "a g ArrowUp x g")
    expect(page.locator("#progress")).to_contain_text("3 of 5")
    expect(page.locator("#message")).to_contain_text("Added to the draft")
    draft = current_draft(workspace).content.text
    assert "and **PVA** films" in draft
    assert "- Not *glass* in" in draft
