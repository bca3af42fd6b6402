import json

import pytest

from annotation.documents import Document
from annotation.preannotation import DictionaryTagger
from guidelines.errors import UserError
from workbench.guidelines.entries import GROWN_FILE, LEAST_DOCUMENTS_AGAINST
from workbench.guidelines.growth import grow_dictionary
from workbench.guidelines.labels import add_label
from workbench.store.splits import set_split

LONG = "Plaques of zorbex were pressed, cut into bars, aged for a week in the dark and then bent until every one broke."


@pytest.fixture
def found(workspace):
    def wordings(text):
        return [
            text[span.start : span.end] for span in DictionaryTagger(workspace.guidelines).tag([Document("", text)])[0]
        ]

    return wordings


@pytest.fixture
def talc_is_never_labelled(curator):
    for number in range(LEAST_DOCUMENTS_AGAINST):
        curator.label(f"Mould {number} had talc.", split="train")


def test_only_documents_that_stay_in_training_add_terms(workspace, curator, found):
    taught = curator.label("We added quillite.", split="train", INORGANIC_MATERIAL="quillite")
    curator.label("We added devonite.", split="dev", INORGANIC_MATERIAL="devonite")
    curator.label("We added testine.", split="test", INORGANIC_MATERIAL="testine")
    curator.label("We added latrite.", INORGANIC_MATERIAL="latrite")
    curator.label(LONG, split="dev", POLYMER="zorbex")
    curator.label(f"{LONG} All rights reserved.", split="train", POLYMER="zorbex")
    growth = grow_dictionary(workspace)
    assert (growth.documents, growth.without_side, growth.added) == (1, 1, 1)
    assert found("Quillites, devonite, testine, latrite and zorbex.") == ["Quillites"]
    with pytest.raises(UserError, match="cannot move to dev"):
        set_split(workspace.db, taught, "dev")


def test_a_corrected_label_takes_its_term_away(workspace, curator, found):
    curator.label("We added quillite.", split="train", INORGANIC_MATERIAL="quillite")
    grow_dictionary(workspace)
    curator.label("We added quillite.")
    grow_dictionary(workspace)
    assert found("We added quillite.") == []


def test_bad_terms_are_off_until_a_curator_says_otherwise(workspace, curator, cli, found, talc_is_never_labelled):
    curator.label("The stuff held.", split="train", POLYMER="stuff")
    curator.label("Such stuff and other stuff bent.", split="train")
    assert found("Talc and stuff.") == ["Talc"]
    cli("dictionary", "grow")
    terms = json.loads(cli("dictionary", "terms", "--json").stdout)
    assert [(one["term"], round(one["precision"]), one["used"]) for one in terms] == [
        ("talc", 0, False),
        ("stuff", 33, False),
    ]
    assert found("Talc and stuff.") == []

    for term in ("Talc", "stuff"):
        cli("dictionary", "switch", term, "on")
    cli("dictionary", "grow")
    assert found("Talc and stuff.") == ["Talc", "stuff"]
    cli("dictionary", "switch", "talc", "auto")
    assert found("Talc and stuff.") == ["stuff"]
    assert "not among the terms" in cli("dictionary", "switch", "nonesuch", "off", fails=True).output


def test_a_switch_made_in_the_file_outlives_the_next_growth(workspace, curator, found, talc_is_never_labelled):
    curator.label("We added quillite.", split="train", INORGANIC_MATERIAL="quillite")
    grow_dictionary(workspace)
    curator.edit_file(GROWN_FILE, "quillite,INORGANIC_MATERIAL,yes", "quillite,INORGANIC_MATERIAL,no")
    curator.edit_file(GROWN_FILE, "talc,INORGANIC_MATERIAL,no", "talc,INORGANIC_MATERIAL,yes")
    grow_dictionary(workspace)
    assert found("Talc and quillite.") == ["Talc"]


def test_documents_from_before_a_label_do_not_count_against_its_terms(workspace, curator, found):
    for number in range(3):
        curator.label(f"Film {number} was cast from zolvol.", split="train")
    add_label(workspace, "curator-a", "SOLVENT")
    curator.publish()
    curator.label("It dissolves in zolvol.", split="train", SOLVENT="zolvol")
    grow_dictionary(workspace)
    assert found("Pure zolvol.") == ["zolvol"]


def test_disputes_numbers_and_formulas_make_no_terms(workspace, curator):
    curator.label("We added quillite.", "annotator-a", split="train", INORGANIC_MATERIAL="quillite")
    curator.label("We added quillite.", "annotator-b")
    curator.label("Take =cmd() at 5 furlongs.", split="train", POLYMER="=cmd()", PROPERTY_VALUE="5 furlongs")
    assert grow_dictionary(workspace).added == 0
