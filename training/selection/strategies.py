"""Ways to say what labelling an abstract is worth. Each is one scoring method, and the rest is shared."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from annotation.documents import LabelledDocument, Span
from training.crf import Floats

BY_LOT = "Drawn at random."
OPENING_WORDS = 20
"""Opening and submitting a task takes as long as reading this many words, so a bare title is no bargain."""
REPEAT = 0.7
"""What a wording is still worth after each abstract that teaches it."""
WHOLE_LESSON = 0.25
"""A smaller amount, such as that of a span which the model all but rules out, counts as part of a repeat."""
PLAIN_WORD = 0.02
"""Beside a dictionary hit. It keeps a round varied where the dictionaries know little."""
AIMED_LABEL = 5.0
QUOTED = 3
LONGEST_QUOTE = 60

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]{4,}")


@dataclass(frozen=True, eq=False)
class Candidate:
    key: int
    text: str
    spans: Sequence[Span]
    """What a tagger thinks possible, with probabilities. They may overlap."""


@dataclass(frozen=True)
class Pool:
    candidates: Sequence[Candidate]
    """In random order, which settles ties."""
    labelled: Sequence[LabelledDocument] = ()
    aimed_label: str | None = None


class Choice(NamedTuple):
    candidate: Candidate
    reason: str


class Strategy(ABC):
    def __init__(self, pool: Pool) -> None:
        self.pool = pool

    @abstractmethod
    def scores(self) -> Floats:
        """What each candidate is worth, beside those that are taken already."""

    @abstractmethod
    def reason(self, candidate: Candidate) -> str: ...

    def take(self, position: int) -> None:  # noqa: B027
        """Hear that a candidate has been chosen."""

    def ranked(self) -> Iterator[Choice]:
        """Every candidate once, the best first."""
        taken = np.zeros(len(self.pool.candidates), dtype=bool)
        while not taken.all():
            best = int(np.where(taken, -np.inf, self.scores()).argmax())
            candidate = self.pool.candidates[best]
            yield Choice(candidate, self.reason(candidate))
            taken[best] = True
            self.take(best)


class ByLot(Strategy):
    """The baseline of Lewis and Gale, "A sequential algorithm for training text classifiers" (1994)."""

    def scores(self) -> Floats:
        return np.zeros(len(self.pool.candidates))

    def reason(self, candidate: Candidate) -> str:
        return BY_LOT


class Uncertainty(Strategy):
    """Doubt for each word, since a sum favours long texts.

    Shen et al., "Deep active learning for named entity recognition" (2018), normalise the best path's probability so.
    The variance of each span stands in for it, because every kind of model gives that.
    """

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        doubts = [sum(map(_variance, candidate.spans)) for candidate in pool.candidates]
        self._doubts: Floats = np.array(doubts) / _costs(pool)

    def scores(self) -> Floats:
        return self._doubts

    def reason(self, candidate: Candidate) -> str:
        return _unsure_of(candidate, sorted(candidate.spans, key=_variance, reverse=True))


class Coverage(Strategy):
    """Wordings to learn, for each word read. One that many candidates share is worth more, and a repeated one less.

    That is feature decay, from Biçici and Yuret, "Instance selection for machine translation using feature decay
    algorithms" (2011).
    """

    def __init__(self, pool: Pool, taught: Iterable[str] = ()) -> None:
        super().__init__(pool)
        self._columns: dict[str, int] = {}
        columns, amounts, ends = [], [], [0]
        for candidate in pool.candidates:
            for wording, amount in self.lessons(candidate).items():
                columns.append(self._columns.setdefault(wording, len(self._columns)))
                amounts.append(amount)
            ends.append(len(columns))
        self._amounts = csr_matrix((amounts, columns, ends), shape=(len(pool.candidates), len(self._columns)))
        times = Counter(taught)
        self._worth = np.sqrt(self._amounts.getnnz(axis=0)) * REPEAT ** np.array([times[w] for w in self._columns])
        self._costs = _costs(pool)

    @abstractmethod
    def lessons(self, candidate: Candidate) -> dict[str, float]:
        """How much the candidate has to teach about each wording."""

    def scores(self) -> Floats:
        return np.asarray(self._amounts @ self._worth / self._costs)

    def take(self, position: int) -> None:
        row = slice(*self._amounts.indptr[position : position + 2])
        self._worth[self._amounts.indices[row]] *= REPEAT ** np.minimum(1, self._amounts.data[row] / WHOLE_LESSON)

    def best_spans(self, candidate: Candidate) -> list[Span]:
        lessons = self.lessons(candidate)
        worth = {wording: amount * self._worth[self._columns[wording]] for wording, amount in lessons.items()}
        return sorted(candidate.spans, key=lambda span: -worth[_wording(candidate.text, span)])

    def emphasis(self, span: Span) -> float:
        return AIMED_LABEL if span.label == self.pool.aimed_label else 1.0


class DictionaryCoverage(Coverage):
    """Needs no model: the lessons are what the dictionaries find and no labelled abstract has."""

    def __init__(self, pool: Pool) -> None:
        taught = ({_wording(document.text, span) for span in document.spans} for document in pool.labelled)
        super().__init__(pool, (wording for wordings in taught for wording in wordings))

    def lessons(self, candidate: Candidate) -> dict[str, float]:
        hits: dict[str, float] = defaultdict(float)
        for span in candidate.spans:
            hits[_wording(candidate.text, span)] += self.emphasis(span) ** 2
        words = dict.fromkeys(_WORD.findall(candidate.text.lower()), PLAIN_WORD)
        return words | {wording: sqrt(count) for wording, count in hits.items()}

    def reason(self, candidate: Candidate) -> str:
        if not candidate.spans:
            return "The dictionaries find nothing in it, but its words add variety."
        return f"The dictionaries find {_quote(candidate, self.best_spans(candidate))}."


class DoubtCoverage(Coverage):
    """The lessons are the spans of which the model is unsure, and those of a rare label count for more."""

    def __init__(self, pool: Pool) -> None:
        self._examples = Counter(span.label for document in pool.labelled for span in document.spans)
        self._usual = self._examples.total() / max(len(self._examples), 1)
        super().__init__(pool)

    def lessons(self, candidate: Candidate) -> dict[str, float]:
        doubts: dict[str, float] = defaultdict(float)
        for span in candidate.spans:
            rarity = (self._usual + 5) / (self._examples[span.label] + 5)
            doubts[_wording(candidate.text, span)] += self.emphasis(span) * sqrt(_variance(span) * rarity)
        return doubts

    def reason(self, candidate: Candidate) -> str:
        spans = self.best_spans(candidate)
        rare = next((span.label for span in spans[:QUOTED] if self._examples[span.label] < self._usual / 2), None)
        return _unsure_of(candidate, spans) + (f" It may hold {rare}, which has few examples." if rare else "")


def count_words(text: str) -> int:
    return len(text.split())


def _variance(span: Span) -> float:
    return span.score * (1 - span.score)


def _costs(pool: Pool) -> Floats:
    return np.array([count_words(candidate.text) + OPENING_WORDS for candidate in pool.candidates], dtype=np.float64)


def _wording(text: str, span: Span) -> str:
    """The same for values that differ only in their number."""
    return _DIGITS.sub("0", text[span.start : span.end].lower())


def _unsure_of(candidate: Candidate, spans: Sequence[Span]) -> str:
    if doubtful := [span for span in spans if _variance(span)]:
        return f"The model is unsure of {_quote(candidate, doubtful)}."
    return "The model has no doubts about it, but no better abstract was left."


def _quote(candidate: Candidate, spans: Iterable[Span]) -> str:
    """The first few that neither overlap nor repeat each other."""
    shown: dict[str, Span] = {}
    for span in spans:
        if len(shown) < QUOTED and not any(map(span.overlaps, shown.values())):
            shown.setdefault(_wording(candidate.text, span), span)
    words = (" ".join(candidate.text[span.start : span.end].split()) for span in shown.values())
    *others, last = (f"“{text[:LONGEST_QUOTE]}{'…' * (len(text) > LONGEST_QUOTE)}”" for text in words)
    return f"{', '.join(others)} and {last}" if others else last
