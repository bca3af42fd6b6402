import json
from importlib.resources import files
from itertools import pairwise

import pytest

from annotation.tokens import word_tokens
from guidelines.ontology import Role
from workbench.corpus.cleaning import clean


def read(name):
    lines = files("workbench").joinpath("demo", "sample", name).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def labelled():
    return read("labelled.jsonl")


@pytest.fixture(scope="module")
def unlabelled():
    return read("unlabelled.jsonl")


@pytest.fixture(scope="module")
def texts(labelled, unlabelled):
    return [row["text"] for row in labelled] + [row["abstract"] for row in unlabelled]


def test_every_abstract_is_marked_as_made_up_and_names_no_source(labelled, unlabelled):
    assert [row["id"] for row in labelled + unlabelled] == [f"sample-{number:02}" for number in range(1, 81)]
    assert all(row["title"].startswith("[Made up] ") for row in labelled + unlabelled)
    assert {tuple(row) for row in labelled} == {("id", "title", "year", "text", "spans")}
    assert {tuple(row) for row in unlabelled} == {("id", "title", "year", "abstract")}


def test_texts_are_distinct_and_already_clean(texts):
    assert len(set(texts)) == len(texts)
    assert [clean(text).text for text in texts] == texts


def test_spans_cover_whole_tokens_and_do_not_overlap(labelled):
    for row in labelled:
        starts, ends = zip(*word_tokens(row["text"]), strict=True)
        for span in row["spans"]:
            assert span["start"] < span["end"], row["id"]
            assert span["start"] in starts and span["end"] in ends, (row["id"], span)
        assert all(first["end"] <= second["start"] for first, second in pairwise(row["spans"])), row["id"]


def test_spans_use_all_of_the_ontology_and_nothing_else(labelled, polymer):
    assert {span["label"] for row in labelled for span in row["spans"]} == set(polymer.ontology.names)


def test_values_and_amounts_hold_a_number(labelled, polymer):
    for row in labelled:
        for span in row["spans"]:
            if polymer.ontology.roles[span["label"]] in {Role.VALUE, Role.AMOUNT}:
                assert any(map(str.isdigit, row["text"][span["start"] : span["end"]])), (row["id"], span)


def test_an_abstract_has_a_whole_measurement_or_no_spans(labelled, polymer):
    roles = [{polymer.ontology.roles[span["label"]] for span in row["spans"]} for row in labelled]
    assert set() in roles
    for found in filter(None, roles):
        assert found >= {Role.PROPERTY, Role.VALUE}
        assert found & {Role.POLYMER, Role.CLASS, Role.MONOMER}
