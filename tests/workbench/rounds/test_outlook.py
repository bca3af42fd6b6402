import math

import numpy as np
import pytest

from training.scoring import Counts
from workbench.rounds.outlook import Trend, fit_trend, outlook


def curve(f1_of, sizes, documents=40, seed=0, luck=0.0):
    """Models that find the same easy entities, and more of the hard ones as they learn. `luck` is in F1 points."""
    random = np.random.default_rng(seed)
    hardness = random.uniform(0, 100, (documents, 15))
    return {
        size: [Counts(int(right), 15, 15) for right in (hardness < f1_of(size) + luck * random.normal()).sum(1)]
        for size in sizes
    }


def rising(size):
    return 6 * math.log2(size) + 10


def test_too_few_models_or_validation_abstracts_give_no_estimate():
    assert fit_trend(curve(rising, [50, 100])) is None
    assert fit_trend(curve(rising, [50, 100, 150], documents=9)) is None
    assert (outlook(None, 60, 1).advice, outlook(None, 60, 1).gain) == ("unknown", None)


def test_a_rising_curve_says_carry_on_and_by_how_much():
    found = outlook(fit_trend(curve(rising, [50, 100, 150], documents=400)), 60, 1)
    low, gain, high = found.gain
    assert found.advice == "continue"
    assert low < gain < high
    assert gain == pytest.approx(rising(204) - rising(150), abs=0.3)


def test_a_level_curve_says_stop_however_steeply_it_began():
    sizes = range(50, 851, 100)
    found = outlook(fit_trend(curve(lambda size: min(rising(size), rising(250)), sizes, luck=0.5)), 60, 1)
    assert found.advice == "stop"
    assert 0 <= found.gain[0] <= found.gain[2] < 0.6


def test_models_that_find_nothing_yet_are_no_reason_to_stop():
    assert fit_trend(curve(lambda _: 0, [50, 100, 150])) is None


def test_a_noisy_level_curve_is_not_yet_a_reason_to_stop():
    assert outlook(Trend(abstracts=150, f1=55, slope=-1, margin=6), 60, 1).advice == "unsure"


def test_the_advice_does_not_turn_on_the_size_of_a_round():
    trend = Trend(abstracts=300, f1=55, slope=6, margin=1)
    assert {outlook(trend, size, 1).advice for size in (1, 10, 60, 200)} == {"continue"}


@pytest.mark.parametrize("sizes", [[50, 100, 150], [50, 100, 150, 200, 250, 300]])
def test_the_range_holds_the_true_slope_at_least_as_often_as_it_says(sizes):
    trends = [fit_trend(curve(rising, sizes, documents=20, seed=seed, luck=1.5)) for seed in range(100)]
    assert 80 <= sum(abs(trend.slope - 6) <= trend.margin for trend in trends) < 100
