"""Telling which abstracts fit an aim."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from annotation.documents import Span
from annotation.preannotation.matching import TermMatcher
from extraction.properties import name_key
from guidelines.dictionaries import Term
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from guidelines.ontology import Ontology, Role
from guidelines.properties import Property, load_properties
from workbench.selection.aims import Aim, trimmed
from workbench.store.abstract_words import unmarked

MOST_SEARCH_WORDS = 20
SHORTEST_STEM = 3

_WORD = re.compile(r"[^\W_]+")
_PHRASE_OR_WORD = re.compile(r'["“]([^"”]*)["”]|([^\s"“”]+)')


class Sights:
    """Two tests: one quick enough for a whole corpus, and one that needs a tagger's spans."""

    def __init__(self, aim: Aim, guidelines: Guidelines) -> None:
        ontology = guidelines.ontology
        self.label = _label(trimmed(aim.label), ontology) if trimmed(aim.label) else None
        self._searches = _searches(trimmed(aim.search)) if trimmed(aim.search) else []
        rows = _properties(trimmed(aim.property), guidelines) if trimmed(aim.property) else []
        self._names = {row.name for row in rows}
        self._spellings = TermMatcher(Term(text, None) for row in rows for text in _spellings(row))
        self._stems = {_stems(text) for row in rows for text in (row.name, *row.synonyms)}
        # One letter stands in every text, so it cannot narrow a corpus down.
        self._symbols = {letters for row in rows for symbol in row.symbols if len(letters := unmarked(symbol)) > 1}
        self._property_labels = {label for label, role in ontology.roles.items() if role is Role.PROPERTY}

    def glimpses(self, title: str | None, text: str) -> bool:
        if not self._searches and not self._names:
            return True
        plain = f"{title or ''}\n{text}"
        plain = unmarked(plain) if "{" in plain else plain
        lower = plain.lower()
        if not all(word in lower and pattern.search(lower) for word, pattern in self._searches):
            return False
        if not self._names:
            return True
        has_name = any(all(map(lower.__contains__, stems)) for stems in self._stems)
        return (has_name or any(map(plain.__contains__, self._symbols))) and any(self._spellings.find(text))

    def fits(self, text: str, spans: Sequence[Span]) -> bool:
        if self.label and all(span.label != self.label for span in spans):
            return False
        # Mn is manganese too, so any spelling but the property's own name counts only where it is tagged as one.
        tagged = {(span.start, span.end) for span in spans if span.label in self._property_labels}
        return not self._names or any(
            hit.term.text in self._names or (hit.start, hit.end) in tagged for hit in self._spellings.find(text)
        )


def _label(typed: str, ontology: Ontology) -> str:
    if label := ontology.resolve(typed):
        return label
    raise UserError(f"There is no label {typed!r} to aim at. Choose one of {', '.join(ontology.names)}.")


def _searches(typed: str) -> list[tuple[str, re.Pattern[str]]]:
    """For each word or quoted phrase, its longest word and a pattern. As in the records, a word's beginning will do."""
    parts = (_WORD.findall(phrase or word) for phrase, word in _PHRASE_OR_WORD.findall(unmarked(typed).lower()))
    phrases = [words for words in parts if words]
    if not 0 < sum(map(len, phrases)) <= MOST_SEARCH_WORDS:
        raise UserError(f"A search needs from 1 to {MOST_SEARCH_WORDS} words or numbers.")
    return [(max(words, key=len), re.compile(r"(?<![^\W_])" + r"[\W_]*".join(words))) for words in phrases]


def _properties(typed: str, guidelines: Guidelines) -> list[Property]:
    table, key = load_properties(guidelines), name_key(unmarked(typed))
    named = [row for row in table if name_key(row.name) == key]
    rows = named or [row for row in table if key in {name_key(unmarked(text)) for text in _spellings(row)}]
    if not rows:
        close = get_close_matches(typed.lower(), [row.name for row in table], n=3)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise UserError(f"The table of properties has no {typed!r}.{hint} For any other words, aim at a search.")
    return rows


def _spellings(row: Property) -> tuple[str, ...]:
    """The name last, so that it stands where two are spelled alike."""
    return (*row.symbols, *row.synonyms, row.name)


def _stems(name: str) -> tuple[str, ...]:
    """Its words, without the letters that a plural may change."""
    return tuple(word[: max(len(word) - 2, SHORTEST_STEM)] for word in _WORD.findall(unmarked(name).lower()))
