"""Overlapping windows over a sequence that is too long to read at once."""

from itertools import pairwise
from math import ceil
from typing import NamedTuple


class Window(NamedTuple):
    """Positions `start` to `end` are read, and the results for `keep_start` to `keep_end` are used."""

    start: int
    end: int
    keep_start: int
    keep_end: int

    @property
    def read(self) -> slice:
        return slice(self.start, self.end)

    @property
    def kept(self) -> slice:
        """The part that is used, counted from the window's start."""
        return slice(self.keep_start - self.start, self.keep_end - self.start)


def windows(length: int, size: int, margin: int) -> list[Window]:
    """The fewest windows of at most `size` whose kept parts, joined in order, are the whole sequence.

    Every kept position has `margin` positions of context on each side, where the sequence has them.
    Windows are about equally long, so that little padding is needed.
    """
    if length <= size:
        return [Window(0, length, 0, length)] if length else []
    inner = length - 2 * margin
    count = ceil(inner / (size - 2 * margin))
    cuts = [0, *(margin + inner * index // count for index in range(1, count)), length]
    return [Window(max(start - margin, 0), min(end + margin, length), start, end) for start, end in pairwise(cuts)]
