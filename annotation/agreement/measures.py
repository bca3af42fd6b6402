"""The statistics, from counts, with bootstrap intervals over documents.

Each is one minus an observed disagreement over an expected one, and both of those are sums over categories.
A label's own terms give the statistic for that label against everything else.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotation.agreement.counting import Count, Counts

RESAMPLES = 1000
CONFIDENCE = 0.95
FEWEST_FOR_INTERVAL = 3
MOST_BUNDLES = 500
# Counts are means of whole numbers, so anything smaller is rounding error around zero.
NOTHING = 1e-7


class Measure(StrEnum):
    KAPPA = "kappa"
    """Cohen's for a pair of annotators, else Fleiss's."""
    ALPHA = "krippendorff_alpha"
    MARKED_KAPPA = "marked_kappa"
    """Kappa without the tokens that everyone left outside."""
    SPAN_F1 = "span_f1"
    OVERLAP_F1 = "overlap_f1"


class Estimate(NamedTuple):
    value: float | None
    interval: tuple[float, float] | None = None
    undefined: str | None = None
    """Why there is no value."""


Scores = dict[Measure, Estimate]
ALL_LABELS = 0


def undefined_scores(reason: str) -> Scores:
    return dict.fromkeys(Measure, Estimate(None, undefined=reason))


def statistics(counts: Counts) -> NDArray[np.float64]:
    """The last two axes become `Measure` and label, with `ALL_LABELS` first. NaN where undefined."""
    first, second, agreed, unmarked, values, agreed_values, spans, exact, overlapping = np.moveaxis(counts, -2, 0)
    all_values = values.sum(axis=-1, keepdims=True)
    terms = [
        _kappa_terms(first, second, agreed),
        (values - agreed_values, values * (all_values - values) / np.maximum(all_values - 1, 1)),
        _kappa_terms(first - unmarked, second - unmarked, agreed - unmarked),
        (spans - exact, spans),
        (spans - overlapping, spans),
    ]
    observed, expected = (np.stack(side, axis=-2) for side in zip(*terms, strict=True))
    for side in (observed, expected):
        side[..., ALL_LABELS] = side.sum(axis=-1)
    ratio = np.divide(observed, expected, out=np.full_like(observed, np.nan), where=expected > NOTHING)
    rounded: NDArray[np.float64] = np.round(1 - ratio, 12) + 0.0  # Adding zero turns -0.0 into 0.0.
    return rounded


def _kappa_terms(first: Counts, second: Counts, agreed: Counts) -> tuple[Counts, Counts]:
    tokens = np.maximum(first.sum(axis=-1, keepdims=True), 1)
    return first + second - 2 * agreed, (first * (tokens - second) + second * (tokens - first)) / tokens


def estimate(documents: Counts, labels: Sequence[int] = (ALL_LABELS,)) -> list[Scores]:
    """The scores of these documents together, for each of the labels."""
    total = documents.sum(axis=0)
    values = statistics(total)
    resampled = statistics(_resample(documents)) if len(documents) >= FEWEST_FOR_INTERVAL else None
    found = []
    for label in labels:
        scores = point_scores(values, total, label)
        spans = documents[:, Count.SPANS]
        with_label = np.count_nonzero(spans.any(axis=-1) if label == ALL_LABELS else spans[:, label])
        if resampled is not None and with_label >= FEWEST_FOR_INTERVAL:
            for (measure, score), draws in zip(scores.items(), resampled[:, :, label].T, strict=True):
                if score.value is not None:
                    scores[measure] = score._replace(interval=_interval(draws))
        found.append(scores)
    return found


def point_scores(values: NDArray[np.float64], total: Counts, label: int = ALL_LABELS) -> Scores:
    """Scores without intervals, from the `statistics` of `total`."""
    return {
        measure: Estimate(None, undefined=_reason(measure, total, label)) if np.isnan(value) else Estimate(value)
        for measure, value in zip(Measure, values[:, label].tolist(), strict=True)
    }


def _reason(measure: Measure, total: Counts, label: int) -> str:
    if not total[Count.SPANS].any():
        return "Nobody marked a span, so there is nothing to agree on."
    if label != ALL_LABELS and not total[Count.SPANS, label]:
        return "Nobody used this label in the shared documents."
    tokens = "marked token" if measure is Measure.MARKED_KAPPA else "token"
    if label != ALL_LABELS and not total[Count.VALUES, label]:
        return "This label occurs only inside other spans, so no token has it."
    return f"Every {tokens} is in one category, so agreement cannot be told from chance."


def _interval(draws: NDArray[np.float64]) -> tuple[float, float] | None:
    defined = draws[~np.isnan(draws)]
    if not len(defined):
        return None
    low, high = np.quantile(defined, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return low, high


def _resample(documents: Counts) -> Counts:
    """The summed counts of each resample. The seeds are fixed, so the same labels give the same intervals."""
    rows = documents.reshape(len(documents), -1)
    if len(rows) > MOST_BUNDLES:
        # Counts add up, so resampling random bundles of documents estimates the same spread at a fixed cost.
        bundle = np.random.default_rng(0).permutation(len(rows)) % MOST_BUNDLES
        rows = csr_array((np.ones(len(rows)), (bundle, np.arange(len(rows))))) @ rows
    return (_times_drawn(len(rows)) @ rows).reshape(RESAMPLES, *documents.shape[1:])


@lru_cache(maxsize=4)
def _times_drawn(size: int) -> NDArray[np.float64]:
    draws = np.random.default_rng(0).integers(size, size=(RESAMPLES, size)) + size * np.arange(RESAMPLES)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float64)
