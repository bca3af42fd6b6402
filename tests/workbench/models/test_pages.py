import re

from playwright.sync_api import expect

from annotation.progress import SILENT
from workbench.models.current import current_model
from workbench.models.reports import error_report, rescore, side_by_side
from workbench.models.transfer import adopt_model


def test_without_a_model_the_page_says_what_to_do(site):
    assert "no model yet" in site.get("/models/").text
    assert site.get("/models/model-1").status_code == 404
    assert site.post("/models/train", data={"encoder": "not/listed"}).status_code == 400


def test_reports_follow_todays_labels(trained, rows, label):
    before = error_report(trained, "model-1")
    (row,) = rows(24, 25)
    row["spans"][0]["label"] = "MONOMER"
    label([row])
    report = error_report(trained, "model-1")
    assert report.evaluation.correct == before.evaluation.correct - 1
    assert report.confusion["MONOMER", "POLYMER"] == 1
    assert [mistake.document.id for mistake in report.select(None, "MONOMER", "POLYMER")] == ["d24"]


def test_new_validation_documents_count_once_they_are_scored(trained, rows, label):
    label(rows(60, 62), "dev")
    assert side_by_side(trained, ["model-1"]).untagged == 2
    rescore(trained, ["model-1"], SILENT)
    assert side_by_side(trained, ["model-1"]).documents == 10


def test_an_operator_compares_reads_errors_promotes_and_rolls_back(trained, bad_checkpoint, rows, label, page):
    label([{"id": "<i>id</i>", "text": "<script>alert(1)</script> is no polymer", "spans": []}], "dev")
    adopt_model(trained, str(bad_checkpoint), {}, SILENT)
    page.goto("/models/")
    expect(page.locator("#by-label thead")).to_contain_text("model-2")
    expect(page.get_by_text("model-2 is significantly worse than model-1")).to_be_visible()

    page.get_by_role("link", name="model-2").click()
    page.locator("#confusion tr", has_text="PROPERTY_NAME").get_by_role("link").click()
    expect(page.locator("#errors")).to_have_text(re.compile(r"8 errors\s+where people gave PROPERTY_NAME"))
    expect(page.locator("strong mark[title=PROPERTY_NAME]")).to_have_text(["strength"] * 8)
    page.goto("/models/model-2?outcome=spurious&page=7")
    expect(page.get_by_text("<i>id</i>").first).to_be_visible()
    expect(page.get_by_text("<script>alert(1)</script> is no polymer").first).to_be_visible()

    page.get_by_role("button", name="Make model-2 current").click()
    expect(page.get_by_role("alert")).to_contain_text("model-2 is now")
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("alert")).to_contain_text("model-1 is now")
    assert current_model(trained).name == "model-1"
