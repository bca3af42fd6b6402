"""Making a span's score the chance that it is exactly right."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from annotation.documents import LabelledDocument, Span
from training.crf import Floats

BINS = 10
FOLDS = 5
PRIOR_STRENGTH = 2.0


def _odds(scores: Floats) -> Floats:
    bounded = scores.clip(1e-4, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))


class Calibration(BaseModel):
    """Platt scaling. The defaults change nothing."""

    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, scores: Floats) -> Floats:
        return np.exp(-np.logaddexp(0, -(self.slope * _odds(scores) + self.shift)))

    def applied_to(self, spans: Sequence[Span]) -> list[Span]:
        """Rounded, since the last digits would depend on which documents were decoded together."""
        scores = self(np.array([span.score for span in spans])).round(4).tolist()
        return [Span(span.start, span.end, span.label, score) for span, score in zip(spans, scores, strict=True)]


def _fit(scores: Floats, right: Floats) -> Calibration:
    """A prior keeps a handful of spans from moving the scores far, and the bound keeps their order."""
    from scipy.optimize import minimize

    odds = _odds(scores)

    def cost(line: Floats) -> float:
        fitted = line[0] * odds + line[1]
        return float((np.logaddexp(0, fitted) - right * fitted).sum() + PRIOR_STRENGTH * ((line - [1, 0]) ** 2).sum())

    slope, shift = minimize(cost, np.array([1.0, 0.0]), bounds=[(0.05, None), (None, None)]).x
    return Calibration(slope=slope, shift=shift)


def calibration_error(scores: Floats, right: Floats) -> float:
    """The mean gap between score and share right, over ten bins of equal width, from 0 to 1."""
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, weights=scores - right)).sum() / len(scores))


def calibrate(
    gold: Sequence[LabelledDocument], predicted: Sequence[Sequence[Span]]
) -> tuple[Calibration, float | None]:
    """The fitted scaling, and its error on documents that were left out of the fit in turn."""
    outcomes = [
        (span.score, span in document.spans, index % FOLDS)
        for index, (document, spans) in enumerate(zip(gold, predicted, strict=True))
        for span in spans
        if not any(start < span.end and span.start < end for start, end in document.disputed)
    ]
    if not outcomes:
        return Calibration(), None
    scores, right, folds = np.array(outcomes, dtype=np.float64).T
    held_out = np.empty_like(scores)
    for fold in range(FOLDS):
        held_out[folds == fold] = _fit(scores[folds != fold], right[folds != fold])(scores[folds == fold])
    return _fit(scores, right), calibration_error(held_out, right)
