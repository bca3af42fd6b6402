"""Entity-level scores. Counts add up, and ratios are derived from them last."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from seqeval.scheme import IOB2, Tokens

from annotation.documents import LabelledDocument, Span
from annotation.tokens import Token, bio_tags


@dataclass(frozen=True)
class Counts:
    """Ratios are in percent, and 0 where there is nothing to divide by."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.predicted + self.gold, 1)


@dataclass(frozen=True)
class Scores:
    """Counts for each label, and ratios over all of them together."""

    labels: Mapping[str, Counts] = field(default_factory=dict)

    def __add__(self, other: "Scores") -> "Scores":
        return Scores({label: self.of(label) + other.of(label) for label in sorted({*self.labels, *other.labels})})

    def of(self, label: str) -> Counts:
        return self.labels.get(label, Counts())

    @property
    def total(self) -> Counts:
        return sum(self.labels.values(), Counts())

    @property
    def precision(self) -> float:
        return self.total.precision

    @property
    def recall(self) -> float:
        return self.total.recall

    @property
    def f1(self) -> float:
        return self.total.f1


def score(gold: Sequence[LabelledDocument], predicted: Sequence[Sequence[Span]]) -> Scores:
    return sum(score_each(gold, predicted), Scores())


def score_each(gold: Sequence[LabelledDocument], predicted: Sequence[Sequence[Span]]) -> list[Scores]:
    """One `Scores` for each document."""
    return [_count(*entities(document, spans)) for document, spans in zip(gold, predicted, strict=True)]


def entities(document: LabelledDocument, predicted: Sequence[Span]) -> tuple[set[Span], set[Span]]:
    """The gold and the predicted entities as seqeval reads them from BIO tags.

    Predictions that touch a disputed stretch are left out, since nobody knows whether they are right.
    """
    judged = [
        span for span in predicted if not any(span.start < end and start < span.end for start, end in document.disputed)
    ]
    pieces = _pieces(document.text, [*document.spans, *judged])
    return _read_back(pieces, document.spans), _read_back(pieces, judged)


def _pieces(text: str, spans: Sequence[Span]) -> list[Token]:
    """The text cut at every span's edges, so that no tokeniser can round a wrong boundary to the right one."""
    cuts = sorted({edge for span in spans for edge in (span.start, span.end)})
    return [
        (end - len(piece.lstrip()), start + len(piece.rstrip()))
        for start, end in pairwise(cuts)
        if (piece := text[start:end]).strip()
    ]


def _read_back(pieces: Sequence[Token], spans: Sequence[Span]) -> set[Span]:
    tags = bio_tags(pieces, spans)
    return {
        Span(pieces[entity.start][0], pieces[entity.end - 1][1], tags[entity.start].removeprefix("B-"))
        for entity in Tokens(tags, IOB2).entities
    }


def _count(gold: set[Span], predicted: set[Span]) -> Scores:
    correct, guessed, wanted = (Counter(span.label for span in spans) for spans in (gold & predicted, predicted, gold))
    return Scores({label: Counts(correct[label], guessed[label], wanted[label]) for label in sorted(guessed | wanted)})
