"""Annotators' spans as arrays, so that thousands of documents are compared in one pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from annotation.documents import Annotation

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

OUTSIDE = 0
"""The category of text in no span. Labels are numbered from 1."""
UNDECIDED = -1
"""Stands for the label of a stretch on which an annotator gave no opinion."""


@dataclass(frozen=True)
class Versions:
    """Annotations in columns. Version `v` is by `annotators[v]` and owns the next `sizes[v]` rows of `spans`."""

    labels: Sequence[str]
    annotators: Sequence[str]
    sizes: Integers
    spans: Integers
    """Rows of start, end and category."""

    @classmethod
    def of(cls, annotations: Sequence[Annotation], labels: Sequence[str]) -> Self:
        rows = [
            [(span.start, span.end, labels.index(span.label) + 1) for span in annotation.spans]
            + [(start, end, UNDECIDED) for start, end in annotation.disputed]
            for annotation in annotations
        ]
        return cls(
            labels,
            [annotation.annotator or "" for annotation in annotations],
            np.array([len(own) for own in rows], np.int64),
            np.array([row for own in rows for row in own], np.int64).reshape(-1, 3),
        )


class Panel(NamedTuple):
    """The versions of one document that are compared with each other, in the order of their annotators' names."""

    document: int
    versions: tuple[int, ...]


class Sheet:
    """Panels of one size, with their texts end to end, and each distinct span once, in reading order."""

    def __init__(self, panels: Sequence[Panel], versions: Versions, texts: Mapping[int, str]) -> None:
        self.panels = panels
        self.versions = versions
        self.categories = len(versions.labels) + 1
        self.text = "\n".join(texts[panel.document] for panel in panels)
        self.offsets = np.cumsum([0, *(len(texts[panel.document]) + 1 for panel in panels)])
        self.seats = np.array([panel.versions for panel in panels]).T
        """The version in each seat of each panel."""

        sizes = versions.sizes[self.seats]
        first_rows = np.cumsum(versions.sizes) - versions.sizes
        start, end, category = versions.spans.take(runs(first_rows[self.seats].ravel(), sizes.ravel()), axis=0).T
        shift = np.repeat(np.tile(self.offsets[:-1], len(self.seats)), sizes.ravel())
        seat = np.repeat(np.arange(len(self.seats)), sizes.sum(axis=1))
        start, end = start + shift, end + shift
        undecided = category == UNDECIDED
        self._undecided = np.sort(start[undecided]), np.sort(end[undecided])
        self.has_undecided = bool(undecided.any())
        if self.has_undecided:
            kept = ~undecided & self.decided(start, end)
            start, end, category, seat = start[kept], end[kept], category[kept], seat[kept]

        # One number sorts the spans: the earlier first, and then the longer.
        longest = int((end - start).max(initial=0))
        shape = (len(self.text) + 1, longest + 1, self.categories)
        codes, span = np.unique(
            np.ravel_multi_index((start, longest - end + start, category), shape), return_inverse=True
        )
        self.start, shortfall, self.category = np.unravel_index(codes, shape)
        self.end = self.start + longest - shortfall
        self.panel = self.panel_at(self.start)
        self.drawn: Flags = np.zeros((len(self.seats), len(codes)), bool)
        """Whether the annotator in each seat drew each span."""
        self.drawn[seat, span] = True

    def panel_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.offsets, positions, "right") - 1

    def decided(self, start: Integers, end: Integers) -> Flags:
        """Which stretches are clear of everything that somebody left undecided."""
        starts, ends = self._undecided
        clear: Flags = np.searchsorted(starts, end) == np.searchsorted(ends, start, "right")
        return clear


def runs(firsts: Integers, lengths: Integers) -> Integers:
    """The numbers of `range(first, first + length)`, for one range after another."""
    return np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
