"""Looking names up in the property table, and finding them where no span marks them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, compress

from extraction.units import Unit, named_unit
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from guidelines.properties import PROPERTIES_FILE, Property, load_properties

_LATEX = re.compile(r"\\(?:mathrm|text|rm|mathit|it)\b")
_NOT_ALPHANUMERIC = re.compile(r"['’]s\b|[\W_]+")
_NOT_SYMBOL = re.compile(r"['’]s$|[^\w'\[\]+%]+|_")
_PLURAL = re.compile(r"(?:ies|ices|(?<=x)es|(?<=ss)es|(?<=modul)i|(?<=m[ai][xn]im)a|(?<![su])s)$")
_SINGULAR = {"ies": "y", "ices": "ex", "i": "us", "a": "um"}
_WORD = re.compile(r"([^\W_]+(?:['’]s\b|%| ?_ ?\{[^{}]{1,12}\}s?)?)")
_BRACKET = re.compile(r"\([^()]*\)")
_BREAK = re.compile(r"[,;:.()]")
_COMPLEMENT = re.compile(r" (?:of|per|to|at) .*")
_SURE_HEADS = frozenset(
    {"efficiency", "strength", "modulus", "temperature", "selectivity", "permeability", "coefficient"}
)
_NAMES_A_QUANTITY = re.compile(
    r"\w{3,}(?:ivity|bility|ance|ness)|rejection|retention|recovery|diameter|efficiency|strength"
)
_PLAIN_WORD = re.compile(r"[^\W\d_][a-z]{3}")
_STATES_VALUE = re.compile(
    r" (?:values? )?(?:\( ?|= ?|(?:of|was|is|were|are|reache[sd]|up to|as high as|(?:rang\w+ )?from|in the range of) )?"
    r"(?:about |only |up to |[~∼≈<>] ?)?[-−]?\d"
)
_QUALIFYING_WORD = re.compile(
    r"(?!(?:an?|the|its|their|and|or|with|of|in|for|per|to|has|had|higher|lower|better|\w+est|high|low|good|\w+e[ds]|\w+ly)$)[a-z]{3,}"
)
_SUBSCRIPT_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉µ′’∆", "0123456789μ''Δ")
# Words that say how large a value is, or how it was got, and leave the property what it is.
_MODIFIER = re.compile(
    r"^(?:the|an?|its|their|high(?:er|est)?|low(?:er|est)?|ultra-?(?:high|low)|max(?:imum|imal)?|min(?:imum)?|peak"
    r"|average|mean|best|overall|optim(?:um|al)|excellent|good|large(?:r|st)?|small(?:er)?|narrow(?:er)?|wide|broad"
    r"|deep(?:er)?|initial|measured|calculated|estimated|experimental|certified|membrane|polymer|film"
    r"|room[ -]+temperature|ambient|(?:in|through)[ -]+plane|bulk|ideal|gas|sclc|o?fet|field[ -]+effect)[ -]+"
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
    is_general: bool = False
    """One word, such as "permeability", which in some other compound unit names some other property."""
    is_doubtful: bool = False
    """So short a symbol that it may well stand for something that the table lacks."""


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """The same for names that differ in case, spacing, punctuation or number."""
    letters = _word_key(name.replace("s of ", " of "))
    if len(letters) < 3 or letters[-1] not in "sia":
        return letters
    if letters[-1] == "s" and letters[-2] not in "esu":
        return letters[:-1]
    return _PLURAL.sub(lambda ending: _SINGULAR.get(ending[0], ""), letters)


def _word_key(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word.lower()
    return _NOT_ALPHANUMERIC.sub("", (word if word.isascii() else word.translate(_SUBSCRIPT_DIGITS)).casefold())


def qualifying_word(text: str, start: int) -> str:
    """The word before a name if it may be a part of that name, else nothing."""
    word = text[max(start - 30, 0) : start].removesuffix(" ").rpartition(" ")[2]
    return word if _QUALIFYING_WORD.fullmatch(word) else ""


def _symbol_key(symbol: str) -> str:
    return _NOT_SYMBOL.sub("", _LATEX.sub("", symbol).translate(_SUBSCRIPT_DIGITS))


class PropertyIndex:
    def __init__(self, guidelines: Guidelines) -> None:
        self._names: dict[str, tuple[Entry, ...]] = {}
        self._symbols: dict[str, tuple[Entry, ...]] = {}
        self._heads: dict[str, tuple[Entry, ...]] = {}
        self._last_words: set[str] = set()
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
            self._last_words |= {name_key(word) for name in names for word in _WORD.findall(name)[-1:]}
            nouns = [_WORD.findall(_COMPLEMENT.sub("", name)) for name in names]
            _add(self._heads, {name_key(words[-1]) for words in nouns if words}, entry)
            keys = {_symbol_key(symbol) for symbol in row.symbols}
            _add(self._symbols, keys | {key.casefold() + " " for key in keys if len(key) > 2}, entry)
        self._endings = {key[cut:] for key in self._names for cut in range(len(key))}
        self.meaning = lru_cache(maxsize=8192)(self._meaning)
        self._is_symbol = lru_cache(maxsize=8192)(self._stands_out_as_symbol)
        self.is_name = lru_cache(maxsize=8192)(self._reads_like_name)
        self._may_end_name = lru_cache(maxsize=65536)(self._ends_name)

    def _meaning(self, name: str) -> Meaning:
        symbol = _symbol_key(name)
        for key in (symbol, symbol.removesuffix("s"), symbol.casefold() + " "):
            if key in self._symbols:
                is_doubtful = len(key) < 3 and key[0] not in "TM"
                return Meaning(self._symbols[key], is_symbol=True, is_doubtful=is_doubtful)
        if entries := self._names.get(name_key(name)):
            return Meaning(entries, is_general=len(name.split()) == 1 and name_key(name) in self._heads)
        plainer = _MODIFIER.sub("", _BRACKET.sub("", name).strip(), count=1) if len(name) < 100 else name
        if plainer and plainer != name:
            return self.meaning(plainer)
        words = _WORD.findall(name)
        heads = (name_key(found[-1]) for found in (words, _WORD.findall(_COMPLEMENT.sub("", name))) if found)
        related = next((self._heads[head] for head in heads if head in self._heads), ())
        is_symbol = len(symbol) < 4 or not _PLAIN_WORD.search(name.partition("_")[0])
        return Meaning(related=related, is_symbol=is_symbol)

    def find(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The names and longer symbols in a stretch of text, last first.

        A name that the table lacks counts too if it ends like one of the table's and a number follows it directly.
        """
        pieces = _WORD.split(text[start:end])  # Gaps and words in turn.
        ends = list(accumulate(map(len, pieces), initial=start))[1:]
        edge = end
        for last in reversed(list(compress(range(1, len(pieces), 2), map(self._may_end_name, pieces[1::2])))):
            if ends[last] <= edge and (first := self._first_word(text, pieces, last, ends[last])):
                edge = ends[first - 1]
                yield edge, ends[last]

    def _first_word(self, text: str, pieces: list[str], last: int, end: int) -> int | None:
        if self._is_symbol(pieces[last]):
            return last
        longest = None
        key = name_key(pieces[last])
        for first in range(last, 0, -2):
            longest = first if key in self._names else longest
            if first == 1 or _BREAK.search(pieces[first - 1]):
                break
            key = _word_key(pieces[first - 2]) + key
            if key not in self._endings:
                break
        if longest or not (self._is_head(pieces[last]) and _STATES_VALUE.match(text, end)):
            return longest
        if last > 1 and pieces[last - 1] == " " and _QUALIFYING_WORD.fullmatch(pieces[last - 2]):
            return last - 2
        return last if _NAMES_A_QUANTITY.fullmatch(name_key(pieces[last])) else None

    def _reads_like_name(self, text: str) -> bool:
        """Whether a span that is marked as a material reads like a property."""
        last = text.rpartition(" ")[2]
        if not last[-2:].islower():  # As most names of materials do not.
            return False
        return name_key(text) in self._names or name_key(last) in _SURE_HEADS

    def _ends_name(self, word: str) -> bool:
        return name_key(word) in self._last_words or self._is_head(word) or self._stands_out_as_symbol(word)

    def _is_head(self, word: str) -> bool:
        key = name_key(word)
        return key in self._heads or bool(_NAMES_A_QUANTITY.fullmatch(key))

    def _stands_out_as_symbol(self, word: str) -> bool:
        symbol = word if word.isascii() and word.isalnum() else _symbol_key(word)
        return (len(symbol) > 2 or (len(symbol) == 2 and ("_" in word or word[0] == "T"))) and (
            symbol in self._symbols or symbol.removesuffix("s") in self._symbols
        )


def _add(index: dict[str, tuple[Entry, ...]], keys: set[str], entry: Entry) -> None:
    for key in keys:
        index[key] = (*index.get(key, ()), entry)
