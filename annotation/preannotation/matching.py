"""Finding dictionary terms in text, whatever hyphens, brackets and subscript marks stand between their parts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeVar

import ahocorasick

from annotation.brackets import unclosed
from annotation.documents import Span
from guidelines.dictionaries import Term
from guidelines.spelling import is_abbreviation

# The marks that count as parts are those that keep names apart, so "graphene, oxide" is not "graphene oxide".
_PART = re.compile(r"([a-zA-Z]+|[0-9]+|[^\W\x00-\x7f]+|[/:'+]|[,;.](?=\s(?!N'*-|\d'+-))|\((?<=\s\())")
_CLOSING = re.compile(r"[)\]]|[^\s{}]{0,8}(?: \w{1,8})?\}")
_PLAIN = dict(zip("₀₁₂₃₄₅₆₇₈₉′’‘ʹɛϵµİ", "0123456789''''εεμI", strict=True))
_LOOK_ALIKE = re.compile(f"[{''.join(_PLAIN)}]")
_SUBSCRIPT = re.compile(r"[_^]\{([^{}]*)\}")
_POLY = re.compile(r"\Apoly\(?(?=[a-z]{4})")
_IRREGULAR_PLURALS = {"modulus": "moduli", "index": "indices", "maximum": "maxima", "mass": "masses", "flux": "fluxes"}
_HEAD_NOUN = re.compile(r"[a-z]{3,}(?= (?:of|at) |\Z)")


@dataclass(slots=True, eq=False)
class Hit:
    start: int
    end: int
    term: Term
    abbreviated: bool = False


Found = TypeVar("Found", Hit, Span)


class TermMatcher:
    def __init__(self, terms: Iterable[Term]) -> None:
        # For each spelling in lower case, its terms: under their exact letters if case matters, else under None.
        entries: dict[tuple[str, ...], dict[str | None, Term]] = {}
        for term in terms:
            for spelling in _spellings(term.text):
                parts = _PART.findall(_plain(spelling))
                letters = "".join(parts)
                exact = letters if len(letters) < 3 or is_abbreviation(_SUBSCRIPT.sub("", term.text)) else None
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
        pieces = _PART.split(_plain(text))
        parts, offsets = pieces[1::2], list(accumulate(map(len, pieces)))
        joined = f" {' '.join(parts)} ".lower()
        counted = last = 0
        for position, (length, by_case) in self._automaton.iter(joined):
            last += joined.count(" ", counted, position)
            counted = position
            exact = by_case.get("".join(parts[last - length : last]))
            term = exact or by_case.get(None)
            start, end = offsets[2 * (last - length)], offsets[2 * last - 1]
            if term and stands_apart(text, start, end):
                yield Hit(*_with_brackets(text, start, end), term, exact is not None)


def stands_apart(text: str, start: int, end: int) -> bool:
    """Neither part of a longer word nor a subscript, as PS is in M_{PS}."""
    before = text[start - 1 : start]
    return not before.isalnum() and before not in ("{", "_") and not text[end : end + 1].isalnum()


def longest(hits: Iterable[Found]) -> list[Found]:
    """Of hits that overlap, the leftmost and then the longest; of equal ones, the first given."""
    kept: list[Found] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
    return kept


def _plain(text: str) -> str:
    return _LOOK_ALIKE.sub(lambda character: _PLAIN[character[0]], text)


def _spellings(term: str) -> list[str]:
    """The term and its plural, with subscripts and "poly" both set apart and run in."""
    many = _HEAD_NOUN.sub(lambda noun: plural(noun[0]), term, count=1)
    if many == term and (term.endswith((")", "}")) or (len(term) > 1 and term[-1].isupper())):
        many += "s"
    forms = [form for one in (term, many) for form in (one, _SUBSCRIPT.sub(r"\1", one))]
    if _POLY.match(term):
        rests = [_POLY.sub("", form).removesuffix(")" if term[4] == "(" else "") for form in forms]
        forms += [form for rest in rests for form in (f"poly {rest}", f"poly{rest}", "poly" + rest.replace(" ", ""))]
    return list(dict.fromkeys(forms))


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeou":
        return noun[:-1] + "ies"
    return _IRREGULAR_PLURALS.get(noun, noun + ("es" if noun.endswith(("s", "ch")) else "s"))


def _with_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """A match runs from letter to letter, which leaves out the bracket that ends "poly(vinyl alcohol)"."""
    if not text[start:end].isalnum():
        surplus = unclosed(text[start:end])
        while surplus > 0 and (closing := _CLOSING.match(text, end)):
            end, surplus = closing.end(), surplus - 1
        if surplus < 0 and text.endswith(("(", "["), 0, start):
            start -= 1
    return start, end
