"""What a tagger got wrong, entity by entity."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from annotation.documents import LabelledDocument, Span
from training.scoring import entities


class Outcome(StrEnum):
    CORRECT = "correct"
    BOUNDARY = "wrong boundary"
    LABEL = "wrong label"
    MISSED = "missed"
    SPURIOUS = "spurious"


@dataclass(frozen=True)
class Match:
    """A gold entity and the prediction that stands for it. Either may be missing."""

    gold: Span | None
    predicted: Span | None

    @property
    def spans(self) -> list[Span]:
        return [span for span in (self.gold, self.predicted) if span]

    @property
    def labels(self) -> tuple[str, str]:
        """The gold and the predicted label, each empty where there is no such span."""
        return self.gold.label if self.gold else "", self.predicted.label if self.predicted else ""

    @property
    def outcome(self) -> Outcome:
        if self.gold is None:
            return Outcome.SPURIOUS
        if self.predicted is None:
            return Outcome.MISSED
        if self.gold.label != self.predicted.label:
            return Outcome.LABEL
        return Outcome.CORRECT if self.gold == self.predicted else Outcome.BOUNDARY


def match_entities(document: LabelledDocument, predicted: Sequence[Span]) -> list[Match]:
    """Each gold and each predicted entity once, in reading order. Those that share the most text pair up first."""
    gold, guessed = entities(document, predicted)
    overlapping = sorted(
        (max(wanted.start, guess.start) - min(wanted.end, guess.end), wanted, guess)
        for wanted in gold
        for guess in guessed
        if wanted.overlaps(guess)
    )
    matches = []
    for _, wanted, guess in overlapping:
        if wanted in gold and guess in guessed:
            matches.append(Match(wanted, guess))
            gold.remove(wanted)
            guessed.remove(guess)
    matches += [Match(span, None) for span in gold] + [Match(None, span) for span in guessed]
    return sorted(matches, key=lambda match: min(match.spans))
