"""A sentence as the linking rules see it: lower-case words, with one capital letter in place of each thing named.

N is a property's name, M a sample, V a value, A an amount and Q any other quantity, so that
"The Tg of PS is 100 °C." reads "the N of M is V .".
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from operator import attrgetter

from annotation.quantities import Measure
from extraction.materials import Material
from extraction.properties import Meaning

_TOKEN = re.compile(r"[^\W_]+|[^\s${}\\]")
_COMPARES = (
    "than|compared|comparison|comparable|comparing|versus|vs|against|unlike|cf|instead|outperforms|outperformed"
    "|outperforming|surpasses|surpassed|surpassing|contrast to|contrast with|relative to|similar to|superior to"
    "|inferior to|respect to|opposed to|close to|that of|those of|that for|those for"
)
_OPENS_COMPARISON = re.compile(rf"(?:{_COMPARES}|as \w+ as (?:the |that |M))\b")
_FIRST_WORDS = frozenset({"as", *(phrase.split()[0] for phrase in _COMPARES.split("|"))})
_CLOSES_COMPARISON = frozenset(
    {",", ";", "while", "whereas", "but", "due", "because", "owing", "has", "had", "have"}
    | {"exhibit", "exhibits", "exhibited", "show", "shows", "showed"}
)
_BOUND = re.compile(
    r"(?:than|close to|similar to|surpass\w*) (?:about |~ )?V(?!(?: \w+){0,4} (?:for|of|in) (?:\w+ ){0,3}M)"
)
_LIST_GOES_ON = re.compile(r", (?:and )?(?:V|M (?:[,(]|and))")
_ABOUT_REFERENCE = re.compile(r"M , (?:whose|which (?:has|had|have|show|exhibit))")
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_MARKS = _FIRST_WORDS | _CLOSES_COMPARISON | {"(", "[", ")", "]", "with"}


@dataclass(slots=True, eq=False)
class Item:
    start: int
    end: int
    score: float = 1.0
    position: int = field(default=-1, init=False)
    """Among the sentence's words."""
    letter = "?"


@dataclass(slots=True, eq=False, kw_only=True)
class Name(Item):
    letter = "N"
    text: str
    full_text: str
    """For a symbol that the abstract explains, the explanation; else the text."""
    meaning: Meaning
    marked: bool = True
    """A span marks it; else it was found from the table."""
    head: tuple[int, int] | None = None
    """Where the property is named, if this only says which gas or salt it was measured for."""
    outer_end: int = 0
    """Past the symbol in brackets that follows it."""


@dataclass(slots=True, eq=False)
class Part:
    start: int
    end: int
    material: Material


@dataclass(slots=True, eq=False, kw_only=True)
class Sample(Item):
    """One material, or several written as one: "PLA/PCL"."""

    letter = "M"
    parts: list[Part]
    main: Part


@dataclass(slots=True, eq=False, kw_only=True)
class Number(Item):
    letter: str
    measures: tuple[Measure, ...]
    unit: str
    qualifier: str | None = None
    fault: str | None = None
    list_start: int = -1
    becomes: "Number | None" = None
    """For the first of a before-and-after pair, the second."""
    sample: Sample | None = None
    """The one in the same place of "1.5 (1.0) eV in A (B)"."""

    def written(self, text: str) -> str:
        """As in the text, with the unit that it shares with the rest of its list."""
        borrows = self.measures and self.measures[-1].borrows_unit
        return text[self.start : self.end] + (f" {self.unit}" if borrows else "")


class Sentence:
    def __init__(self, text: str, start: int, end: int, items: list[Item]) -> None:
        self.start, self.end = start, end
        self.words: list[str] = []
        self.items: list[Item] = []
        cursor = start
        for item in sorted(items, key=attrgetter("start")):
            if item.start < cursor:
                continue
            self.words += _words(text[cursor : item.start])
            item.position = len(self.words)
            self.words.append(item.letter)
            self.items.append(item)
            cursor = max(item.end, item.outer_end) if isinstance(item, Name) else item.end
        self.words += _words(text[cursor:end])
        self.names = [item for item in self.items if isinstance(item, Name)]
        self.samples = [item for item in self.items if isinstance(item, Sample)]
        self.numbers = [item for item in self.items if isinstance(item, Number)]
        self.brackets: list[int] = []
        """For each word, the position of the bracket that it stands in, or -1."""
        self.compared: list[bool] = []
        """For each word, whether a "than" or "compared with" governs it."""
        self._scan()

    def _scan(self) -> None:
        outer: list[tuple[int, int]] = []
        bracket = comparison = -1
        words = self.words
        for position in compress(range(len(words)), map(_MARKS.__contains__, words)):
            self._extend(position, bracket, comparison)
            word = words[position]
            if word in "([":
                outer.append((bracket, comparison))
                bracket = position
                if self.words[position + 1 : position + 3] in (["V", "vs"], ["V", "versus"]):
                    comparison = -1  # In "than PS (5 vs. 3 MPa)" the first value is the subject's.
            elif word in ")]":
                bracket, comparison = outer.pop() if outer else (-1, comparison)
            elif word in _FIRST_WORDS:
                comparison = position if comparison < 0 and self._compares(position) else comparison
            elif comparison > bracket and self._ends_comparison(comparison, position):
                comparison = -1
        self._extend(len(words), bracket, comparison)

    def _extend(self, end: int, bracket: int, comparison: int) -> None:
        count = end - len(self.brackets)
        self.brackets += [bracket] * count
        self.compared += [comparison >= 0] * count

    def _compares(self, position: int) -> bool:
        """Not so for a bound: "higher than 300 °C" compares only if it goes on "for PS"."""
        if self.words[position] == "as" and "same" in self.words[max(position - 5, 0) : position]:
            return True
        words = self.stretch(position, position + 12)
        return bool(_OPENS_COMPARISON.match(words)) and not _BOUND.match(words)

    def _ends_comparison(self, comparison: int, position: int) -> bool:
        if self.words[position] == "with":
            return self.words[comparison].startswith(("outperform", "surpass"))
        return not (
            _LIST_GOES_ON.match(self.stretch(position, position + 4))
            or _ABOUT_REFERENCE.search(self.stretch(position - 3, position + 3))
        )

    def stretch(self, first: int, last: int) -> str:
        return " ".join(self.words[max(first, 0) : last])

    def before(self, item: Item, count: int) -> str:
        end = item.position
        return " ".join(self.words[end - count if end > count else 0 : end])

    def after(self, item: Item, count: int) -> str:
        return " ".join(self.words[item.position + 1 : item.position + 1 + count])

    def between(self, left: Item, right: Item) -> str:
        return " ".join(self.words[left.position + 1 : right.position])

    def outside_brackets(self, left: Item, right: Item) -> str:
        """The words between two items, without the asides that open and close there."""
        words = self.between(left, right)
        return _ASIDE.sub("", words).strip() if ")" in words or "]" in words else words

    def is_aside(self, item: Item, viewer: Item) -> bool:
        """Whether the item stands in brackets that the viewer is not in."""
        bracket, around = self.brackets[item.position], self.brackets[viewer.position]
        while around > bracket:
            around = self.brackets[around - 1] if around else -1
        return bracket != around


@lru_cache(maxsize=4096)
def _words(gap: str) -> list[str]:
    return _TOKEN.findall(gap.lower())
