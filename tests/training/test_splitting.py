import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.documents import LabelledDocument, Span
from guidelines.errors import UserError
from training.data_checks import check_data
from training.duplicates import NearDuplicates, fingerprint
from training.splitting import split_documents

ABSTRACT = (
    "Films of poly(vinyl alcohol) (PVA) with 2.5 wt% SiO_{2} were cast from water and dried overnight. The glass "
    "transition temperature (T_{g}) rose to 85 °C, while the tensile strength reached 61 MPa. Infrared spectra point "
    "to hydrogen bonds between the filler and the chains, which also slow the uptake of moisture in humid air."
)


def alike(one, other):
    return bool(NearDuplicates({0: fingerprint(one)}).of(fingerprint(other)))


@pytest.mark.parametrize(
    "variant",
    [
        ABSTRACT.replace("(", " ( ").replace(")", " ) ").replace("°C", "° C").upper(),
        ABSTRACT.replace("SiO_{2}", "SiO₂").replace("T_{g}", "Tg"),
        f"Stronger films for packaging. {ABSTRACT} © 2020 The publisher. All rights reserved.",
        ABSTRACT[:200],
        ABSTRACT.replace("61", "63").replace("overnight", "slowly"),
    ],
)
def test_one_abstract_is_recognised_in_another_spelling(variant):
    assert alike(ABSTRACT, variant)
    assert alike(variant, ABSTRACT)


def test_short_texts_are_alike_only_when_nearly_the_same():
    assert alike("T_{g} is 85 °C.", "Tg is 85°C")
    assert not alike(
        "The glass transition temperature of PS is 100 °C.", "The glass transition temperature of PC is 147 °C."
    )
    assert not alike("The glass transition temperature", ABSTRACT)


def test_released_tokens_match_their_rejoined_abstract_and_no_other(public_data):
    folder = public_data / "polymer-abstracts"
    rejoined = [json.loads(line)["text"] for line in (folder / "dev.jsonl").open(encoding="utf-8")]
    released = [" ".join(json.loads(line)["words"]) for line in (folder / "released/dev.json").open(encoding="utf-8")]
    index = NearDuplicates(dict(enumerate(map(fingerprint, rejoined))))
    assert [index.of(fingerprint(text)) for text in released] == [{number} for number in range(38)]


def document(number, tail=""):
    words = random.Random(number).choices(range(1000), k=30)
    return LabelledDocument(f"d{number}{tail}", " ".join(map(str, words)) + tail, (Span(0, 1, "POLYMER"),))


def documents(count):
    return {number: document(number) for number in range(count)}


def split(found, known=None):
    return split_documents(found, known or {}, found)


@pytest.mark.parametrize(
    ("count", "sizes"), [(1, (1, 0, 0)), (5, (4, 1, 0)), (60, (48, 12, 0)), (150, (130, 20, 0)), (600, (510, 60, 30))]
)
def test_shares_of_validation_and_test(count, sizes):
    sides = Counter(split(documents(count)).sides.values())
    assert (sides["train"], sides["dev"], sides["test"]) == sizes


def test_the_draw_does_not_follow_the_order_of_import():
    forward, backward = documents(50), {49 - key: found for key, found in documents(50).items()}
    assert set(split(forward).on("dev").values()) == set(split(backward).on("dev").values())


def test_explicit_sides_are_obeyed_and_a_round_still_teaches():
    known = dict.fromkeys(range(300), "train") | {300: "dev"}
    assert split(documents(301), known).sides == known
    new = Counter(side for key, side in split(documents(341), known).sides.items() if key > 300)
    assert new == {"train": 34, "dev": 4, "test": 2}


def test_only_drawable_documents_are_held_out():
    assert set(split_documents(documents(50), {}, {3, 4}).on("dev")) == {3, 4}


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 30), max_size=20), max_size=4))
def test_over_rounds_no_document_changes_sides_and_none_leaks(rounds):
    found, known = {}, {}
    for numbers in rounds:
        for number in numbers:
            found[len(found)] = document(number, f" copy {len(found)}")
        result = split(found, known)
        assert known.items() <= result.sides.items()
        originals = [{each.id.split()[0] for each in result.on(side).values()} for side in ("train", "dev")]
        assert originals[0].isdisjoint(originals[1])
        known = dict(result.sides)


def test_a_training_document_that_repeats_a_held_out_one_is_left_out_and_named(polymer):
    result = split({**documents(3), 3: document(2, " again")}, {0: "train", 1: "train", 2: "train", 3: "test"})
    assert list(result.on("train")) == [0, 1]
    warnings = " ".join(check_data(result, polymer.ontology))
    for expected in ("d2 repeats d2 again", "Too little data", "POLYMER (2)", "MONOMER (0)", "no validation spans"):
        assert expected in warnings


def test_ample_data_brings_no_warning_but_for_the_labels_it_lacks(polymer):
    (warning,) = check_data(split(documents(500), dict.fromkeys(range(250), "dev")), polymer.ontology)
    assert warning.startswith("Rare labels")
    assert "POLYMER (" not in warning


@pytest.mark.parametrize(
    ("found", "known", "cause"),
    [
        ({}, {}, "no document has labels"),
        (documents(1), {0: "dev"}, "every labelled document is for validation"),
        ({0: LabelledDocument("d", "text", ())}, {}, "no settled span"),
    ],
)
def test_nothing_to_train_on_is_explained(polymer, found, known, cause):
    with pytest.raises(UserError, match=cause):
        check_data(split(found, known), polymer.ontology)
