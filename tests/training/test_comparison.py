import numpy as np
import pytest
from scipy.stats import bootstrap

from annotation.documents import LabelledDocument, Span
from training.comparison import compare, f1_interval
from training.mistakes import match_entities
from training.scoring import Counts, Scores


def scores(correct):
    return [Scores({"A": Counts(int(count), 10, 10)}) for count in correct]


def test_the_interval_agrees_with_scipys_bootstrap():
    correct = np.random.default_rng(1).binomial(10, 0.6, 40)
    theirs = bootstrap((correct * 10,), np.mean, method="percentile", rng=0).confidence_interval
    assert f1_interval([each.total for each in scores(correct)]) == pytest.approx(tuple(theirs), abs=0.6)


def test_a_label_met_in_a_few_documents_gets_no_interval():
    assert f1_interval([Counts(1, 1, 1)] * 2 + [Counts()] * 50) is None


def test_losing_on_every_document_has_the_exact_chance_of_the_sign_test():
    few, more = (compare(scores([3] * count), scores([8] * count)) for count in (4, 5))
    assert few.p_value == pytest.approx(1 / 16, abs=0.012)
    assert not few.significantly_worse
    assert more.significantly_worse
    assert "significantly worse than old: F1 30.0 against 80.0 on 5" in more.describe("old")


def test_better_and_equal_models_are_never_worse():
    assert "significantly better" in compare(scores([8] * 9), scores([3] * 9)).describe("old")
    assert compare(scores([5] * 9), scores([5] * 9)).p_value == 1


def test_equally_good_models_are_seldom_refused():
    draws = np.random.default_rng(0).binomial(10, 0.6, (200, 2, 20))
    assert sum(compare(scores(one), scores(other)).significantly_worse for one, other in draws) <= 16


def test_mistakes_are_told_apart():
    gold = (Span(0, 2, "A"), Span(3, 8, "A"), Span(9, 11, "A"), Span(12, 14, "A"))
    predicted = [Span(0, 2, "A"), Span(3, 5, "A"), Span(9, 11, "B"), Span(15, 17, "B")]
    matches = match_entities(LabelledDocument("d", "aa bb cc dd ee ff", gold), predicted)
    assert [match.outcome for match in matches] == ["correct", "wrong boundary", "wrong label", "missed", "spurious"]
