"""What more labelling would bring. F1 grows about evenly with each doubling of the abstracts, so a line is fitted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel
from scipy.special import stdtrit

from training.comparison import RESAMPLES
from training.scoring import Counts
from training.splitting import DEV_SHARE

FEWEST_POINTS = 3
FEWEST_DOCUMENTS = 10
# The curve bends, so models with under this share of today's abstracts would promise too much.
OLDEST_SHARE = 0.25
UPPER_QUANTILE = 0.9


class Trend(BaseModel):
    abstracts: int
    """Where the curve ends."""
    f1: float
    slope: float
    """F1 points for each doubling."""
    margin: float
    """The slope lies within this much with 80% confidence."""


@dataclass(frozen=True)
class Outlook:
    advice: Literal["unknown", "continue", "unsure", "stop"]
    text: str
    abstracts: int | None = None
    """How many the model would be trained on after the next round."""
    gain: tuple[float, float, float] | None = None
    """F1 points: low, likeliest and high."""


def fit_trend(by_size: Mapping[int, Sequence[Counts]]) -> Trend | None:
    """From each model's counts on the same documents, by its number of training abstracts. None if too little."""
    sizes = sorted(by_size)
    if len(sizes) < FEWEST_POINTS or sum(counts.gold > 0 for counts in by_size[sizes[-1]]) < FEWEST_DOCUMENTS:
        return None
    # A curve that has not yet left the ground is level too, and no reason to stop.
    if not any(counts.correct for counts in by_size[sizes[-1]]):
        return None
    sizes = [size for size in sizes if size >= min(OLDEST_SHARE * sizes[-1], sizes[-FEWEST_POINTS])]
    right = np.array([[2 * counts.correct for counts in by_size[size]] for size in sizes])
    total = np.array([[counts.predicted + counts.gold for counts in by_size[size]] for size in sizes])
    doublings = np.log2(sizes) - np.log2(sizes).mean()
    weights = doublings / (doublings @ doublings)

    f1 = 100 * right.sum(1) / total.sum(1)
    slope = weights @ f1
    # Two kinds of chance: which abstracts validate, and how each training happened to go.
    documents = right.shape[1]
    draws = np.random.default_rng(0).multinomial(documents, np.full(documents, 1 / documents), RESAMPLES).T
    sampling = np.std(weights @ (100 * (right @ draws) / np.maximum(total @ draws, 1)))
    scatter, freedom = f1 - f1.mean() - slope * doublings, len(sizes) - 2
    training = math.sqrt(scatter @ scatter / freedom * (weights @ weights))
    margin = math.hypot(stdtrit(documents - 1, UPPER_QUANTILE) * sampling, stdtrit(freedom, UPPER_QUANTILE) * training)
    return Trend(abstracts=sizes[-1], f1=f1[-1], slope=slope, margin=margin)


def outlook(trend: Trend | None, size: int, worthwhile: float) -> Outlook:
    """For a round of `size` abstracts. Labelling is `worthwhile` at so many F1 points for each 100 abstracts."""
    if trend is None:
        return Outlook(
            "unknown",
            f"It is too early to say what another round would bring. That takes {FEWEST_POINTS} models from one "
            f"encoder, and {FEWEST_DOCUMENTS} validation abstracts with entities of which the newest finds some. "
            "Until then, carry on.",
        )
    slopes = (max(trend.slope + side * trend.margin, 0) for side in (-1, 0, 1))
    abstracts = trend.abstracts + math.ceil((1 - DEV_SHARE) * size)
    low, gain, high = (min(slope * math.log2(abstracts / trend.abstracts), 100 - trend.f1) for slope in slopes)
    estimate = f"Another {size:,} abstracts may add about {gain:.1f} F1 points (80% range: {low:.1f} to {high:.1f})."
    needed, bar = worthwhile * size / 100, f"{worthwhile:g} for each 100 abstracts"
    advice: Literal["continue", "unsure", "stop"]
    if gain >= needed:
        advice, text = "continue", f"Carry on. {estimate}"
    elif high >= needed:
        advice, text = "unsure", f"The curve may be levelling off. {estimate} The data cannot tell yet."
    else:
        advice = "stop"
        text = (
            f"Stop labelling. {estimate} Even the upper end is under {bar}. Adjudicating, mending the guidelines "
            "of the weakest labels or a larger encoder is likelier to help."
        )
    return Outlook(advice, text, abstracts, (low, gain, high))
