"""Where a unit ends in plain text, and the ways in which it can be read."""

import re
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from annotation.quantities.vocabulary import DOUBTFUL, JOINED, SHARES, SYMBOLS, TRAILING

Reading = tuple[tuple[str, float], ...]
"""Unit names with their exponents."""

LONGEST_UNIT = 70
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
    r"""(?P<link>\ ?(?:/|per\ (?!cent\b)|[·*×~]|center\ dot\ |[-.](?=[^\W\d])|(?:(?<=eq)|(?<=equiv))\.\ ?/?)?\ ?\(?\ ?)
    (?P<word>deg(?:rees?)?\.?\ ?(?:C|Celsius)\b|per\ cent\b|[cm]m\ Hg|mu\ [A-Za-z]{1,5}|[mkMG][ -](?:Omega|[Oo]hms?\b)
        |°[CFKc]\b|°C|[°%‰□◻☐]|[^\W\d_]{1,16})
    (?P<subscript>_(?=\^|\ ?/))?
    (?P<exponent>\ ?(?:\^|\*\*)\ ?(?:\(-?\d\)|[-+]?\ ?(?:[13]/2|[01]\.5|\d(?!\d))) | \(-?(?:[13]/2|[01]\.5|[1-4])\)
        | (?:\ ?-\ ?[1-4]|[23]|1/2|0\.5)(?!\d|[.,]\d) | (?<=m)\ [23](?=\ ?[/)]|\ [^\W\d]{1,4}\ ?(?:\^?-\ ?\d|\))) )?
    (?P<standard>\ ?\(\ ?STP\ ?\)|\ STP\b)?""",
    re.VERBOSE,
)
_PAST_UNIT = re.compile(r"[,;]|\.$| (?:and|at|for|to|with|of|was|were|is|which|when|the|as) ")
"""No unit runs past these, and cutting the text there makes most units a matter of looking them up."""
_UNKNOWN_PARTS = re.compile(r"(?:/[^\W\d_]{1,12}\b(?!-)(?:\^\d)?|[ ·*][^\W\d_]{1,8}\^-\d){1,4}")
_CLOSING = re.compile(r" ?\)(?: ?\^?(-\d)(?!\d))?")
_SPACED_OHM = re.compile(r"(?<=^.)[ -](?:Omega|[Oo]hms?)$")
_BEFORE_RANGE_DASH = re.compile(
    r"(?P<first>(?:mu )?[^\W\d_]+) ?- ?[1-4] ?(?P<second>(?:mu )?[^\W\d_]+)\b(?! ?[-^(]-?\d)"
)
_OPENS_NAME = re.compile(r"-[^\W\d]")
_GAS_VOLUMES: dict[tuple[str, float], str] = {
    ("cm", 3): "mL_STP",
    ("mL", 1): "mL_STP",
    ("L", 1): "L_STP",
    ("m", 3): "kL_STP",
}
_SQUARED_CAPITALS = frozenset({"K", "V", "M", "A", "Å"})
"""Any other capital with a positive exponent is part of a formula, such as H2 or N2."""
_NOT_RUNS = frozenset({"has", "Ms", "Mg", "Cl", "Al", "Cd", "Pd", "Nd", "Sm", "As", "ds", "lh"})
_FINAL = frozenset({"%", "percent", "‰", "°", "cycles", "cycle", "days", "hours", "ppm", "phr"})
"""Only a divisor may follow these."""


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
    limit = _PAST_UNIT.search(text, start, start + LONGEST_UNIT)
    return start + _unit_length(text[start : limit.start() if limit else start + LONGEST_UNIT])


@lru_cache(maxsize=8192)
def _unit_length(text: str) -> int:
    if share := _SHARE.match(text):
        return share.end()
    ends = _BEFORE_RANGE_DASH.match(text)
    if ends and all(word.replace("mu ", "μ") in SYMBOLS for word in ends.groups()):
        return ends.end("first")  # "1 kHz-1 MHz" holds no inverse.
    end = _scan(text)[1]
    # Stopping short of an unknown part would turn "mV/pH" into millivolts.
    unknown = _UNKNOWN_PARTS.match(text, end) if end else None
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
    factors, end = _scan(unit)
    if not factors or end < len(unit):
        return ()
    spellings = list(islice(product(*(_splits(factor.word) for factor in factors)), MOST_READINGS // 3))
    found = [_combine(factors, names, wide) for wide in (True, False) for names in spellings]
    inverted = [factor._replace(divides=factor.divides or (factor.exponent or 0) < 0) for factor in factors]
    found += [_combine(inverted, names, True) for names in spellings[:4]]  # "W mK^-1" for W/(m K).
    if len(factors) == 2 and not factors[1].after_slash and (factors[1].exponent or 1) > 0:
        # Export tools drop superscripts or their signs: "S cm" for S/cm.
        found += [_combine([factors[0], factors[1]._replace(divides=True)], names, False) for names in spellings]
    return tuple(dict.fromkeys(found))


def _scan(text: str) -> tuple[list[_Factor], int]:
    factors: list[_Factor] = []
    position = end = kept = 0
    after_slash = False
    bracket: int | None = None  # The first factor in an open bracket.
    while len(factors) < MOST_FACTORS and (match := _FACTOR.match(text, position)):
        link, word = match["link"].replace(" ", ""), match["word"]
        divides = "/" in link or "per" in link
        exponent = _exponent(match["exponent"])
        position = match.end()
        below = divides or after_slash or bracket is not None
        if not _is_unit(word, exponent, link, below, text[position : position + 2], factors):
            break
        if "(" in link:
            if bracket is not None:
                break
            bracket = len(factors)
        elif bracket is not None:
            divides |= factors[bracket].divides
        after_slash |= divides
        factors.append(_Factor(word, exponent, divides, after_slash, bool(match["standard"])))
        if bracket is None:
            if exponent or len(factors) == 1 or word in TRAILING or link not in ("", "-") or word not in SYMBOLS:
                kept, end = len(factors), position
        elif closing := _CLOSING.match(text, position):
            if closing[1]:
                power = int(closing[1])
                factors[bracket:] = [
                    factor._replace(exponent=abs(factor.exponent or 1) * power, divides=True)
                    for factor in factors[bracket:]
                ]
            elif bracket and not factors[bracket].divides:
                break  # An aside, such as a second unit.
            bracket, kept = None, len(factors)
            position = end = closing.end()
    return factors[:kept], end


def _is_unit(word: str, exponent: float | None, link: str, below: bool, following: str, earlier: list[_Factor]) -> bool:
    if not _splits(word) or following[:1] == "'" or (following[:1] == "_" and "/" not in link):
        return False
    if (
        following[:1].isdigit()
        if exponent is None
        else exponent > 0 and word.isupper() and word not in _SQUARED_CAPITALS
    ):
        return False
    if _is_run(word):
        # Many words and names can be spelled in unit symbols, so a run of them needs some other sign.
        marked = exponent is not None or "/" in following or (below and (link != "" or _is_trailing_run(word)))
        if not marked or word in _NOT_RUNS or (word.isupper() and exponent is None and len(word) > 2):
            return False
    if not earlier:
        is_in_name = len(word) == 1 and word.isalpha() and exponent is None and _OPENS_NAME.match(following)
        return link in ("", "(", "/", "per", "-", "~") and not is_in_name
    if earlier[-1].word in _FINAL and "/" not in link and "per" not in link:
        return exponent is not None and exponent < 0
    return True


def _is_run(word: str) -> bool:
    return not (word in SYMBOLS or word in DOUBTFUL or word in JOINED or not word.isalpha() or word.startswith("deg"))


def _is_trailing_run(word: str) -> bool:
    return any(all(name in TRAILING or name in ("V", "degC") for name in names) for names in _splits(word))


def _exponent(written: str | None) -> float | None:
    if written is None:
        return None
    numerator, _, denominator = re.sub(r"[\^* ()]", "", written).partition("/")
    return float(numerator) / float(denominator or 1)


@lru_cache(maxsize=8192)
def _splits(word: str) -> tuple[tuple[str, ...], ...]:
    """Each way to read a word as one unit or a run of them, the likeliest first."""
    if word.startswith("deg") and word.endswith(("C", "Celsius")):
        return (("degC",),)
    return (
        *_runs(_SPACED_OHM.sub("Ω", word).replace("mu ", "μ").replace(" ", "")),
        *((name,) for name in DOUBTFUL.get(word, ())),
    )


def _runs(word: str) -> list[tuple[str, ...]]:
    whole: list[tuple[str, ...]] = [(SYMBOLS[word],)] if word in SYMBOLS else []
    if len(word) > 7 or (whole and len(word) != 2):
        return whole
    cuts = [cut for cut in range(len(word) - 1, 0, -1) if word[:cut] in SYMBOLS]
    runs = [(SYMBOLS[word[:cut]], *rest) for cut in cuts for rest in _runs(word[cut:])]
    return whole + sorted((run for run in runs if len(set(run)) == len(run) < 4), key=len)[:3]


def _combine(factors: list[_Factor], spelling: tuple[tuple[str, ...], ...], wide_slash: bool) -> Reading:
    """With a wide slash, everything after it divides, as authors mean by "L/m2 h"."""
    reading = []
    for factor, names in zip(factors, spelling, strict=True):
        divides = factor.divides or (wide_slash and factor.after_slash)
        for place, name in enumerate(names, 1):
            exponent = (factor.exponent or 1) if place == len(names) else 1
            if factor.standard and (name, exponent) in _GAS_VOLUMES:
                name, exponent = _GAS_VOLUMES[name, exponent], 1
            reading.append((name, -abs(exponent) if divides else exponent))
    return tuple(reading)
