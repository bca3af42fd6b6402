"""Ranking likely mistakes in settled labels.

Each reading of a place gets a belief: a held-out model's probability, moved towards the way in which the same
wording is labelled elsewhere. A place is suspect as far as another reading is believed more than the one that
stands. This is the normalised margin of confident learning (Northcutt et al., 2021), taken over spans and as a ratio.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log

import ahocorasick

from annotation.documents import LabelledDocument, Span
from annotation.tokens import word_tokens
from training.recipes import FAST, recipe_for

SEARCH_RECIPE = recipe_for(FAST, epochs=7)
MODEL_WEIGHT = 2.0
"""The model counts as this many other mentions in the same document."""
CORPUS_WEIGHT = 2.0
"""All mentions in other documents together count as up to this many."""
HALF_TRUST_MENTIONS = 3
"""With this many, they have half of that weight."""
DOUBT = 0.05
"""No reading is believed less than this."""


@dataclass(frozen=True)
class Suspect:
    document: int
    """Its position among the documents."""
    start: int
    end: int
    labelled: tuple[Span, ...]
    suggested: tuple[Span, ...]
    score: float
    """The logarithm of how much more the suggestion is believed."""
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
            if suspect.score > 0 and not any(map((place := Span(suspect.start, suspect.end, "")).overlaps, places)):
                places.append(place)
                ranked.append(replace(suspect, evidence=judge.evidence(suspect)))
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

    def evidence(self, suspect: Suspect) -> str:
        first = (suspect.suggested or suspect.labelled)[0]
        rival = self.probability.get(first, 0) if suspect.suggested else self._probability_of_none(first)
        said = [f"A model gives the suggestion {rival:.0%}."]
        near, far = self.usage.others(self.position, first)
        for where, labels in (("Elsewhere in this document", near), ("In other documents", far)):
            if labels:
                counts = ", ".join(f"{label or 'no label'} {count:,}×" for label, count in labels.most_common(3))
                said.append(f"{where}, “{self.document.text[first.start : first.end]}” has {counts}.")
        return " ".join(said)

    def _weigh(self, labelled: tuple[Span, ...], suggested: tuple[Span, ...]) -> Suspect:
        spans = (*labelled, *suggested)
        standing = min(map(self._belief, labelled)) if labelled else self._belief_in_none(spans[0])
        rival = self._belief(suggested[0]) if suggested else self._belief_in_none(spans[0])
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        score = log((rival + DOUBT) / (standing + DOUBT))
        return Suspect(self.position, start, end, labelled, suggested, score, "")

    def _belief(self, span: Span) -> float:
        return self._with_habit(self.probability.get(span, 0), span, span.label)

    def _belief_in_none(self, span: Span) -> float:
        return self._with_habit(self._probability_of_none(span), span, None)

    def _probability_of_none(self, span: Span) -> float:
        return max(1 - sum(other.score for other in self.probability if other.overlaps(span)), 0)

    def _with_habit(self, probability: float, span: Span, label: str | None) -> float:
        near, far = self.usage.others(self.position, span)
        each_far = CORPUS_WEIGHT / (far.total() + HALF_TRUST_MENTIONS)
        support = MODEL_WEIGHT * probability + near[label] + each_far * far[label]
        return support / (MODEL_WEIGHT + near.total() + each_far * far.total())
