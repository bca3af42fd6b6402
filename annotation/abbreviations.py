"""Abbreviations that a text defines for itself, as in "poly(vinyl alcohol) (PVA)".

The method is Schwartz and Hearst's (Pacific Symposium on Biocomputing, 2003), extended for chemical names: either
form may hold nested brackets, a long form is never cut inside a name, and initials are tried before inner letters.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from annotation.brackets import after_bracket, unclosed

LONGEST_SHORT_FORM = 30
LONGEST_LONG_FORM = 300

# A bracket that opens with a measurement, as most in abstracts do, defines nothing. With no space before it a bracket
# is mostly part of a name or formula, as in poly(MMA) and Cu(OH)2.
_OPENING = re.compile(r"[(\[](?![-~<>≈≥≤(]|[\d.]+[ %)±/:])(?:(?<=\s.)|(?=[^\Wa-z\d])(?<![Pp]oly.))")
_CONTENT = re.compile(
    r"\s*(?:(?:here(?:in)?after|henceforth|abbreviated|denoted|named|termed|called|coded|referred to|as)\s+)*\"?"
    r"(?P<form>(?:[^,;:\"]+|[,:](?!\s))*)"
)
_SHORT_FORM = re.compile(
    r"(?!(?:[IVX]{1,3}|[a-z]|i{2,3}|iv|vi{1,3}|[\d.,-]+(?: \S+|[a-z]{1,3})?)\Z|"
    r"(?:e\.g|i\.e|ca|vs|cf|see|and|or|in|at|of)\b)"
    r"[^\W_][^\s=<>%±~≈]*(?: [^\s=<>%±~≈]+)?"
)
# Stops, and commas other than those between locants, as in "N, N-dimethyl".
_CLAUSE_END = re.compile(r".*(?:[.;:?!]\s|,\s(?!(?:\d{1,2}|N)'*[-,]))", re.DOTALL)
_LOCANTS_BEFORE = re.compile(r"(?<![^\s(])(?:(?:\d{1,2}|N)'*, )+\Z")
_PREFIX = re.compile(r"(?:.?.?|non|anti|semi|multi|ultra|alpha|beta|gamma|cis|trans|tert|.*[^a-z].*)-|.*\d", re.I)
_SYSTEMATIC_NAME = re.compile(
    r"(?<![^\s(/])(?:(?:\d{1,2}|N)'*, ?)*(?:\d{1,2}|N)'*-\S{12,}(?: [a-z]{0,20}(?:ide|acid|ether|ate|ine|[ao]ne))?\Z"
)
_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORD = re.compile(
    r"(?:a|an|the|and|or|of|in|on|at|to|by|for|from|with|as|is|are|was|were|be|been|that|which|this|these|than|"
    r"has|have|had|we|it|its|their|using|via|into|between|both|such)\b(?!-)"
)
_VERB = re.compile(r" (?:is|are|was|were|been|that|which|when|has|have|had|we|than|using|through) ")


@dataclass(frozen=True, slots=True)
class Abbreviation:
    short: str
    long: str
    short_start: int
    long_start: int

    @property
    def short_end(self) -> int:
        return self.short_start + len(self.short)

    @property
    def long_end(self) -> int:
        return self.long_start + len(self.long)


def find_abbreviations(text: str, is_wanted: Callable[[str], bool] = bool) -> list[Abbreviation]:
    """Every "long form (SHORT)" and "SHORT (long form)" whose short form is wanted, in the order of the text."""
    found = (_definition(text, bracket.start(), is_wanted) for bracket in _OPENING.finditer(text, 1))
    return list(filter(None, found))


def is_short_form(name: str) -> bool:
    """Whether a name looks like an abbreviation or a sample code rather than words."""
    if len(name) > LONGEST_SHORT_FORM or not _SHORT_FORM.fullmatch(name):
        return False
    if name.isupper():
        return True
    capitals, small = sum(map(str.isupper, name)), sum(map(str.islower, name))
    return small > 0 and (small <= 3 or (capitals > 1 and small <= capitals + 4))


def _definition(text: str, opening: int, is_wanted: Callable[[str], bool]) -> Abbreviation | None:
    spaced = text[opening - 1].isspace()
    after = after_bracket(text, opening)
    content = _CONTENT.match(text, opening + 1, after - 1) if after else None
    if not content:
        return None
    inside = content["form"].rstrip()
    if not spaced and (sum(map(str.isupper, inside)) < 2 or text[after : after + 1].isalnum()):
        return None
    offset = max(opening - LONGEST_LONG_FORM, 0)
    before = text[offset:opening].rstrip()
    if is_wanted(inside) and is_short_form(inside) and (start := _long_form_start(before, inside)) is not None:
        return Abbreviation(inside, before[start:], content.start("form"), offset + start)
    short = before.rpartition(" ")[2]
    may_be_short = spaced and 1 < len(short) < len(inside) - 3 and not short[1:].islower()
    if may_be_short and is_wanted(short) and is_short_form(short):
        letters = _letters(short)
        if 0 in (_spell(letters, inside.lower()), _initials(letters, inside.lower())):
            return Abbreviation(short, inside, offset + len(before) - len(short), content.start("form"))
    return None


def _long_form_start(before: str, short: str) -> int | None:
    clause_end = _CLAUSE_END.match(before)
    skipped = clause_end.end() if clause_end else 0
    clause, letters = before[skipped:], _letters(short)
    for position in _candidate_starts(short, letters, clause):
        start = _whole_name_start(clause, position)
        if start is not None and _is_long_form(clause[start:], short, len(letters)):
            return skipped + start
    return None


def _letters(short: str) -> str:
    return short.lower() if short.isalnum() else "".join(_WORD.findall(short.lower()))


def _candidate_starts(short: str, letters: str, clause: str) -> Iterator[int]:
    """Where the long form may begin, the most trustworthy reading first."""
    lowered = clause.replace("İ", "I").lower()  # the one letter that grows when lowered
    singular = letters[:-1] if len(letters) > 2 and short.endswith("s") else letters
    spelled = _spell(letters, lowered) if len(letters) > 1 else None
    if spelled is not None and lowered.startswith("poly", spelled):
        yield spelled  # PP is not "porous polypropylene"
    if (start := _initials(singular, lowered)) is not None:
        yield start
    if len(letters) < 2:
        return
    if spelled is not None:
        yield spelled
    # A number may be a serial number or a count of atoms, which the long form does not spell out.
    unnumbered = singular if singular.isalpha() else "".join(filter(str.isalpha, singular))
    for spelling in (singular, unnumbered):
        if spelling != letters and len(spelling) > 1 and (start := _spell(spelling, lowered)) is not None:
            yield start
    # Abbreviations of systematic names take their letters in any order.
    name = _SYSTEMATIC_NAME.search(clause) if len(unnumbered) > 2 else None
    if name and Counter(unnumbered) <= Counter(name[0].lower()):
        yield name.start()


def _initials(letters: str, clause: str) -> int | None:
    """The start of the last words, if the letters are their initials in any order. Function words may be skipped."""
    left, clause = list(letters), clause[:-1] if clause.endswith(")s") else clause
    for word in islice(_WORD.finditer(clause[::-1]), 2 * len(left)):
        initial, start = word[0][-1], len(clause) - word.end()
        minor = _FUNCTION_WORD.match(clause, start)
        if initial in left and (not minor or (initial == left[-1] and len(left) > 1)):
            del left[len(left) - 1 - left[::-1].index(initial)]
            if not left:
                return start
        elif not minor or len(left) == len(letters):
            break
    return None


def _spell(letters: str, clause: str) -> int | None:
    """The latest start of a word from which the letters occur in order."""
    position = len(clause)
    for letter in letters[:0:-1]:
        if (position := clause.rfind(letter, 0, position)) < 0:
            return None
    while (position := clause.rfind(letters[0], 0, position)) >= 0:
        if not clause[position - 1 : position].isalpha() and not _FUNCTION_WORD.match(clause, position):
            return position
    return None


def _whole_name_start(clause: str, start: int) -> int | None:
    """Moves a start leftwards out of brackets and over locants, so that "poly(4-vinylpyridine)" stays whole."""
    while (surplus := unclosed(clause[start:])) < 0:
        start = max(clause.rfind(bracket, 0, start) for bracket in "([{")
        if start < 0:
            return None
        if clause.endswith(("poly ", "Poly "), 0, start):
            start -= 1
        elif clause[start - 1 : start] == " " and clause[after_bracket(clause, start) :].startswith(" "):
            return None  # It began inside an earlier remark.
        while clause[start - 1 : start].isalnum():
            start -= 1
    if surplus or not start:
        return None if surplus else 0
    word_start = max(clause.rfind(mark, 0, start) for mark in ' /"\n') + 1
    prefix = clause[word_start:start]
    if prefix and not unclosed(prefix) and (_PREFIX.fullmatch(prefix) or not clause[start].isalpha()):
        start = word_start
    locants = _LOCANTS_BEFORE.search(clause, max(start - 30, 0), start) if clause.endswith(", ", 0, start) else None
    return locants.start() if locants else start


def _is_long_form(long: str, short: str, letters: int) -> bool:
    words = long.replace(", ", ",").split()
    return (
        len(long) > len(short) + 1
        and len(words) <= min(letters + 5, letters * 2)
        and short not in words
        and "(" not in long.rpartition(")")[2]
        and not _VERB.search(long)
        and not _FUNCTION_WORD.fullmatch(words[-1])
    )
