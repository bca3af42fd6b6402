"""The curator's way through the site, in Chromium."""

import json

import pytest
from lxml import html
from playwright.sync_api import expect

from workbench.guidelines.growth import grow_dictionary
from workbench.guidelines.versions import current_version
from workbench.store.guidelines import steps_to
from workbench.store.labels import annotated_documents

MADE_UP = ["Films of PVA on glass melt at 65 °C.", "Wet PVA and PEO swell on glass.", "Dry PEO cracks; PVA does not."]
MARKED = {"a": ("PVA", "PEO"), "b": ("PVA", "PEO", "glass"), "c": ("PEO",)}


@pytest.fixture(params=["made-up", "polyie"])
def three_annotators(request, cli, jsonl):
    for letter, wordings in MARKED.items():
        name = f"annotator-{letter}"
        if request.param == "polyie":
            path = request.getfixturevalue("public_data") / "polyie" / f"{name}.jsonl"
        else:
            rows = []
            for text in MADE_UP:
                starts = {one: text.index(one) for one in wordings if one in text}
                spans = [{"start": at, "end": at + len(one), "label": "POLYMER"} for one, at in starts.items()]
                rows.append({"text": text, "spans": spans})
            path = jsonl(f"{name}.jsonl", rows)
        cli("labels", "import", path, "--annotator", name)


def test_from_the_agreement_report_to_adjudicated_labels_to_a_new_version(workspace, cli, three_annotators, page):
    first = current_version(workspace)
    page.click("nav >> text=Agreement")
    kappa = json.loads(cli("agreement", "--json").stdout)["fleiss_kappa"]
    expect(page.locator("main")).to_contain_text(f"{kappa:.2f}")
    page.locator("main a[href*='/agreement/examples']").first.click()
    page.locator("main a[href*='/adjudication/documents/']").first.click()

    expect(page.locator("#progress")).to_contain_text("open")
    key = int(page.url.split("/documents/")[1].split("?")[0])
    page.keyboard.press("a")
    page.click("[data-action=example]")
    expect(page.locator("#message")).to_contain_text("Added to the draft")
    page.keyboard.press("m")
    while "no open conflicts" not in page.inner_text("#progress"):
        page.keyboard.press("ArrowDown")
        page.keyboard.press("a")
    page.keyboard.press("Control+s")
    expect(page.locator("#message")).to_contain_text("Saved")
    (found,) = annotated_documents(workspace.db, first.content.ontology, [key])
    assert (found.final.origin.guideline_version, found.settled.disputed) == (first.stamp, ())
    assert found.settled.spans

    page.click("nav >> text=Guidelines")
    page.click("text=Edit the text")
    box = page.locator("textarea")
    box.fill(box.input_value().replace("End groups may be left out.", "End groups are <b>left</b> **out**."))
    expect(page.locator("#preview")).to_contain_text("End groups are <b>left</b> out.")
    page.click("text=Save and review")
    expect(page.locator("#steps")).to_contain_text("Added the example")
    expect(page.locator("ins", has_text="End groups")).to_have_count(1)
    expect(page.locator("#abstracts tr")).to_have_count(listed := workspace.db["documents"].count)
    page.locator("text=Leave out >> visible=true").last.click()
    expect(page.locator("#abstracts tr")).to_have_count(listed - 1)
    page.fill("[name=note]", "After the first round")
    page.click("text=Publish version 2")
    expect(page.locator(".alert-success")).to_have_text("Version 2 is published.")

    second = current_version(workspace)
    assert (second.number, second.author, second.note) == (2, "operator", "After the first round")
    (example,) = [line for line in second.content.text.splitlines() if "“" in line]
    assert example.split("*")[-3 if "**" in example else 1].replace("\\", "") in found.document.text


def test_a_clash_keeps_what_was_typed(curator, site):
    opened = curator.draft
    curator.reword("never overlap", "never meet", author="curator-b")
    typed = opened.content.text.replace("never overlap", "never cross").replace("\n", "\r\n")
    answer = site.post("/guidelines/draft", data={"text": typed, "revision": opened.key})
    assert answer.status_code == 409
    assert all(part in answer.text for part in ("never cross", "never meet", f'value="{curator.draft.key}"'))


def test_labels_and_terms_are_changed_through_forms(workspace, curator, site):
    def post(address, **form):
        return site.post(f"/guidelines/{address}", data=form, follow_redirects=True).text

    curator.label("We added quill<i>ite.", split="train", INORGANIC_MATERIAL="quill<i>ite")
    grow_dictionary(workspace)
    assert "quill&lt;i&gt;ite" in site.get("/guidelines/dictionary?show=new").text
    assert "by operator" in post("dictionary", off="quill<i>ite")

    post("labels/add", name="SOLVENT", role="other", description="")
    (form,) = html.fromstring(site.get("/guidelines/labels").text).xpath("//form[contains(@action, 'change')]")
    renaming = dict(form.form_values()) | {"name:SOLVENT": "LIQUID", "role:POLYMER_CLASS": "polymer"}
    post("labels/change", **renaming)
    steps = [step.summary for step in steps_to(workspace.db, curator.draft)]
    assert steps == ["Renamed SOLVENT to LIQUID", "Changed POLYMER_CLASS", "Added the label SOLVENT"]
    assert "has changed since" in post("labels/change", **renaming)
    post("labels/merge", label="MONOMER", into="POLYMER")
    published = post("publish", revision=curator.draft.key)
    assert all(
        part in published for part in ("LIQUID is a new label", "MONOMER is merged", "role class or monomer any")
    )
    assert current_version(workspace).content.ontology.labels[-1].colour is None
    for address in ("", "versions", "versions/1", "review"):
        assert site.get(f"/guidelines/{address}").status_code == 200
