import numpy as np

from annotation.documents import LabelledDocument, Span
from training.calibration import Calibration, calibrate, calibration_error

SPAN = Span(0, 3, "A")


def judged(scores, right, disputed=()):
    gold = [LabelledDocument("", "PMMA", (SPAN,) if is_right else (), disputed) for is_right in right]
    return gold, [[Span(0, 3, "A", score)] for score in scores]


def test_overconfident_scores_come_down_to_the_share_that_is_right():
    random = np.random.default_rng(0)
    chances = random.uniform(0.3, 0.9, 3000)
    scores, right = chances**0.2, random.random(3000) < chances
    calibration, error = calibrate(*judged(scores, right))
    assert calibration_error(scores, right) > 0.25
    assert error < 0.04
    assert np.abs(calibration(scores) - chances).mean() < 0.03


def test_a_few_spans_neither_reverse_the_order_nor_make_certainty():
    calibration, _ = calibrate(*judged([0.5, 0.55, 0.99], [True, True, False]))
    low, high = calibration(np.array([0.5, 0.99]))
    assert 0.3 < low < high < 0.99


def test_spans_in_dispute_are_not_counted_as_wrong():
    assert calibrate(*judged([0.9], [False], disputed=((1, 2),))) == (Calibration(), None)
