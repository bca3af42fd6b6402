"""Ranges and lists of numbers, and what their members share."""

import math
import re
from dataclasses import dataclass, replace

from annotation.quantities.numbers import Term, openings, read_power, read_term, read_unit, scaled
from annotation.quantities.plain import PlainText
from annotation.quantities.units import is_share

LONGEST_LIST = 40
FLATTENED_POWERS = {float(f"10{exponent}"): exponent for exponent in range(2, 24)}
"""What powers of ten look like once their superscript is lost."""
UNJOINED = "two numbers stand side by side, so a dash, a ± or a decimal point may be lost"

_QUALIFIERS = {
    "about": "~|about|approximately|approx|appr|ca|circa|around|near|nearly|almost|roughly|close to"
    "|order of|similar to|approximate to|some",
    "above": ">|≥|above|over|exceeding|exceeds|exceeded|exceed|beyond|at least|excess of|surpassing|upwards of"
    "|more than|greater than|higher than|larger than|bigger than|better than|longer than|not less than|no less than",
    "below": "<|≤|below|under|less than|lower than|smaller than|shorter than|fewer than|at most|not more than"
    "|no more than|not exceeding|not exceed|no higher than|no greater than",
    "up to": "up to|upto|as high as|as large as|as much as|as great as",
}
_QUALIFIER = {tuple(cue.split()): name for name, cues in _QUALIFIERS.items() for cue in cues.split("|")}
_CUE = re.compile(r"[a-z]+|[^\s.=]")
_NO_CUE = (" was ", " is ", " at ", " were ", " and ", ", ", "(", " with ")
_HEDGE = r"(?:(?:about|approximately|around|nearly|ca\.?|over|above|below) |[~<>≥≤] ?)?"
_JOINER = re.compile(
    rf"(?: ?(?P<dash>-(?!-? ?[^\W\d])|~|\.\.\.?|…) ?| ?(?P<to>(?:up |down )?to) ?{_HEDGE}|(?P<slash> ?[/:] ?)"
    rf"|(?: ?[,;])? (?P<and>and|or|&) {_HEDGE}| ?(?P<comma>[,;]) ?{_HEDGE})(?=[-+]? ?\.?[0-9])"
    r"|(?<=[0-9])(?P<nothing> {1,2})(?=[0-9])"
)
_TRAILING_BOUND = re.compile(
    r" (?:or|and) (?:(?P<above>more|higher|above|greater)|less|lower|below)(?= ?[,.;)]| at |$)"
)
_SIGN_BEFORE = re.compile(
    r"(?:^|[ (\[=~<>≥≤:,;/])([-+])$|(?:^|[(\[=~<>≥≤:] ?|\b(?:of|is|was|are|were|at|be|from|between|about|to|as|than"
    r"|around|above|below|reached|reaches|near|only|and|ca\.) )(- |minus )$| (minus )$"
)
_PART_OF_NAME = re.compile(r"(?:[^\W\d]|[\d_^]|[^\W\d]-|[\^_]-|[\^_]\d\.|[^\W\d]-?\d{1,3}[-.,])$")
_BARE_SETTING = re.compile(r"\bpH(?: values?)?(?: of | ?= ?| )$")
_GLUED = re.compile(r"[^\W\d]|'?-[^\W\d]|'")
_FOLD = re.compile(r"-?(?:fold|times)\b|x\b")
_BRACKET_END = re.compile(r" ?[)\]]")
_BRACKETED_POWER = re.compile(r" ?\((?= ?[×x])")


@dataclass(slots=True)
class Measure:
    """One number with its unit, at offsets in the text."""

    start: int
    end: int
    number: float
    unit: str
    """In plain spelling, such as `S cm^-1`; empty for a bare number."""
    uncertainty: float | None = None
    uncertainty_unit: str = ""
    """Empty when it is the number's own."""
    borrows_unit: bool = False
    """The unit is written after a later number of the same list or range."""
    unshared: float | None = None
    """The number by itself, if it took a later number's power of ten."""

    def alone(self) -> "Measure":
        """Without the unit and the power of ten that it took from a later number."""
        unit = "" if self.borrows_unit else self.unit
        return replace(self, number=self.unshared or self.number, unit=unit, borrows_unit=False, unshared=None)


@dataclass(slots=True)
class Quantity:
    """A single value, a range, or one item of a list."""

    start: int
    end: int
    measures: tuple[Measure, ...]
    """One, or a range's two ends in the order written."""
    qualifier: str | None
    list_start: int
    """Where the list that it belongs to starts; its own start if it stands alone."""
    fault: str | None = None
    """Why its numbers must not be used."""

    @property
    def unit(self) -> str:
        return self.measures[-1].unit

    @property
    def is_amount(self) -> bool:
        """Has the unit of a share in a formulation, such as wt% or phr."""
        return is_share(self.unit)


def find_quantities(text: str, start: int = 0, end: int | None = None) -> list[Quantity]:
    """Every quantity in the text or a stretch of it, in order. Digits inside names, as in P3HT, are passed over."""
    plain = PlainText(text, start, len(text) if end is None else end)
    quantities: list[Quantity] = []
    position = 0
    opening = openings(plain.text)
    while found := opening.search(plain.text, position):
        first = _opening(plain.text, found.start(), position)
        term = None if first is None else read_term(plain.text, first)
        if term is None:
            position = found.end()
            continue
        terms, joiners = _read_run(plain.text, term)
        if len(terms) > 1 and _BARE_SETTING.search(plain.text, max(term.start - 14, 0), term.start):
            # In "at pH 5 and 40 mV at pH 9", what has a unit is no part of the list of pH values.
            terms = terms[: next((place for place, one in enumerate(terms) if one.unit), len(terms)) or 1]
            joiners = joiners[: len(terms) - 1]
        position = terms[-1].end
        if not terms[-1].unit and _GLUED.match(plain.text, position) and not _FOLD.match(plain.text, position):
            # The last number opens a name, as in "5 wt% and 1,4-dioxane".
            while terms and not terms[-1].unit:
                terms.pop()
        if terms:
            quantities += _group(plain, terms, joiners)
    return quantities


def _opening(text: str, digit: int, earliest: int) -> int | None:
    """Where the number with this first digit starts, or None if the digit belongs to a name."""
    before = text[max(digit - 12, 0) : digit]
    if before[-1:] == " " and before[-2:-1] not in ("-", "s"):
        return digit
    if before[-1:] == "." and not before[-2:-1].isalnum():
        digit, before = digit - 1, before[:-1]
    if _PART_OF_NAME.search(before[-6:]):
        return None
    sign = _SIGN_BEFORE.search(before)
    return max(digit - len(sign[sign.lastindex or 0]), earliest) if sign else digit


def _read_run(text: str, first: Term) -> tuple[list[Term], list[str]]:
    """Numbers that follow each other with only a joining word or mark between them."""
    terms, joiners = [first], []
    while len(terms) < LONGEST_LIST and (joiner := _JOINER.match(text, terms[-1].end)):
        if joiner["to"] not in (None, "to") and "from" not in text[max(first.start - 60, 0) : first.start].lower():
            break  # "Below 1.2 up to 90% conversion" is no range.
        term = read_term(text, joiner.end())
        if term is None or (joiner["nothing"] and terms[-1].unit):
            break
        terms.append(term)
        joiners.append(joiner.lastgroup or "")
    last = terms[-1]
    if last.unit or last.power is not None:
        return terms, joiners
    opened = text[max(first.start - 2, 0) : first.start].rstrip().endswith(("(", "["))
    if opened and (len(terms) > 1 or last.error is not None) and (bracket := _BRACKET_END.match(text, last.end)):
        power, end = read_power(text, bracket.end())
        unit, end = read_unit(text, end)
        if power is None and not unit:
            return terms, joiners
        first.start = max(text.rfind(mark, max(first.start - 2, 0), first.start) for mark in "([")
    elif bracket := _BRACKETED_POWER.match(text, last.end):
        power, end = read_power(text, bracket.end())
        if power is None:
            return terms, joiners
        unit, end = read_unit(text, end)
        if closing := _BRACKET_END.match(text, end):
            unit, end = (unit, closing.end()) if unit else read_unit(text, closing.end())
    else:
        return terms, joiners
    for term in terms:
        term.power = power if term.power is None else term.power
    last.unit, last.end = unit, end
    return terms, joiners


def _group(plain: PlainText, terms: list[Term], joiners: list[str]) -> list[Quantity]:
    cues = _cues(plain.text, terms[0].start)
    if cues[-2:] == ("order", "of") and terms[0].power is None and terms[0].mantissa in FLATTENED_POWERS:
        terms[0].mantissa, terms[0].power = 1.0, FLATTENED_POWERS[terms[0].mantissa]
    groups = _split_into_items(terms, joiners, cues) if len(terms) > 1 else [terms]
    quantities: list[Quantity] = []
    for group in groups:
        first = _measure(plain, group[0])
        measures = (first,) if len(group) == 1 else (first, _measure(plain, group[-1]))
        fault = group[0].fault or group[-1].fault
        if not fault and not math.isfinite(abs(first.number) + abs(measures[-1].number)):
            fault = "the number is too large"
        qualifier = _qualifier(_cues(plain.text, group[0].start) if quantities else cues)
        if not qualifier and (bound := _TRAILING_BOUND.match(plain.text, group[-1].end)):
            qualifier = "above" if bound["above"] else "below"
        if not qualifier and quantities and quantities[-1].measures[-1].borrows_unit:
            qualifier = quantities[-1].qualifier
        list_start = quantities[0].start if quantities else first.start
        quantities.append(Quantity(first.start, measures[-1].end, measures, qualifier, list_start, fault))
    return quantities


def _split_into_items(terms: list[Term], joiners: list[str], cues: tuple[str, ...]) -> list[list[Term]]:
    """A list's items, each one number or the ends of a range."""
    if joiners[:1] == ["and"] and _opens_range(cues):
        joiners[0] = "to"
    for index in range(len(terms) - 2, -1, -1):
        _share(terms[index], terms[index + 1], joiners[index])
    for index in range(len(joiners) - 1):
        if joiners[index] in ("to", "then") and joiners[index + 1] == "to":  # "From 1.9 to 1.8 to 1.7 eV"
            joiners[index] = joiners[index + 1] = "then"
    groups = [[terms[0]]]
    for term, joiner in zip(terms[1:], joiners, strict=False):
        ratio = joiner == "slash" and not _is_list(groups[-1][-1], term)
        if ratio or joiner in ("dash", "to", "nothing"):
            groups[-1].append(term)
            if joiner == "nothing":
                term.fault = UNJOINED
            elif ratio:
                term.fault = "it is a ratio, not one number"
            elif len(groups[-1]) > 2:
                term.fault = "it is neither one number nor a range"
        else:
            groups.append([term])
    return groups


def _is_list(left: Term, right: Term) -> bool:
    """Across a slash: "0.85/0.91 V" and "5 MPa/7 MPa" are lists; "70/30 wt%" and "1/2 h" are not."""
    if not right.unit or is_share(right.unit):
        return False
    return not left.borrows_unit or left.mantissa % 1 != 0 or left.mantissa > 9


def _share(term: Term, following: Term, joiner: str) -> None:
    if term.unit or joiner == "nothing":
        return
    term.unit, term.borrows_unit = following.unit, bool(following.unit)
    is_exponent = following.power is None and abs(abs(term.power or 0) - following.mantissa) in (1, 2, 3)
    if term.bare_power and term.power and joiner == "dash" and is_exponent:  # "10^{5-6}"
        following.mantissa, following.power = 1.0, math.copysign(following.mantissa, term.power)
    if term.power is not None or not following.power or following.bare_power or not term.mantissa:
        return
    # "2.3-3.5 × 10^4" shares its power of ten, and "500 to 1.2 × 10^4" does not: the nearer reading wins.
    if following.mantissa and math.isfinite(term.mantissa) and math.isfinite(following.mantissa):
        gap = math.log10(abs(term.mantissa)) - math.log10(abs(following.mantissa))
        would_descend = joiner in ("dash", "to") and gap > 0 and following.power > 0
        if abs(gap) < abs(gap - following.power) and not (would_descend and term.mantissa % 1 == 0):
            term.power, term.borrows_power = following.power, True


def _measure(plain: PlainText, term: Term) -> Measure:
    error_power = term.power if term.error_power is None and not term.error_unit else term.error_power
    return Measure(
        *plain.origin(term.start, term.end),
        scaled(term.mantissa, term.power),
        term.unit,
        None if term.error is None else scaled(term.error, error_power),
        term.error_unit,
        term.borrows_unit,
        term.mantissa if term.borrows_power else None,
    )


def _cues(text: str, position: int) -> tuple[str, ...]:
    lead = text[max(position - 26, 0) : position].lower()
    return tuple(_CUE.findall(lead)[-4:]) if not lead.endswith(_NO_CUE) else ()


def _opens_range(cues: tuple[str, ...]) -> bool:
    if cues[-1:] in _QUALIFIER:
        cues = cues[:-1]
    return cues[-1:] in (("between",), ("range",)) or cues[-2:] in (("range", "of"), ("ranging", "from"))


def _qualifier(cues: tuple[str, ...]) -> str | None:
    found = _QUALIFIER.get(cues[-3:]) or _QUALIFIER.get(cues[-2:]) or _QUALIFIER.get(cues[-1:])
    if found == "about":  # A bound says more than a hedge: "up to about 5".
        return _QUALIFIER.get(cues[-3:-1]) or _QUALIFIER.get(cues[-2:-1]) or found
    return found
