"""The dictionaries as a tagger, alone or behind a model."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from annotation.documents import Document, Span
from annotation.preannotation.matching import Found, Hit, TermMatcher, longest
from annotation.preannotation.materials import MaterialFinder
from annotation.preannotation.measurements import Measurements
from annotation.preannotation.property_names import OpenNames
from annotation.tagger import Tagger
from guidelines.dictionaries import Term, load_terms
from guidelines.loader import Guidelines
from guidelines.ontology import Role

LISTED_SCORE = 0.8
GUESSED_SCORE = 0.6
"""For a name that a pattern found and no dictionary lists."""


class DictionaryTagger:
    name = "dictionary"

    def __init__(self, guidelines: Guidelines) -> None:
        ontology, terms = guidelines.ontology, load_terms(guidelines)
        self._matcher = TermMatcher(term for term in terms if not term.open_start)
        self._materials = MaterialFinder(ontology)
        self._property_labels = {label for label, role in ontology.roles.items() if role is Role.PROPERTY}
        self._value, self._amount = ontology.label_for(Role.VALUE), ontology.label_for(Role.AMOUNT)
        open_terms = [term for term in terms if term.open_start]
        self._open_names = OpenNames(term for term in open_terms if self._needs_value(term))
        self._free_names = OpenNames(term for term in open_terms if not self._needs_value(term))

    def _needs_value(self, term: Term) -> bool:
        """Where values are labelled, a property is labelled only if it has one."""
        return bool(self._value) and term.label in self._property_labels

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [self._tag(document.text) for document in documents]

    def _tag(self, text: str) -> list[Span]:
        names: list[Hit] = []
        materials: list[Hit] = []
        hidden: list[Hit] = []
        listed = list(self._matcher.find(text))
        for hit in _fill_gaps(self._materials.find(text, listed), longest(self._free_names.anywhere(text))):
            if hit.term.label is None:
                hidden.append(hit)
            else:
                (names if hit.term.label in self._property_labels else materials).append(hit)
        found = Measurements(text, names, materials, hidden)
        if self._value or self._amount:
            found.read(self._open_names)
        if self._value:
            names = [*found.names, *_other_mentions(names, found.names)]
        spans = _spans(materials)
        for label, stretches in ((self._value, found.values), (self._amount, found.amounts)):
            if label:
                spans += [Span(start, end, label, LISTED_SCORE) for start, end in stretches]
        switched_off = {(hit.start, hit.end) for hit in listed if not hit.term.used}
        return longest([*spans, *_spans(name for name in names if (name.start, name.end) not in switched_off)])


class GapFiller:
    """The first tagger's spans, and those of the second that touch none of them."""

    def __init__(self, first: Tagger, second: Tagger) -> None:
        self._first, self._second = first, second

    @property
    def name(self) -> str:
        return f"{self._first.name}+{self._second.name}"

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        pairs = zip(self._first.tag(documents), self._second.tag(documents), strict=True)
        return [_fill_gaps(first, second) for first, second in pairs]


def _fill_gaps(first: Sequence[Found], second: Sequence[Found]) -> list[Found]:
    starts = [span.start for span in first]
    spans = list(first)
    spans += (span for span in second if not (at := bisect_left(starts, span.end)) or first[at - 1].end <= span.start)
    return sorted(spans, key=lambda span: span.start)


def _other_mentions(names: Sequence[Hit], measured: Sequence[Hit]) -> list[Hit]:
    """Mentions of the properties that have a value. A word for a process, such as "melting", is not one."""
    terms = {name.term.text for name in measured if not name.term.properties}
    rows = {name.term.properties[0].name for name in measured if name.term.properties}
    return [
        name
        for name in names
        if name.term.text in terms
        or any(
            row.name in rows and (name.abbreviated or " " in name.term.text or row.name.endswith(name.term.text))
            for row in name.term.properties
        )
    ]


def _spans(hits: Iterable[Hit]) -> list[Span]:
    return [
        Span(hit.start, hit.end, term.label, LISTED_SCORE if term.text and not term.open_start else GUESSED_SCORE)
        for hit in hits
        if (term := hit.term).label
    ]
