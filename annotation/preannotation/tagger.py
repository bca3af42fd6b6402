"""The dictionaries as a tagger, alone or behind a model."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from annotation.documents import Document, Span
from annotation.preannotation.definitions import apply_definitions
from annotation.preannotation.matching import Hit, TermMatcher
from annotation.preannotation.materials import MaterialFinder
from annotation.preannotation.measurements import find_measurements
from annotation.tagger import Tagger
from guidelines.dictionaries import load_terms
from guidelines.loader import Guidelines
from guidelines.ontology import Role

LISTED_SCORE, GUESSED_SCORE = 0.8, 0.6

_MODIFIERS = re.compile(
    r"(?:\b(?:an?|the|The|its|their|and|with|of|[a-z]+(?:est|er)|high|low|good)|[,(]) ((?:[\w{}/-]+ ){1,2})$"
)


class DictionaryTagger:
    name = "dictionary"

    def __init__(self, guidelines: Guidelines) -> None:
        self._ontology = ontology = guidelines.ontology
        self._matcher = TermMatcher(load_terms(guidelines))
        self._materials = MaterialFinder(ontology)
        self._value, self._amount = ontology.label_for(Role.VALUE), ontology.label_for(Role.AMOUNT)

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [self._tag(document.text) for document in documents]

    def _tag(self, text: str) -> list[Span]:
        hits = self._materials.find(text, list(self._matcher.find(text)))
        hits = self._materials.widen(text, apply_definitions(text, hits))
        hits = [hit for hit in hits if hit.term.label and hit.term.used]
        if not self._value:
            return _spans(hits)
        names = [hit for hit in hits if self._ontology.roles[hit.term.label or ""] is Role.PROPERTY]
        materials = [hit for hit in hits if self._ontology.roles[hit.term.label or ""] is not Role.PROPERTY]
        if not names and not materials:
            return []
        found = find_measurements(text, names, materials)
        measured = {row for name in found.names for row in name.term.properties[:1] or [name.term]}
        names = [name for name in names if measured.intersection(name.term.properties or [name.term])]
        quantities = [Span(value.start, value.end, self._value, LISTED_SCORE) for value in found.values]
        if self._amount and materials:
            quantities += [Span(amount.start, amount.end, self._amount, LISTED_SCORE) for amount in found.amounts]
        return fill_gaps(fill_gaps(_spans(materials), sorted(quantities)), _spans(names))


class GapFiller:
    """The first tagger's spans, and those of the second that touch none of them."""

    def __init__(self, first: Tagger, second: Tagger) -> None:
        self._first, self._second = first, second

    @property
    def name(self) -> str:
        return f"{self._first.name}+{self._second.name}"

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        pairs = zip(self._first.tag(documents), self._second.tag(documents), strict=True)
        return [fill_gaps(first, second) for first, second in pairs]


def fill_gaps(first: Sequence[Span], second: Sequence[Span]) -> list[Span]:
    starts = [span.start for span in first]
    free = [span for span in second if not (at := bisect_left(starts, span.end)) or first[at - 1].end <= span.start]
    return sorted([*first, *free])


def _spans(hits: Sequence[Hit]) -> list[Span]:
    return [
        Span(hit.start, hit.end, hit.term.label, LISTED_SCORE if hit.term.text else GUESSED_SCORE)
        for hit in hits
        if hit.term.label
    ]
