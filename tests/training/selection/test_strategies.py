import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.documents import LabelledDocument, Span
from training.selection.names import STRATEGIES
from training.selection.ranking import PASSES
from training.selection.strategies import Candidate, DictionaryCoverage, DoubtCoverage, Pool, Uncertainty

EVERY_STRATEGY = sorted({strategy for passes in PASSES.values() for strategy in passes}, key=str)


def pool(*rows, **others):
    """Each row is a text and, for some of its words, a probability or a label and a probability."""
    candidates = []
    for key, (text, found) in enumerate(rows):
        marks = {word: mark if isinstance(mark, tuple) else ("A", mark) for word, mark in found.items()}
        spans = [Span(text.index(word), text.index(word) + len(word), *mark) for word, mark in marks.items()]
        candidates.append(Candidate(key, text, spans))
    return Pool(candidates, **others)


def order(strategy):
    return [choice.candidate.key for choice in strategy.ranked()]


@st.composite
def rows(draw):
    words = draw(st.lists(st.sampled_from(["PS", "nylon", "<b>", "7", "🧪", "films"]), max_size=5))
    marks = st.tuples(st.sampled_from("AB"), st.floats(0, 1))
    return " ".join(words), draw(st.dictionaries(st.sampled_from(words), marks)) if words else {}


def test_every_name_has_its_passes():
    assert PASSES.keys() == STRATEGIES.keys()


@pytest.mark.parametrize("strategy", EVERY_STRATEGY)
@settings(max_examples=30)
@given(st.lists(rows(), max_size=6), st.sampled_from([None, "B"]))
def test_contract_each_candidate_comes_once_with_a_reason_and_in_a_steady_order(strategy, drawn, label):
    candidates = pool(*drawn, aimed_label=label)
    choices = list(strategy(candidates).ranked())
    assert sorted(choice.candidate.key for choice in choices) == list(range(len(drawn)))
    assert all(choice.reason.endswith(".") for choice in choices)
    assert list(strategy(candidates).ranked()) == choices


@pytest.mark.parametrize("strategy", [Uncertainty, DoubtCoverage])
def test_doubt_counts_for_each_word_read(strategy):
    candidates = pool(
        ("PVC", {"PVC": 0.999}), ("PLA and PCL" + " word" * 200, {"PLA": 0.5, "PCL": 0.5}), ("PS", {"PS": 0.5})
    )
    assert order(strategy(candidates))[0] == 2
    assert next(strategy(candidates).ranked()).reason == "The model is unsure of “PS”."


def test_only_the_default_tires_of_one_lesson():
    candidates = pool(*[("PS", {"PS": 0.5})] * 6, ("PLA", {"PLA": 0.4}))
    assert order(Uncertainty(candidates)).index(6) == 6
    assert 0 < order(DoubtCoverage(candidates)).index(6) < 4


def test_a_rare_label_comes_first_unless_another_is_aimed_at():
    labelled = [LabelledDocument("", "x y", (Span(0, 1, "A"),))] * 40 + [LabelledDocument("", "y", (Span(0, 1, "B"),))]
    drawn = ("PS", {"PS": ("A", 0.5)}), ("DOP", {"DOP": ("B", 0.5)})
    best = next(DoubtCoverage(pool(*drawn, labelled=labelled)).ranked())
    assert best.reason == "The model is unsure of “DOP”. It may hold B, which has few examples."
    assert order(DoubtCoverage(pool(*drawn, labelled=labelled, aimed_label="A"))) == [0, 1]


def test_without_a_model_new_hits_come_before_known_ones_and_none():
    labelled = [LabelledDocument("", "PS", (Span(0, 2, "A"),))] * 3
    candidates = pool(("nothing", {}), ("PS", {"PS": 1.0}), ("PLA", {"PLA": 1.0}), labelled=labelled)
    assert order(DictionaryCoverage(candidates)) == [2, 1, 0]


def test_without_dictionaries_the_words_keep_a_round_varied():
    candidates = pool(*[("quantum dots glow", {})] * 5, *[("steel beams rust", {})] * 5)
    assert 5 in order(DictionaryCoverage(candidates))[:3]
