"""A linear-chain conditional random field over BIO tags.

The recursions run in NumPy on probabilities, where a step costs a few microseconds; in torch, on logarithms
and under autograd, they cost more than the network that feeds them.

Tag 0 is outside; label n, counted from 0, begins with tag 2n + 1 and goes on with tag 2n + 2.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.tokens import OUTSIDE

Floats = NDArray[np.float64]
UNKNOWN = -1
"""In place of a tag: any tag may stand here."""


def tag_names(labels: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def possible_moves(tags: int) -> NDArray[np.bool_]:
    """(from, to): an entity goes on only where it has begun."""
    before, after = np.ogrid[:tags, :tags]
    return np.asarray((after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1))


class Lattice(NamedTuple):
    """The forward and backward sums of a batch, as (position, sequence, tag), scaled so that they never underflow."""

    moves: Floats
    forward: Floats
    backward: Floats
    arriving: Floats
    """The weight of a tag at a position together with all that follows it."""
    log_total: Floats

    @property
    def marginals(self) -> Floats:
        """The probability of each tag at each position; zero in the padding."""
        return self.forward * self.backward

    def expected_moves(self, sequences: slice) -> Floats:
        tags = len(self.moves)
        before, after = self.forward[:-1, sequences], self.arriving[1:, sequences]
        return self.moves * (before.reshape(-1, tags).T @ after.reshape(-1, tags))


def lattice(emissions: NDArray[np.floating], transitions: NDArray[np.floating], lengths: NDArray[np.int64]) -> Lattice:
    """Emissions are (sequence, position, tag) and transitions (from, to), both as logarithms."""
    scores = np.array(emissions.transpose(1, 0, 2), dtype=np.float64, order="C")
    steps, sequences, tags = scores.shape
    moves = np.exp(transitions.astype(np.float64)) * possible_moves(tags)
    real = np.arange(steps)[:, None] < lengths
    scores[0, :, 2::2] = -np.inf
    scores[~real] = 0
    peaks = scores.max(axis=2)
    weights = np.exp(scores - peaks[..., None])

    forward, totals, ones = weights.copy(), np.empty((steps, sequences, 1)), np.ones((tags, 1))
    reaching = np.ones((sequences, tags))
    for current, total in zip(forward, totals, strict=True):
        current *= reaching
        current /= np.dot(current, ones, out=total)
        np.dot(current, moves, out=reaching)

    # Nothing arrives in the padding, so each sequence's backward sums start afresh at its own last word.
    arriving = weights * (real[..., None] / totals)
    backward = np.zeros_like(forward)
    backward[lengths - 1, np.arange(sequences)] = 1
    leaving, reverse = np.zeros((sequences, tags)), moves.T.copy()
    for current, arrival in zip(backward[::-1], arriving[::-1], strict=True):
        current += leaving
        arrival *= current
        np.dot(arrival, reverse, out=leaving)
    return Lattice(moves, forward, backward, arriving, ((np.log(totals[..., 0]) + peaks) * real).sum(axis=0))


def loss_and_gradients(
    emissions: NDArray[np.floating],
    transitions: NDArray[np.floating],
    tags: NDArray[np.int64],
    lengths: NDArray[np.int64],
) -> tuple[float, Floats, Floats]:
    """Minus the log-probability of all paths that agree with the known tags, and its slope by each of the scores."""
    agrees = (tags[..., None] == np.arange(len(transitions))) | (tags[..., None] == UNKNOWN)
    both = lattice(np.concatenate([emissions, np.where(agrees, emissions, -np.inf)]), transitions, np.tile(lengths, 2))
    free, bound = slice(len(tags)), slice(len(tags), None)
    marginals = both.marginals.transpose(1, 0, 2)
    return (
        float(both.log_total[free].sum() - both.log_total[bound].sum()),
        marginals[free] - marginals[bound],
        both.expected_moves(free) - both.expected_moves(bound),
    )
