import json
from importlib.resources import files
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotation.documents import LabelledDocument, Span
from annotation.simulation import simulate_annotator
from annotation.tokens import bio_tags, word_tokens

LABELS = ("A", "B")
TEXT = "Films of poly(lactic acid) were cast."
DOCUMENT = LabelledDocument("one", TEXT, (Span(9, 26, "A"),))


@pytest.fixture(scope="module")
def sample():
    lines = files("workbench").joinpath("demo", "sample", "labelled.jsonl").read_text("utf-8").splitlines()
    return [
        LabelledDocument(row["id"], row["text"], tuple(Span(**span) for span in row["spans"]))
        for row in map(json.loads, lines)
    ]


@st.composite
def documents(draw):
    text = draw(st.text("ab1 .(-𝛼", min_size=1, max_size=40))
    cuts = sorted(draw(st.sets(st.integers(0, len(text)))))
    spans = [Span(start, end, draw(st.sampled_from(LABELS))) for start, end in pairwise(cuts) if draw(st.booleans())]
    return LabelledDocument("any", text, tuple(draw(st.permutations(spans))))


def outcomes(document, labels):
    return {
        tuple((document.text[span.start : span.end], span.label) for span in spans)
        for spans in (simulate_annotator(document, labels, str(seed), error_rate=1) for seed in range(200))
    }


def test_a_slip_is_a_miss_a_boundary_moved_by_a_word_or_a_wrong_label():
    assert outcomes(DOCUMENT, LABELS) == {
        (),
        (("of poly(lactic acid)", "A"),),
        (("poly(lactic acid) were", "A"),),
        (("lactic acid)", "A"),),
        (("poly(lactic", "A"),),
        (("poly(lactic acid)", "B"),),
    }


def test_a_lone_word_with_a_lone_label_can_only_be_missed():
    assert outcomes(LabelledDocument("one", "PLA", (Span(0, 3, "A"),)), ["A"]) == {()}


def test_the_seed_decides_the_slips(sample, polymer):
    def work(seed):
        return [simulate_annotator(document, polymer.ontology.names, seed) for document in sample]

    assert work("annotator-a") == work("annotator-a") != work("annotator-b")


@given(documents(), st.text(max_size=3))
def test_without_errors_the_spans_are_the_documents(document, seed):
    assert simulate_annotator(document, LABELS, seed, error_rate=0) == tuple(sorted(document.spans))


@given(documents(), st.text(max_size=3), st.sampled_from([0.5, 1]))
def test_spans_stay_in_the_text_and_never_overlap(document, seed, error_rate):
    spans = simulate_annotator(document, LABELS, seed, error_rate)
    assert all(0 <= span.start < span.end <= len(document.text) and span.label in LABELS for span in spans)
    assert all(first.end <= second.start for first, second in pairwise(spans))


def test_three_annotators_agree_about_as_well_as_people(sample, polymer):
    def token_labels(seed):
        return [
            tag.removeprefix("B-").removeprefix("I-")
            for document in sample
            for tag in bio_tags(word_tokens(document.text), simulate_annotator(document, polymer.ontology.names, seed))
        ]

    ratings = list(zip(*map(token_labels, ["annotator-a", "annotator-b", "annotator-c"]), strict=True))
    assert fleiss_kappa(aggregate_raters(ratings)[0]) == pytest.approx(0.9, abs=0.02)
