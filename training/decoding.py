"""From a lattice of tags to spans with probabilities."""

from collections.abc import Sequence

import numpy as np

from annotation.documents import Span
from annotation.tokens import Token
from training.crf import Lattice

FAINTEST = 0.02
THRESHOLD = 0.4


def candidate_spans(lattice: Lattice, tokens: Sequence[Sequence[Token]], labels: Sequence[str]) -> list[list[Span]]:
    """For each sequence, every span with its exact probability, unless that is negligible. They may overlap."""
    found: list[list[Span]] = [[] for _ in tokens]
    arriving = np.concatenate([lattice.arriving, np.zeros_like(lattice.arriving[:1])])
    first, row, label = np.nonzero(lattice.marginals[..., 1::2] > FAINTEST)
    last, tag = first, 2 * label + 1
    weight = lattice.forward[first, row, tag]
    while len(first):
        inside = 2 * label + 2
        onward = weight * lattice.moves[tag, inside] * arriving[last + 1, row, inside]
        ending = weight * lattice.backward[last, row, tag] - onward
        for r, f, e, n, p in zip(
            *(a[ending > FAINTEST].tolist() for a in (row, first, last, label, ending)), strict=True
        ):
            found[r].append(Span(tokens[r][f][0], tokens[r][e][1], labels[n], min(p, 1.0)))
        alive = onward > FAINTEST
        first, last, row, label, tag = first[alive], last[alive] + 1, row[alive], label[alive], inside[alive]
        weight = onward[alive] / lattice.backward[last, row, tag]
    return found


def choose_spans(text: str, candidates: Sequence[Span]) -> list[Span]:
    """The likeliest spans that do not overlap.

    A span adds to the expected F1 once its probability passes about half of that F1, so this finds more
    than the single best path does.
    """
    taken = bytearray(len(text))
    chosen = []
    for span in sorted(candidates, key=lambda span: -span.score):
        if span.score >= THRESHOLD and not any(taken[span.start : span.end]):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            chosen.append(span)
    return sorted(chosen)
