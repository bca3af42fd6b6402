"""Looking names up in the property table, and finding them where no span marks them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from extraction.units import Unit, named_unit
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from guidelines.properties import PROPERTIES_FILE, Property, load_properties

LONGEST_NAME = 7
"""In words."""

_LATEX = re.compile(r"\\(?:mathrm|text|rm|mathit|it)\b")
_NOT_ALPHANUMERIC = re.compile(r"['’]s\b|[\W_]+")
_NOT_SYMBOL = re.compile(r"['’]s$|[^\w'\[\]+%]+|_")
_PLURAL = re.compile(r"(?:ies|ices|(?<=x)es|(?<=ss)es|(?<=modul)i|(?<=m[ai][xn]im)a|(?<![su])s)$")
_SINGULAR = {"ies": "y", "ices": "ex", "i": "us", "a": "um"}
_WORD = re.compile(r"[^\W_]+(?:['’]s\b|%| ?_ ?\{[^{}]{1,12}\}s?)?")
_BRACKET = re.compile(r"\([^()]*\)")
_SUBSCRIPT_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉µ′’∆", "0123456789μ''Δ")
# Words that say how large a value is, or how it was got, and leave the property what it is.
_MODIFIER = re.compile(
    r"^(?:the|an?|its|their|high(?:er|est)?|low(?:er|est)?|ultra-?(?:high|low)|max(?:imum|imal)?|min(?:imum)?|peak"
    r"|average|mean|best|overall|optim(?:um|al)|excellent|good|large(?:r|st)?|small(?:er)?|narrow(?:er)?|wide|broad"
    r"|deep(?:er)?|initial|measured|calculated|estimated|experimental|theoretical|certified|membrane|polymer|film"
    r"|room[ -]+temperature|ambient|in[ -]+plane|through[ -]+plane|bulk|ideal|gas|scl?c|o?fet|field[ -]+effect)[ -]+"
    r"|[ -]+(?:values?|range|of)$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    property: Property
    unit: Unit


@dataclass(frozen=True, slots=True)
class Meaning:
    """What the table makes of a name."""

    entries: tuple[Entry, ...] = ()
    """The properties that it may stand for."""
    related: tuple[Entry, ...] = ()
    """Those that its last words stand for: a "curing temperature" is no entry, but its unit is a temperature."""
    is_symbol: bool = False


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """The same for names that differ in case, spacing, punctuation or number."""
    letters = _NOT_ALPHANUMERIC.sub("", name.translate(_SUBSCRIPT_DIGITS).casefold())
    return _PLURAL.sub(lambda ending: _SINGULAR.get(ending[0], ""), letters) if len(letters) > 2 else letters


def _symbol_key(symbol: str) -> str:
    return _NOT_SYMBOL.sub("", _LATEX.sub("", symbol).translate(_SUBSCRIPT_DIGITS))


class PropertyIndex:
    def __init__(self, guidelines: Guidelines) -> None:
        self._names: dict[str, tuple[Entry, ...]] = {}
        self._symbols: dict[str, tuple[Entry, ...]] = {}
        self._heads: dict[str, tuple[Entry, ...]] = {}
        for row in load_properties(guidelines):
            unit = named_unit(row.unit)
            if unit is None:
                raise UserError(
                    f"{guidelines.folder / PROPERTIES_FILE}: the unit {row.unit!r} of {row.name} is not known. "
                    "Spell it as Pint does, such as degC, MPa or mA/cm**2, or leave it empty for a pure number."
                )
            entry = Entry(row, unit)
            names = (row.name, *row.synonyms)
            _add(self._names, {name_key(name) for name in names}, entry)
            _add(self._heads, {name_key(_WORD.findall(name)[-1]) for name in names if _WORD.search(name)}, entry)
            keys = {_symbol_key(symbol) for symbol in row.symbols}
            _add(self._symbols, keys | {key.casefold() + " " for key in keys if len(key) > 2}, entry)
        self.meaning = lru_cache(maxsize=8192)(self._meaning)
        self._may_end_name = lru_cache(maxsize=65536)(self._ends_name)

    def _meaning(self, name: str) -> Meaning:
        symbol = _symbol_key(name)
        for key in (symbol, symbol.removesuffix("s"), symbol.casefold() + " "):
            if key in self._symbols:
                return Meaning(self._symbols[key], is_symbol=True)
        if entries := self._names.get(name_key(name)):
            return Meaning(entries)
        plainer = _MODIFIER.sub("", _BRACKET.sub("", name).strip(), count=1) if len(name) < 100 else name
        if plainer and plainer != name:
            return self.meaning(plainer)
        words = _WORD.findall(name)
        is_symbol = len(symbol) < 4 or not any(
            len(word) > 3 and word[1:].isalpha() and word[1:].islower() for word in words
        )
        return Meaning(related=self._heads.get(name_key(words[-1]), ()) if words else (), is_symbol=is_symbol)

    def find(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The longest names of the table in a stretch of text, and its symbols of two characters or more, last first."""
        ends = [word for word in _WORD.finditer(text, start, end)]
        last = len(ends) - 1
        while last >= 0:
            word = ends[last]
            if self._may_end_name(word[0]):
                for first in range(max(last - LONGEST_NAME + 1, 0), last + 1):
                    written = text[ends[first].start() : word.end()]
                    is_name = name_key(written) in self._names and not _BREAK.search(written)
                    if is_name or (first == last and self._is_symbol(written)):
                        yield ends[first].start(), word.end()
                        last = first
                        break
            last -= 1

    def _ends_name(self, word: str) -> bool:
        return name_key(word) in self._heads or self._is_symbol(word)

    def _is_symbol(self, word: str) -> bool:
        symbol = _symbol_key(word)
        return (len(symbol) > 2 or (len(symbol) == 2 and ("_" in word or word[0] == "T"))) and (
            symbol in self._symbols or symbol.removesuffix("s") in self._symbols
        )


_BREAK = re.compile(r"[,;:.()]")


def _add(index: dict[str, tuple[Entry, ...]], keys: set[str], entry: Entry) -> None:
    for key in keys:
        index[key] = (*index.get(key, ()), entry)
