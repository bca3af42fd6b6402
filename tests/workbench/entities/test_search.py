import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.entities import Entity
from workbench.entities.search import search_entities
from workbench.guidelines.drafts import current_draft
from workbench.guidelines.labels import edit_label
from workbench.guidelines.publishing import publish
from workbench.store.database import transaction
from workbench.store.documents import add_labelled_text
from workbench.store.entities import publish_entities, replace_entities
from workbench.synonyms.answering import answer, undo_answer
from workbench.workspace import Workspace

ABSTRACTS = {
    "a": "Thin films of TiO_{2} were made by sol-gel for solar cells, and studied by X-ray diffraction (XRD).",
    "b": "Titania nanowires, grown by sputtering, serve in a solar cell. Their XRD shows anatase.",
    "c": "Sputtered Fe50Ni50 films and TiO_{2} make good sensors.",
    "d": "We anneal NiFe films and ZnO:Al for sensors, with La0.7Sr0.3MnO3 (LSMO) as <b>the</b> substrate.",
    "e": "Nothing here names anything that the dictionaries know of.",
}


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.create(tmp_path / "workspace", "inorganic", encoder="fast")
    yield workspace
    workspace.close()


@pytest.fixture
def extracted(workspace, cli, jsonl):
    cli("import", jsonl("abstracts.jsonl", [{"id": id, "text": text} for id, text in ABSTRACTS.items()]))
    cli("extract")
    return workspace


def search(workspace, *wanted, without=()):
    return search_entities(workspace, wanted, without, top=10, limit=100)


def ids(workspace, *wanted, without=()):
    return "".join(one.id for one in search(workspace, *wanted, without=without).abstracts)


def alongside(workspace, label, *wanted):
    return {one.name: one.abstracts for one in search(workspace, *wanted).alongside[label]}


def test_names_combine_in_any_spelling(extracted):
    assert ids(extracted) == "abcd"
    assert ids(extracted, "TiO2", "solar cell", without=["sol-gel"]) == "b"
    assert ids(extracted, "O2Ti") == ids(extracted, "titanium dioxide") == ids(extracted, "mat:tio2") == "abc"
    assert ids(extracted, "FeNi") == ids(extracted, "NiFe") == "cd"
    assert ids(extracted, "xrd") == ids(extracted, "X-ray diffraction") == "ab"
    assert ids(extracted, "ZnO:Al") == ids(extracted, "LSMO") == "d"
    assert ids(extracted, "anatase OR annealing OR NiFe", without=["CMT:*"]) == "cd"
    assert ids(extracted, "APL:TiO2") == ids(extracted, "NIFE2") == ""


def test_what_occurs_alongside_keeps_its_written_form(extracted):
    assert alongside(extracted, "APL", "TiO2") == {"solar cells": 2, "sensors": 1}
    assert alongside(extracted, "MAT", "TiO2") == {"Fe50Ni50": 1}
    assert alongside(extracted, "MAT")["TiO_{2}"] == 3
    for label, names in search(extracted).alongside.items():
        assert all(search(extracted, one.term).total == one.abstracts for one in names), label


def test_synonyms_apply_at_once_and_can_be_undone(extracted):
    yes = answer(extracted, "DSC", "thin films", "films", "yes", "curator-a")
    also = answer(extracted, "DSC", "substrate", "films", "yes", "curator-a")
    assert ids(extracted, "thin film") == "acd"
    assert sorted(alongside(extracted, "DSC").values()) == [1, 3]
    for one in (yes, also):
        undo_answer(extracted, one.key, "curator-a")
    assert ids(extracted, "thin film") == "a"


def test_a_renamed_label_keeps_its_entities(extracted):
    edit_label(extracted, "curator-a", "APL", name="USE")
    publish(extracted, current_draft(extracted).key, "curator-a")
    renamed = Workspace(extracted.root)
    assert ids(renamed, "USE:sensor") == ids(renamed, "APL:sensor") == "cd"
    assert alongside(renamed, "USE")["sensors"] == 2


def test_the_command(extracted, cli):
    found = json.loads(cli("entities", "TiO2", "--without", "sensor", "--json").stdout)
    assert (found["total"], found["alongside"]["CMT"][0]["name"]) == (2, "X-ray diffraction")
    assert "No abstract names anat. Try SPL:anatase." in cli("entities", "anat").output
    assert "20 names" in cli("entities", *map(str, range(21)), fails=True).output


def test_before_any_extraction(cli, site):
    assert "no entities yet" in cli("entities", "ZnO").output
    assert "no entities yet" in site.get("/entities/?with=ZnO").text


def test_the_page(extracted, page):
    page.goto("/entities/")
    page.fill("#with", "tit")
    page.wait_for_selector("option[value='MAT:TiO2']", state="attached")
    page.fill("#with", "titania")
    page.keyboard.press("Enter")
    page.wait_for_selector("#total:text-is('3 abstracts')")
    page.get_by_label("Rule out sensors").click()
    page.get_by_role("link", name="anatase", exact=True).click()
    page.wait_for_selector("#total:text-is('1 abstract')")
    assert page.inner_text("article mark") == "Titania"
    page.get_by_label("Remove SPL:anatase").click()
    page.wait_for_selector("#total:text-is('2 abstracts')")
    page.goto("/entities/?with=<i>x'\"&page=99999999999&label=none")
    assert "No abstract names <i>x'\"." in page.inner_text("main")


NAMES = st.sets(st.sampled_from(["oven", "kiln", "press", "mill"]))


def test_searches_see_exactly_the_last_finished_run(workspace):
    db, published, staged = workspace.db, {}, {}
    with transaction(db):
        keys = [add_labelled_text(db, f"Text {number}.", id=str(number), source="test") for number in range(5)]

    @settings(max_examples=40)
    @given(st.dictionaries(st.sampled_from(keys), NAMES), st.booleans(), NAMES, NAMES)
    def step(batch, finishes, wanted, unwanted):
        with transaction(db):
            spelled = {
                key: [Entity("SMT", name, form, 0, 4) for name in names for form in (name, name.title())]
                for key, names in batch.items()
            }
            replace_entities(db, spelled)
            staged.update(batch)
            if finishes:
                publish_entities(db)
                published.update(staged)
        expected = {key: names for key, names in published.items() if names and wanted <= names - unwanted}
        expected = {key: names for key, names in expected.items() if not names & unwanted}
        found = search(workspace, *wanted, without=list(unwanted))
        assert [one.key for one in found.abstracts] == sorted(expected)
        counts = Counter(name for names in expected.values() for name in names - wanted)
        assert {one.name: one.abstracts for one in found.alongside["SMT"]} == counts
        stored = dict(db.execute("select name, abstracts from entity_names where abstracts").fetchall())
        assert stored == Counter(name for names in published.values() for name in names)

    step()
