"""Ranking likely mistakes in settled labels.

A span's support adds up a held-out model's belief in it and the ways in which its wording is labelled elsewhere.
A place is suspect as far as another reading has more support than the one that stands.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log, log1p

import ahocorasick

from annotation.documents import LabelledDocument, Span
from annotation.tokens import word_tokens
from training.decoding import choose_spans
from training.recipes import FAST, recipe_for

SEARCH_RECIPE = recipe_for(FAST, epochs=7)

# Log-odds, rounded from a logistic regression on mistakes planted by benchmarks/suspects.py with seed 0.
MODEL = 0.6
SOMETHING_THERE = 1.6
ALIKE_NEAR, UNLIKE_NEAR = 1.8, -0.7
ALIKE_FAR, UNLABELLED_FAR = 0.2, -0.6
MISSED, SPURIOUS, MISTAKEN = -5.0, -5.8, -5.3
LEAST_SCORE = -2.5
SUREST = 0.99


@dataclass(frozen=True)
class Suspect:
    document: int
    """Its position among the documents."""
    start: int
    end: int
    labelled: tuple[Span, ...]
    suggested: tuple[Span, ...]
    score: float
    """Roughly the log-odds that the suggestion mends a mistake."""
    evidence: str


class _Usage:
    """Where each wording occurs between word boundaries, and how it is labelled there."""

    def __init__(self, documents: Sequence[LabelledDocument], candidates: Sequence[Sequence[Span]]) -> None:
        self.documents = documents
        automaton = ahocorasick.Automaton()
        for document, spans in zip(documents, candidates, strict=True):
            for span in (*document.spans, *spans):
                automaton.add_word(wording := document.text[span.start : span.end], wording)
        automaton.make_automaton()
        self.mentions = [dict(_mentions(document, automaton)) if len(automaton) else {} for document in documents]
        self.in_document: list[dict[str, Counter[str | None]]] = [defaultdict(Counter) for _ in documents]
        self.in_corpus: dict[str, Counter[str | None]] = defaultdict(Counter)
        for document, mentions, own in zip(documents, self.mentions, self.in_document, strict=True):
            for (start, end), label in mentions.items():
                own[document.text[start:end]][label] += 1
                self.in_corpus[document.text[start:end]][label] += 1

    def others(self, document: int, span: Span) -> tuple[Counter[str | None], Counter[str | None]]:
        """The labels of the wording's other mentions in this document, and of those in other documents."""
        wording = self.documents[document].text[span.start : span.end]
        own, mentions = self.in_document[document][wording], self.mentions[document]
        itself = [mentions[span.start, span.end]] if (span.start, span.end) in mentions else []
        return own - Counter(itself), self.in_corpus[wording] - own


def _mentions(
    document: LabelledDocument, automaton: ahocorasick.Automaton
) -> Iterator[tuple[tuple[int, int], str | None]]:
    """A mention inside a longer span or a dispute says nothing of how the wording is labelled on its own."""
    tokens = word_tokens(document.text)
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    labels = {(span.start, span.end): span.label for span in document.spans}
    around = {
        position: stretch for stretch in (*labels, *document.disputed) for position in range(stretch[0], stretch[1])
    }
    for last, wording in automaton.iter(document.text):
        start, end = last + 1 - len(wording), last + 1
        if (start, end) in labels:
            yield (start, end), labels[start, end]
        elif start in starts and end in ends and end > around.get(start, (0, 0))[1]:
            yield (start, end), None


def rank_suspects(documents: Sequence[LabelledDocument], candidates: Sequence[Sequence[Span]]) -> list[Suspect]:
    """The likeliest mistakes first, one for each place. `candidates` come from models that had not seen the text."""
    usage = _Usage(documents, candidates)
    ranked = []
    for position, theirs in enumerate(candidates):
        judge = _Judge(usage, position, theirs)
        places: list[Span] = []
        for suspect in sorted(judge.suspects(), key=lambda one: -one.score):
            if suspect.score > LEAST_SCORE and not any(
                map((place := Span(suspect.start, suspect.end, "")).overlaps, places)
            ):
                places.append(place)
                ranked.append(
                    replace(suspect, suggested=judge.whole_suggestion(suspect), evidence=judge.evidence(suspect))
                )
    return sorted(ranked, key=lambda one: -one.score)


class _Judge:
    """Weighs the readings of one document."""

    def __init__(self, usage: _Usage, position: int, candidates: Sequence[Span]) -> None:
        self.usage, self.position, self.document = usage, position, usage.documents[position]
        self.probability = {span: span.score for span in candidates}

    def suspects(self) -> Iterator[Suspect]:
        spans = self.document.spans
        by_habit = {
            Span(start, end, label)
            for start, end in self.usage.mentions[self.position]
            for label in self.usage.in_corpus[self.document.text[start:end]]
            if label
        }
        undecided = [Span(start, end, "") for start, end in self.document.disputed]
        for other in sorted((by_habit | self.probability.keys()) - set(spans)):
            if not any(map(other.overlaps, undecided)):
                yield self._weigh(tuple(filter(other.overlaps, spans)), (other,))
        for span in spans:
            yield self._weigh((span,), ())

    def whole_suggestion(self, suspect: Suspect) -> tuple[Span, ...]:
        """Where a span should be cut down, the model's other spans within it are kept: "PP/PE" becomes two."""
        if not suspect.suggested:
            return ()
        within = [span for span in self.probability if suspect.start <= span.start and span.end <= suspect.end]
        beside = [span for span in within if not span.overlaps(suspect.suggested[0])]
        return tuple(sorted([*suspect.suggested, *choose_spans(self.document.text, beside)]))

    def evidence(self, suspect: Suspect) -> str:
        first = (suspect.suggested or suspect.labelled)[0]
        readings = (("the label", suspect.labelled), ("the suggestion", suspect.suggested))
        beliefs = [f"{name} {self.probability.get(spans[0], 0):.0%}" for name, spans in readings if spans]
        said = [f"The model gives {' and '.join(beliefs)}."]
        near, far = self.usage.others(self.position, first)
        for where, labels in (("Elsewhere in this document", near), ("In other documents", far)):
            if labels:
                counts = ", ".join(f"{label or 'no label'} {count:,}×" for label, count in labels.most_common(3))
                said.append(f"{where}, “{self.document.text[first.start : first.end]}” has {counts}.")
        return " ".join(said)

    def _weigh(self, labelled: tuple[Span, ...], suggested: tuple[Span, ...]) -> Suspect:
        prior = MISTAKEN if labelled and suggested else SPURIOUS if labelled else MISSED
        score = prior + max(map(self._support, suggested), default=0) - max(map(self._support, labelled), default=0)
        spans = (*labelled, *suggested)
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        return Suspect(self.position, start, end, labelled, suggested, score, "")

    def _support(self, span: Span) -> float:
        """Near mentions are those in the same document, where one annotator is rarely of two minds."""
        probability = min(max(self.probability.get(span, 0), 1 - SUREST), SUREST)
        near, far = self.usage.others(self.position, span)
        return (
            MODEL * log(probability / (1 - probability))
            + SOMETHING_THERE * self._probability_of_any(span)
            + ALIKE_NEAR * log1p(near[span.label])
            + UNLIKE_NEAR * log1p(near.total() - near[span.label])
            + ALIKE_FAR * log1p(far[span.label])
            + UNLABELLED_FAR * log1p(far[None])
        )

    def _probability_of_any(self, span: Span) -> float:
        return min(sum(other.score for other in self.probability if other.overlaps(span)), 1)
