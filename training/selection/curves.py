"""Learning curves over several seeds, and what they say of a strategy."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Self

import numpy as np
from pydantic import BaseModel


class Point(BaseModel):
    """After one round. Abstracts and words count all rounds so far."""

    abstracts: int
    words: float
    off_topic: float
    f1: float
    edits: float
    """That an annotator would make in an abstract with this round's suggestions."""


class MeanPoint(Point):
    f1_low: float
    f1_high: float
    """The lowest and the highest of the seeds."""

    @classmethod
    def of(cls, points: Sequence[Point]) -> Self:
        means = {name: fmean(getattr(point, name) for point in points) for name in Point.model_fields}
        scores = [point.f1 for point in points]
        return cls.model_validate({**means, "f1_low": min(scores), "f1_high": max(scores)})


def mean_curve(seeds: Sequence[Sequence[Point]]) -> list[MeanPoint]:
    return [MeanPoint.of(points) for points in zip(*seeds, strict=True)]


class Saving(BaseModel):
    """A strategy beside the baseline. Between rounds, both curves are taken to be straight."""

    words_to_match: float | None
    """Where it first reaches the baseline's last F1; None if it never does."""
    share_of_words: float | None
    behind_at: list[int]
    """The numbers of abstracts at which the baseline had the higher F1 for as many words."""

    @classmethod
    def of(cls, curve: Sequence[Point], baseline: Sequence[Point]) -> Self:
        words, scores = [point.words for point in baseline], [point.f1 for point in baseline]
        needed = _words_to_reach(curve, scores[-1])
        # Short of the baseline's first round, nothing is known of it.
        comparable = [point for point in curve if point.words >= words[0]]
        return cls(
            words_to_match=needed,
            share_of_words=None if needed is None else needed / words[-1],
            behind_at=[point.abstracts for point in comparable if point.f1 < np.interp(point.words, words, scores)],
        )


def _words_to_reach(curve: Sequence[Point], f1: float) -> float | None:
    if curve[0].f1 >= f1:
        return curve[0].words
    for before, after in pairwise(curve):
        if after.f1 >= f1:
            return before.words + (after.words - before.words) * (f1 - before.f1) / (after.f1 - before.f1)
    return None
