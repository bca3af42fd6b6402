"""How sure a score is, and whether one tagger is worse than another. Documents are the unit of chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from training.scoring import Counts, Scores

RESAMPLES = 2000
SIGNIFICANCE = 0.05
FEWEST_FOR_INTERVAL = 5


@dataclass(frozen=True)
class Comparison:
    """Two taggers on the same documents."""

    documents: int
    f1: float
    other_f1: float
    p_value: float
    """How often chance alone would put the lower F1 this far below the higher."""

    @property
    def significantly_worse(self) -> bool:
        return self.f1 < self.other_f1 and self.p_value < SIGNIFICANCE

    def describe(self, other: str) -> str:
        if self.p_value >= SIGNIFICANCE:
            relation = "not significantly different from"
        else:
            relation = f"significantly {'worse' if self.significantly_worse else 'better'} than"
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        documents = f"{self.documents:,} validation document{'' if self.documents == 1 else 's'}"
        return f"{relation} {other}: F1 {self.f1:.1f} against {self.other_f1:.1f} on {documents}, {chance}"


def f1_interval(by_document: Sequence[Counts]) -> tuple[float, float] | None:
    """The 95% percentile bootstrap interval, or None where too few documents bear on it."""
    terms = _terms(by_document)
    if np.count_nonzero(terms[:, 1]) < FEWEST_FOR_INTERVAL:
        return None
    draws = np.random.default_rng(0).multinomial(len(terms), np.full(len(terms), 1 / len(terms)), RESAMPLES)
    low, high = np.percentile(_f1(draws @ terms), [2.5, 97.5])
    return float(low), float(high)


def compare(scores: Sequence[Scores], other: Sequence[Scores]) -> Comparison:
    """A one-sided paired randomisation test, which unlike the bootstrap stays valid on a handful of documents."""
    ours, theirs = (_terms([document.total for document in side]) for side in (scores, other))
    f1, other_f1 = float(_f1(ours.sum(0))), float(_f1(theirs.sum(0)))
    moved = np.random.default_rng(0).integers(0, 2, (RESAMPLES, len(ours))) @ (theirs - ours)
    by_chance = _f1(ours.sum(0) + moved) - _f1(theirs.sum(0) - moved)
    as_far = np.count_nonzero(by_chance * np.sign(f1 - other_f1) >= abs(f1 - other_f1) - 1e-9)
    return Comparison(len(ours), f1, other_f1, (int(as_far) + 1) / (RESAMPLES + 1))


def _terms(by_document: Sequence[Counts]) -> NDArray[np.float64]:
    """F1's numerator and denominator for each document."""
    rows = [(2 * counts.correct, counts.predicted + counts.gold) for counts in by_document]
    return np.array(rows, dtype=np.float64).reshape(-1, 2)


def _f1(terms: NDArray[np.float64]) -> NDArray[np.float64]:
    return 100 * terms[..., 0] / np.maximum(terms[..., 1], 1)
