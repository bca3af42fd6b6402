"""Finding dictionary terms in text, whatever hyphens, brackets and subscript marks stand between their parts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import ahocorasick

from guidelines.dictionaries import Term
from guidelines.spelling import is_abbreviation

# The marks that count as parts are those that keep names apart, so "graphene, oxide" is not "graphene oxide".
_PART = re.compile(r"([^\W\d_]+|\d+|[/:']|[,;.](?=\s)|(?<=\s)\()")
_PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉′’‘ʹɛϵµİ", "0123456789''''εεμI")
_SUBSCRIPT = re.compile(r"[_^]\{([^{}]*)\}")
_IRREGULAR_PLURALS = {"modulus": "moduli", "index": "indices", "maximum": "maxima", "mass": "masses", "flux": "fluxes"}
_HEAD_NOUN = re.compile(r"[a-z]{3,}(?= (?:of|at) |$)")


@dataclass(frozen=True, slots=True)
class Hit:
    start: int
    end: int
    term: Term
    abbreviated: bool = False


class TermMatcher:
    def __init__(self, terms: Iterable[Term]) -> None:
        # For each spelling in lower case, its terms: under their exact letters if case matters, else under None.
        entries: dict[tuple[str, ...], dict[str | None, Term]] = {}
        for term in terms:
            for spelling in _spellings(term.text):
                parts = _PART.findall(spelling.translate(_PLAIN))
                exact = "".join(parts) if is_abbreviation(_SUBSCRIPT.sub("", term.text)) or len(term.text) < 3 else None
                by_case = entries.setdefault(tuple(part.lower() for part in parts), {})
                earlier = by_case.get(exact)
                if earlier and earlier.label == term.label:
                    properties = tuple(dict.fromkeys(earlier.properties + term.properties))
                    by_case[exact] = replace(term, properties=properties, used=earlier.used and term.used)
                elif earlier is None or earlier.used:
                    by_case[exact] = term
        self._automaton = ahocorasick.Automaton()
        for key, by_case in entries.items():
            self._automaton.add_word(f" {' '.join(key)} ", (len(key), by_case))
        self._automaton.make_automaton()

    def find(self, text: str) -> Iterator[Hit]:
        """Every term that stands between word boundaries, overlapping ones included."""
        if not len(self._automaton):
            return
        pieces = _PART.split(text if text.isascii() else text.translate(_PLAIN))
        parts, offsets = pieces[1::2], list(accumulate(map(len, pieces)))
        joined = f" {' '.join(parts)} ".lower()
        counted = last = 0
        for position, (length, by_case) in self._automaton.iter(joined):
            last += joined.count(" ", counted, position)
            counted = position
            exact = by_case.get("".join(parts[last - length : last]))
            term = exact or by_case.get(None)
            start, end = offsets[2 * (last - length)], offsets[2 * last - 1]
            if term and not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
                yield Hit(*_with_brackets(text, start, end), term, exact is not None)


def longest(hits: Iterable[Hit]) -> list[Hit]:
    """Of hits that overlap, the leftmost and then the longest; of equal ones, the first given."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
    return kept


def _spellings(term: str) -> list[str]:
    """The term and its plural, with subscripts both set apart and run in."""
    plural = _HEAD_NOUN.sub(lambda noun: _plural(noun[0]), term, count=1)
    if plural == term and (term.endswith((")", "}")) or (len(term) > 1 and term[-1].isupper())):
        plural += "s"
    return list(dict.fromkeys(form for one in (term, plural) for form in (one, _SUBSCRIPT.sub(r"\1", one))))


def _plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2] not in "aeou":
        return noun[:-1] + "ies"
    return _IRREGULAR_PLURALS.get(noun, noun + ("es" if noun.endswith(("s", "ch")) else "s"))


def _with_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """A match runs from letter to letter, which leaves out the bracket that ends "poly(vinyl alcohol)"."""
    found = text[start:end]
    if not found.isalnum():
        unclosed = sum(map(found.count, "([{")) - sum(map(found.count, ")]}"))
        while unclosed > 0 and text[end : end + 1] in (")", "]", "}"):
            end, unclosed = end + 1, unclosed - 1
        if unclosed < 0 and text[start - 1 : start] in ("(", "["):
            start -= 1
    return start, end
