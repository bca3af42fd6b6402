"""Abbreviations that a text defines for itself, as in "poly(vinyl alcohol) (PVA)".

The method is Schwartz and Hearst's (Pacific Symposium on Biocomputing, 2003), extended for chemical names: either
form may hold nested brackets, a long form is never cut inside a name, and initials are tried before inner letters.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.brackets import bracket_pairs

LONGEST_SHORT_FORM = 30
LONGEST_LONG_FORM = 300

_REMARK = re.compile(r"[,;:]\s|;")
_INTRODUCTION = re.compile(
    r"\s*(?:(?:here(?:in)?after|henceforth|abbreviated|denoted|named|termed|called|coded|referred to|as)\s+)*[\"']?"
)
_SHORT_FORM = re.compile(r"[^\W_][^\s=<>%±~≈]*(?: [^\s=<>%±~≈]+)?")
_NOT_A_SHORT_FORM = re.compile(
    r"[IVX]{1,3}|[a-z]|i{2,3}|iv|vi{1,3}|[\d.,-]+(?: \S+|[a-z]{1,3})?|(?:e\.g|i\.e|ca|vs|cf|see|and|or|in|at|of)\b.*"
)
_CLAUSE_END = re.compile(r".*(?:[.;:?!,]\s(?<!\d,\s(?=\d))|\n)", re.DOTALL)
_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORD = re.compile(
    r"(?:a|an|the|and|or|of|in|on|at|to|by|for|from|with|as|is|are|was|were|be|been|that|which|this|these|than|"
    r"has|have|had|we|it|its|their|using|via|into|between|both|such)\b(?!-)"
)
_VERB = re.compile(r" (?:is|are|was|were|been|that|which|has|have|had|we|than) ")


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


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Every "long form (SHORT)" and "SHORT (long form)", in the order of the text."""
    pairs = bracket_pairs(text)
    found = (_definition(text, opening, closing, pairs) for opening, closing in sorted(pairs.items()))
    return [abbreviation for abbreviation in found if abbreviation]


def is_short_form(name: str) -> bool:
    """Whether a name looks like an abbreviation or a sample code rather than words."""
    if len(name) > LONGEST_SHORT_FORM or not _SHORT_FORM.fullmatch(name) or _NOT_A_SHORT_FORM.fullmatch(name):
        return False
    capitals, small = sum(map(str.isupper, name)), sum(map(str.islower, name))
    return capitals + small > 0 and (small <= 3 or (capitals > 1 and small <= capitals + 4))


def _definition(text: str, opening: int, closing: int, pairs: dict[int, int]) -> Abbreviation | None:
    if opening == 0 or text[opening] == "{":
        return None
    inside = text[opening + 1 : min(closing, opening + LONGEST_LONG_FORM)]
    if remark := _REMARK.search(inside):
        inside = inside[: remark.start()]
    introduction = _INTRODUCTION.match(inside)
    skipped = introduction.end() if introduction else 0
    inside, inside_start = inside[skipped:].rstrip(' "'), opening + 1 + skipped
    spaced = text[opening - 1].isspace()
    # With no space before it a bracket is mostly part of a name or formula, as in poly(MMA) and Cu(OH)2.
    if not spaced and (
        sum(map(str.isupper, inside)) < 2
        or text[closing + 1 : closing + 2].isalnum()
        or text[max(opening - 4, 0) : opening].lower() == "poly"
    ):
        return None
    before = text[max(opening - LONGEST_LONG_FORM, 0) : opening]
    end = opening - (len(before) - len(before.rstrip()))
    if is_short_form(inside) and (start := _long_form_start(text, end, inside, pairs)) is not None:
        return Abbreviation(inside, text[start:end], inside_start, start)
    short = before.rstrip().rpartition(" ")[2]
    if spaced and len(inside) > len(short) + 3 and sum(map(str.isupper, short)) > 1 and is_short_form(short):
        letters = _letters(short)
        if _spell(letters, inside.lower()) == 0 or _initials(letters, inside.lower()) == 0:
            return Abbreviation(short, inside, end - len(short), inside_start)
    return None


def _long_form_start(text: str, end: int, short: str, pairs: dict[int, int]) -> int | None:
    offset = max(end - LONGEST_LONG_FORM, 0)
    if clause := _CLAUSE_END.match(text, offset, end):
        offset = clause.end()
    window = text[offset:end].replace("İ", "I").lower()  # the one letter that grows when lowered
    letters = _letters(short)
    for position in _candidate_starts(short, letters, window):
        start = _whole_name_start(text, offset, offset + position, end, pairs)
        if start is not None and _is_long_form(text[start:end], short, len(letters)):
            return start
    return None


def _letters(short: str) -> str:
    return "".join(_WORD.findall(short.lower()))


def _candidate_starts(short: str, letters: str, window: str) -> Iterator[int]:
    """Where the long form may begin, the most trustworthy reading first."""
    plural = len(letters) > 2 and short.endswith("s")
    singular = letters[:-1] if plural else letters
    if (start := _initials(singular, window)) is not None:
        yield start
    if len(letters) > 1:
        # A number may be a serial number or a count of atoms, which the long form does not spell out.
        unnumbered = "".join(filter(str.isalpha, singular))
        for spelling in dict.fromkeys((letters, singular, unnumbered if len(unnumbered) > 2 else singular)):
            if (start := _spell(spelling, window)) is not None:
                yield start


def _initials(letters: str, window: str) -> int | None:
    """The start of the last words, if the letters are their initials. Function words may be passed over."""
    left = len(letters)
    tail = max(len(window) - 20 * left, 0)
    for word in reversed(list(_WORD.finditer(window, tail))):
        if word[0][0] == letters[left - 1] and not window[word.start() - 1 : word.start()].isalnum():
            left -= 1
            if not left:
                return word.start()
        elif left == len(letters) or not _FUNCTION_WORD.match(word[0]):
            break
    return None


def _spell(letters: str, window: str) -> int | None:
    """The latest start of a word from which the letters occur in order."""
    position = len(window)
    for letter in letters[:0:-1]:
        if (position := window.rfind(letter, 0, position)) < 0:
            return None
    while (position := window.rfind(letters[0], 0, position)) >= 0:
        if not window[position - 1 : position].isalpha() and not _FUNCTION_WORD.match(window, position):
            return position
    return None


def _whole_name_start(text: str, limit: int, start: int, end: int, pairs: dict[int, int]) -> int | None:
    """Moves a start leftwards out of brackets and over locants, so that "poly(4-vinylpyridine)" stays whole."""
    for position in range(start - 1, limit - 1, -1):
        if start <= pairs.get(position, -1) < end:
            start = position
            while start > limit and text[start - 1].isalnum():
                start -= 1
    word_start = start
    while word_start > limit and text[word_start - 1] not in ' /"' and pairs.get(word_start - 1, -1) < end:
        word_start -= 1
    prefix = text[word_start:start]
    if prefix and (not prefix[:-1].isalpha() or len(prefix) <= 2 or not text[start].isalpha()):
        start = word_start
    name = text[start:end]
    return start if name.count("(") == name.count(")") and name.count("[") == name.count("]") else None


def _is_long_form(long: str, short: str, letters: int) -> bool:
    words = long.split()
    return (
        len(long) > len(short) + 1
        and len(words) <= min(letters + 5, letters * 2)
        and short not in words
        and not _VERB.search(long)
        and not _FUNCTION_WORD.fullmatch(words[-1])
    )
