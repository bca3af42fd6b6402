"""Where a unit ends in plain text, and the ways in which it can be read."""

import re
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from annotation.quantities.vocabulary import DOUBTFUL, JOINED, SHARES, SYMBOLS, TRAILING

Reading = tuple[tuple[str, float], ...]
"""Unit names with their exponents."""

MOST_FACTORS = 9
MOST_READINGS = 48

_BASIS = r"(?:w\ ?/\ ?[wv]|wt\.?\ ?/\ ?wt|v\ ?/\ ?v|wt|weight|mass|mole?|molar|vol|volume)"
_SHARE = re.compile(
    rf"""(?P<before>{_BASIS}|at(?:om(?:ic)?)?|w|v)\ ?\.?\ ?-?\ ?(?:%|per\ ?cent\b)
    | (?:%|per\ ?cent\b)(?:
        \ ?\(\ ?(?P<bracketed>{_BASIS})\.?\ ?\) | \ ?(?:by\ |in\ )(?P<by>wt|weight|mass|volume|vol|mole?)\b
        | \ ?(?P<after>w\ ?/\ ?[wv]|v\ ?/\ ?v|wt|vol|mol)\b )
    | (?P<opened>\()?(?P<ratio>w/w|wt\.?/wt|v/v|mol/mol)\b(?(opened)\))""",
    re.VERBOSE | re.IGNORECASE,
)
_FACTOR = re.compile(
    r"""(?P<link>\ ?\)?\ ?(?:/|per\ |[·*×]|\.(?=[^\W\d])|\.\ ?/|-(?=[^\W\d])|~)?\ ?\(?\ ?)
    (?P<word>(?:deg(?:rees?)?\.?\ ?)(?:C|Celsius)\b|per\ cent\b|[cm]m\ Hg|°[CFKc]\b|°C|[°%‰□◻☐]|[^\W\d_]{1,16})
    (?P<subscript>_(?=\^|\ ?/))?
    (?P<exponent>\ ?(?:\^|\*\*)\ ?(?:\(-?\d\)|[-+]?\ ?(?:[13]/2|[01]\.5|\d(?!\d)))
        | (?:\ ?-\ ?[1-4]|[23]|1/2|0\.5|\ [23](?=\ ?/|\ [^\W\d]{1,4}\ ?\^?-\ ?\d))(?!\d|[.,]\d) )?
    (?P<standard>\ ?\(\ ?STP\ ?\)|\ STP\b)?""",
    re.VERBOSE,
)
_UNKNOWN_PARTS = re.compile(r"(?:/[^\W\d_]{1,12}\b(?!-)(?:\^\d)?|[ ·*][^\W\d_]{1,8}\^-\d){1,4}")
_CLOSING = re.compile(r" ?\)(?:\^?(-\d))?")
_ENGLISH = frozenset({"as", "has", "Ms", "Mg", "ml", "Cl", "Al", "Cd", "Pd", "Nd", "Sm", "As", "ds", "lh"})
_LENGTHS = frozenset({"m", "cm", "mm", "um", "nm", "dm", "km", "angstrom"})
_FINAL = frozenset({"%", "percent", "‰", "°", "cycles", "cycle", "days", "hours", "ppm", "phr"})


class _Factor(NamedTuple):
    word: str
    exponent: float | None
    divides: bool
    """Stands right after a slash, or in brackets that do."""
    after_slash: bool
    standard: bool
    """A gas volume at standard temperature and pressure."""


def unit_end(text: str, start: int) -> int:
    """Where the unit that opens the plain text at `start` ends; `start` itself if there is none."""
    if share := _SHARE.match(text, start):
        return share.end()
    end = _scan(text, start)[1]
    # Stopping short of an unknown part would turn "mV/pH" into millivolts.
    unknown = _UNKNOWN_PARTS.match(text, end) if end > start else None
    return unknown.end() if unknown else end


def is_share(unit: str) -> bool:
    found = readings(unit)
    return bool(found) and found[0][0][0] in SHARES


@lru_cache(maxsize=4096)
def readings(unit: str) -> tuple[Reading, ...]:
    """The likeliest first. The others differ in how symbols are split, in letter case, or in what a slash covers."""
    if share := _SHARE.fullmatch(unit):
        basis = share[share.lastgroup or 0].lower()
        kind = "mol%" if basis.startswith("mol") else {"v": "vol%", "a": "at%"}.get(basis[0], "wt%")
        return (((kind, 1),),) if not share["ratio"] else (((kind, 1), ("percent", -1)),)
    factors, end = _scan(unit, 0)
    if not factors or end < len(unit):
        return ()
    spellings = list(islice(product(*(_splits(factor.word) for factor in factors)), MOST_READINGS // 3))
    found = [_combine(factors, names, wide) for wide in (True, False) for names in spellings]
    if len(factors) == 2 and not factors[1].after_slash and (factors[1].exponent or 1) > 0:
        # Export tools drop superscripts or their signs: "S cm" for S/cm.
        found += [_combine([factors[0], factors[1]._replace(divides=True)], names, False) for names in spellings]
    return tuple(dict.fromkeys(found))


def _scan(text: str, start: int) -> tuple[list[_Factor], int]:
    factors: list[_Factor] = []
    position = end = start
    kept = 0
    after_slash = bracket_divides = in_brackets = False
    while len(factors) < MOST_FACTORS and (match := _FACTOR.match(text, position)):
        link, word = match["link"].replace(" ", ""), match["word"]
        divides = "/" in link or "per" in link
        exponent = _exponent(match["exponent"])
        following = text[match.end() : match.end() + 2]
        if ")" in link and not in_brackets:
            break
        if not _is_unit(word, exponent, link, divides or after_slash, following, factors):
            break
        if ")" in link:
            in_brackets = bracket_divides = False
        if "(" in link:
            if in_brackets or (not divides and link == "(" and factors and not following.startswith(")")):
                break
            in_brackets, bracket_divides = True, divides
        after_slash |= divides
        factors.append(_Factor(word, exponent, divides or bracket_divides, after_slash, bool(match["standard"])))
        position = match.end()
        if in_brackets and (closing := _CLOSING.match(text, position)):
            position, in_brackets, bracket_divides = closing.end(), False, False
            if closing[1]:
                opened = len(factors) - max(len(factors) - kept, 1)
                factors[opened:] = [f._replace(exponent=(f.exponent or 1) * int(closing[1])) for f in factors[opened:]]
            elif link == "(" and len(factors) > 1:
                break
        if not in_brackets and (exponent or divides or len(factors) == 1 or _may_end(word, link, text, position)):
            kept, end = len(factors), position
    return factors[:kept], end


def _may_end(word: str, link: str, text: str, position: int) -> bool:
    return text[position - 1] == ")" or word in TRAILING or (link != "" and link != "-") or word not in SYMBOLS


def _is_unit(word: str, exponent: float | None, link: str, below: bool, following: str, earlier: list[_Factor]) -> bool:
    splits = _splits(word)
    if not splits or (following[:1] == "_" and "/" not in link) or following[:1] == "'":
        return False
    if exponent is None and following[:1].isdigit():
        return False
    if exponent is not None and exponent > 0 and word.isupper() and word not in ("K", "V", "M", "A", "Å"):
        return False  # A formula such as H2 or N2.
    marked = exponent is not None or following.lstrip()[:1] == "/" or (below and (link != "" or _all_trailing(word)))
    if word not in SYMBOLS and word not in DOUBTFUL and word not in JOINED and " " not in word:
        if not word.startswith("deg") and (
            not marked or word in _ENGLISH or (word.isupper() and exponent is None and len(word) > 2)
        ):
            return False
    if not earlier:
        if link not in ("", "(", "/", "per", "-", "~") or (link == "(" and exponent is None and following[:1] == " "):
            return False
        # "4-H", "2 d" and "3 N-methyl" are parts of names.
        return not (len(word) == 1 and word.isalpha() and exponent is None and re.match(r"-[^\W\d]", following))
    if earlier[-1].word in _FINAL and "/" not in link and "per" not in link:
        return exponent is not None and exponent < 0
    return True


def _all_trailing(word: str) -> bool:
    return any(all(name in TRAILING or name in ("V", "degC") for name in names) for names in _splits(word))


def _exponent(written: str | None) -> float | None:
    if written is None:
        return None
    numerator, _, denominator = re.sub(r"[\^* ()]", "", written).partition("/")
    return float(numerator) / float(denominator or 1)


@lru_cache(maxsize=8192)
def _splits(word: str) -> tuple[tuple[str, ...], ...]:
    """Each way to read a word as a run of unit symbols, those with the fewest symbols first."""
    if word.startswith("deg") and word.endswith(("C", "Celsius")):
        return (("degC",),)
    word = word.replace(" ", "")
    found: list[tuple[str, ...]] = [(SYMBOLS[word],)] if word in SYMBOLS else []
    if len(word) <= 7 and (not found or len(word) == 2):
        runs = [
            (SYMBOLS[word[:cut]], *rest)
            for cut in range(len(word) - 1, 0, -1)
            if word[:cut] in SYMBOLS
            for rest in _splits(word[cut:])
            if len(rest) < 3
            and (word[cut:] in SYMBOLS or word[cut:] not in DOUBTFUL)
            and SYMBOLS[word[:cut]] != rest[0]
        ]
        found += sorted(runs, key=len)[:3]
    return (*found, *((name,) for name in DOUBTFUL.get(word, ())))


def _combine(factors: list[_Factor], spelling: tuple[tuple[str, ...], ...], wide_slash: bool) -> Reading:
    """With a wide slash, everything after it divides, as authors mean by "L/m2 h"."""
    reading = []
    for factor, names in zip(factors, spelling, strict=True):
        divides = factor.divides or (wide_slash and factor.after_slash)
        for place, name in enumerate(names, 1):
            exponent = (factor.exponent or 1) if place == len(names) else 1
            if (
                factor.standard
                and place == len(names)
                and (name in ("mL", "L") or (name in _LENGTHS and exponent == 3))
            ):
                name, exponent = {"cm": "mL", "m": "kL", "dm": "L"}.get(name, name) + "_STP", 1
            reading.append((name, -abs(exponent) if divides else exponent))
    return tuple(reading)
