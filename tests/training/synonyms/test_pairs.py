import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from training.embeddings.vectors import Origin, Vectors, unit_length
from training.synonyms.candidates import as_pairs, candidate_pairs
from training.synonyms.classifier import FOREST_FROM, probabilities
from training.synonyms.evidence import BELIEF, Evidence, Sources
from training.synonyms.features import spelling_features
from training.synonyms.seeds import SpellingJudge, table_groups
from training.synonyms.spelling import spell
from training.synonyms.wordnet import installed_wordnet


@pytest.fixture(scope="module")
def judge(polymer):
    return SpellingJudge(table_groups(polymer))


def beliefs(names, sources):
    evidence = Evidence(names, sources, {})
    pairs = evidence.candidates()
    return {(names[a], names[b]): row[BELIEF] for (a, b), row in zip(pairs, evidence.rows(pairs), strict=True)}


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_two_names_have_features_whichever_comes_first(one, other):
    there, back = spelling_features([spell(one), spell(other)], as_pairs([(0, 1), (1, 0)]))
    assert np.isfinite(there).all() and (there == back).all()


def test_before_any_answer_a_slip_is_likelier_than_a_compound_that_is_as_near(judge):
    names = ["poly(ethyl crotonate)", "poly(ethyl crotonnate)", "poly(methyl crotonate)"]
    found = beliefs(names, Sources(judge))
    assert found[names[0], names[1]] > 0 > found[names[0], names[2]]


def test_candidates_grow_with_the_names_and_keep_each_kind_of_variant():
    chance = random.Random(0)
    crowd = ["poly" + "".join(chance.choices("abcdeilnorst", k=12)) for _ in range(3000)]
    names = ["poly(vinyl butyl ether)", "poly(vinly butyl ether)", "PVBE", "very thin wet poly(vinyl butyl ether)"]
    pairs = candidate_pairs([spell(name) for name in names + crowd]).tolist()
    assert all([0, other] in pairs for other in (1, 2, 3)) and len(pairs) < 7 * len(crowd)


def test_word_vectors_bring_pairs_that_spelling_misses(judge):
    names = ["gap", "window", "furnace"]
    matrix = unit_length(np.array([[1, 0.1] + [0] * 8, [1, 0.2] + [0] * 8, [0, 1] + [0] * 8], np.float32))
    vectors = Vectors(names, np.ones(3, np.int64), matrix, {}, Origin(1, 3, 3, 1))
    assert not len(Evidence(names, Sources(judge), {}).candidates())
    assert list(beliefs(names, Sources(judge, vectors))) == [("gap", "window")]


def test_wordnet_brings_synonyms_and_marks_opposites(judge):
    wordnet = installed_wordnet() or pytest.skip("the wordnet extra is not installed")
    names = ["titania", "titanium dioxide", "upper yield point", "lower yield point"]
    assert beliefs(names, Sources(judge, wordnet=wordnet))[names[0], names[1]] >= 0
    assert wordnet.relations(spell("wet strength"), spell("dry strength")) == (False, True, False)
    assert wordnet.relations(spell("steel"), spell("alloy")) == (False, False, True)


@pytest.mark.parametrize("answers", [60, FOREST_FROM])
def test_answers_teach_what_the_belief_lacked(answers):
    rows = np.random.default_rng(0).normal(size=(1000, 5)).astype(np.float32)
    rows[:, BELIEF] = 0
    same = rows[:, 3] > 0
    found = probabilities(rows[answers:], rows[:answers], same[:answers])
    assert ((found > 0.5) == same[answers:]).mean() > 0.85


def test_answers_that_are_all_yes_keep_the_order_of_the_belief():
    rows = np.column_stack([np.linspace(-4, 4, 100), np.zeros(100)]).astype(np.float32)
    assert (np.diff(probabilities(rows, rows[-10:], np.ones(10, bool))) > 0).all()
