"""Counts that add up over documents. Every statistic is a ratio of their sums."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from annotation.agreement.sheets import OUTSIDE, Flags, Integers, Sheet, runs
from annotation.agreement.tokenising import Tokens, token_bounds

Counts = NDArray[np.float64]
"""The last two axes are `Count` and category."""


class Count(IntEnum):
    """For two annotators. For a panel of more, the mean over its pairs, taken in both orders."""

    FIRST = 0
    """Tokens that the first put in the category."""
    SECOND = 1
    AGREED = 2
    """Tokens that both did."""
    UNMARKED = 3
    """Tokens that everyone left outside."""
    VALUES = 4
    """Single judgements of a token. Krippendorff counts these where Fleiss counts tokens."""
    AGREED_VALUES = 5
    SPANS = 6
    """The mean of the two annotators' numbers of spans."""
    EXACT = 7
    OVERLAPPING = 8


class Tally:
    """The counts of one sheet."""

    def __init__(self, sheet: Sheet, tokens: Tokens) -> None:
        self.sheet = sheet
        self.seat_pairs = list(combinations(range(len(sheet.seats)), 2))
        starts, ends = token_bounds(sheet.text, tokens)
        if sheet.has_undecided:
            decided = sheet.decided(starts, ends)
            starts, ends = starts[decided], ends[decided]
        marked, self.grid = _mark_tokens(sheet, starts, ends)
        """For each seat, the category of each token that somebody marked."""
        self.token_panel = sheet.panel_at(starts[marked])
        self.tokens = np.diff(np.searchsorted(starts, sheet.offsets))
        self.unmarked = self.tokens - np.bincount(self.token_panel, minlength=len(sheet.panels))

    @cached_property
    def by_pair(self) -> Counts:
        """For each pair of seats and each panel."""
        sheet = self.sheet
        counts = np.zeros((len(self.seat_pairs), len(sheet.panels), len(Count), sheet.categories))
        cells = self.token_panel * sheet.categories + self.grid
        chosen = [self._token_counts(own) for own in cells]
        span_cells = sheet.panel * sheet.categories + sheet.category
        spans = [self._counts(span_cells[own]) for own in sheet.drawn]
        overlaps = _overlaps(sheet)
        for pair, (first, second) in zip(counts, self.seat_pairs, strict=True):
            agreed = chosen[first] - self._counts(cells[first, self.grid[first] != self.grid[second]])
            exact = self._counts(span_cells[sheet.drawn[first] & sheet.drawn[second]])
            partly = self._counts(span_cells[_partly_matched(sheet.drawn[first], sheet.drawn[second], overlaps)])
            pair[:, Count.FIRST], pair[:, Count.SECOND], pair[:, Count.AGREED] = chosen[first], chosen[second], agreed
            pair[:, Count.UNMARKED, OUTSIDE] = agreed[:, OUTSIDE]
            pair[:, Count.VALUES], pair[:, Count.AGREED_VALUES] = chosen[first] + chosen[second], 2 * agreed
            pair[:, Count.SPANS] = (spans[first] + spans[second]) / 2
            pair[:, Count.EXACT], pair[:, Count.OVERLAPPING] = exact, exact + partly
        return counts

    @cached_property
    def by_panel(self) -> Counts:
        counts: Counts = self.by_pair.mean(axis=0)
        counts[:, Count.FIRST] = counts[:, Count.SECOND] = counts[:, Count.VALUES] / 2
        counts[:, Count.UNMARKED, OUTSIDE] = self.unmarked
        counts[:, [Count.VALUES, Count.AGREED_VALUES]] *= len(self.sheet.seats) / 2
        return counts

    def mismatches(self) -> Iterator[tuple[Integers, Integers, Integers]]:
        """For each pair of seats, the tokens on which they differ: the panel, and the category that each chose."""
        for first, second in self.seat_pairs:
            differ = np.flatnonzero(self.grid[first] != self.grid[second])
            yield self.token_panel[differ], self.grid[first, differ], self.grid[second, differ]

    def votes(self) -> NDArray[np.uint16]:
        """A row for each token, with the number of annotators who chose each category."""
        votes = np.zeros((self.sheet.categories, self.tokens.sum()), np.uint16)
        marked = self.grid.shape[1]
        for category, column in enumerate(votes):
            column[:marked] = (self.grid == category).sum(axis=0, dtype=np.uint16)
        votes[OUTSIDE, marked:] = len(self.grid)
        return votes.T

    def _counts(self, cells: Integers) -> Integers:
        panels, categories = len(self.sheet.panels), self.sheet.categories
        return np.bincount(cells, minlength=panels * categories).reshape(panels, categories)

    def _token_counts(self, cells: Integers) -> Integers:
        counts = self._counts(cells)
        counts[:, OUTSIDE] += self.unmarked
        return counts


def _mark_tokens(sheet: Sheet, starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
    """The tokens that some span touches, and their category for each seat. The earliest, longest span has a token."""
    first = np.searchsorted(ends, sheet.start, "right")
    lengths = np.searchsorted(starts, sheet.end) - first
    token, span = runs(first, lengths), np.repeat(np.arange(len(first)), lengths)
    touched = np.zeros(len(starts), bool)
    touched[token] = True
    column = (np.cumsum(touched) - 1)[token]
    no_span = len(first)
    owners = np.full((len(sheet.seats), np.count_nonzero(touched)), no_span)
    for owner, drawn in zip(owners, sheet.drawn, strict=True):
        np.minimum.at(owner, column, np.where(drawn[span], span, no_span))
    return np.flatnonzero(touched), np.append(sheet.category, OUTSIDE)[owners]


def _overlaps(sheet: Sheet) -> tuple[Integers, Integers]:
    """The pairs of different spans that have one label and share text, in both orders."""
    spans = np.arange(len(sheet.start))
    followers = np.maximum(np.searchsorted(sheet.start, sheet.end) - spans - 1, 0)
    earlier, later = np.repeat(spans, followers), runs(spans + 1, followers)
    alike = sheet.category[earlier] == sheet.category[later]
    return np.append(earlier[alike], later[alike]), np.append(later[alike], earlier[alike])


def _partly_matched(first: Flags, second: Flags, overlaps: tuple[Integers, Integers]) -> Integers:
    """Of the spans with no exact match, as many of the first annotator's as can each have a partner of its own."""
    ours, theirs = overlaps
    open_to_match = (first & ~second)[ours] & (second & ~first)[theirs]
    if not open_to_match.any():
        return ours[:0]
    spans, rows = np.unique(ours[open_to_match], return_inverse=True)
    _, columns = np.unique(theirs[open_to_match], return_inverse=True)
    partners = maximum_bipartite_matching(csr_array((np.ones(len(rows), bool), (rows, columns))), "column")
    matched: Integers = spans[partners >= 0]
    return matched
