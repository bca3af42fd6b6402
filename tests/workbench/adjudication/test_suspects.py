import json
from dataclasses import replace
from random import Random

import pytest
from playwright.sync_api import expect

from training.suspects import Suspect
from workbench.adjudication.suspects import open_suspects
from workbench.guidelines.drafts import current_draft
from workbench.guidelines.labels import edit_label, merge_labels
from workbench.guidelines.publishing import publish
from workbench.store.splits import set_split
from workbench.store.suspects import replace_suspects

TEXT = "🧪 Films of PEO and PVA were cast."
WORDS = ["films", "were", "cast", "dried", "pressed", "cooled", "slowly", "tested", "in", "air", "twice"]


def test_real_models_find_a_planted_mistake_and_leave_held_out_documents_alone(workspace, desk, cli):
    def label(number, name):
        words = Random(number).choices(WORDS, k=10)
        return desk.label(" ".join([*words[:5], "polystyrene", *words[5:]]), None, ("polystyrene", name))

    planted = label(0, "MONOMER")
    assert "needs 10 training documents" in cli("suspects", fails=True).output
    set_split(workspace.db, label(1, "MONOMER"), "test")
    set_split(workspace.db, label(13, "MONOMER"), "dev")
    set_split(workspace.db, planted, "train")
    for number in range(2, 13):
        set_split(workspace.db, label(number, "POLYMER"), "train")
    (found,) = json.loads(cli("suspects", "--json").stdout)
    assert (found["document"], found["text"]) == (desk.stored(planted).document.id, "polystyrene")
    assert [span["label"] for span in found["labelled"] + found["suggested"]] == ["MONOMER", "POLYMER"]
    assert "“polystyrene” MONOMER" in cli("suspects", "--last").stdout


@pytest.fixture
def search(workspace, desk):
    """Stores a search that doubts the labels of PEO and PVA."""
    key = desk.label(TEXT, None, ("PEO", "MONOMER"), ("PVA", "MONOMER"))
    pairs = zip(desk.stored(key).final.spans, desk.spans(TEXT, "PEO", "PVA"), strict=True)
    found = [Suspect(0, old.start, old.end, (old,), (new,), 1, "Some evidence.") for old, new in pairs]

    def search():
        replace_suspects(workspace.db, found, [key])
        return key

    return search


def test_a_dismissed_suspect_does_not_come_back_with_the_next_search(workspace, search, site):
    search()
    site.post(f"/adjudication/suspects/{open_suspects(workspace)[0].suspect.key}/dismiss")
    search()
    assert [one.as_json()["text"] for one in open_suspects(workspace)] == ["PVA"]


def test_suspects_follow_a_rename_and_a_merge(workspace, desk, search, site):
    key = search()
    found = [replace(one.suspect, document=0) for one in open_suspects(workspace)]
    site.post(f"/adjudication/suspects/{found[0].key}/dismiss")
    edit_label(workspace, "curator-a", "MONOMER", name="UNIT")
    publish(workspace, current_draft(workspace).key, "curator-a")
    renamed = [replace(one, labelled=(span,)) for one, span in zip(found, desk.stored(key).final.spans, strict=True)]
    replace_suspects(workspace.db, renamed, [key])
    assert [one.spelled(one.suspect.labelled) for one in open_suspects(workspace)] == ["“PVA” UNIT"]
    merge_labels(workspace, "curator-a", "UNIT", "POLYMER")
    publish(workspace, current_draft(workspace).key, "curator-a")
    assert open_suspects(workspace) == []


def test_a_curator_takes_one_suggestion_and_keeps_the_other_label(workspace, desk, search, page):
    key = search()
    page.goto("/adjudication/suspects")
    page.click("text=Go through them")
    expect(page.locator("#selection")).to_contain_text("PEO MONOMER")
    page.keyboard.press("a")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#selection")).to_contain_text("PVA MONOMER")
    page.keyboard.press("Control+Enter")
    page.wait_for_url("/adjudication/suspects")
    assert desk.settled(key) == ([("PEO", "POLYMER"), ("PVA", "MONOMER")], [])
    assert open_suspects(workspace) == []
    assert workspace.db["decisions"].count == 1
