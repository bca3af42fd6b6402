"""Which quantities are amounts, which are values of a named property, and which are neither."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from annotation.preannotation.matching import Hit
from annotation.quantities import Quantity, find_quantities
from annotation.quantities.units import readings
from annotation.sentences import sentences

NAMES_IN_REACH = 8
BARE, PERCENT, TEMPERATURE, OTHER = "bare", "percent", "temperature", "other"

_KINDS = re.compile(
    r"(?P<temperature>deg[CF]|m?K)|(?P<percent>percent)|(?P<angle>degree)|(?P<length>[kcmunp]?m|angstrom)|"
    r"(?P<pressure>[GMkh]?Pa|[Mkm]?bar|[kM]?psi|atm|m?torr)|(?P<voltage>[kmu]?V)|(?P<energy>[Mkm]?eV)|"
    r"(?P<setting>[munpf]?s|min|h|day|week|month|year|cycle|[TGMkm]?Hz|[kmu]?g|[mu]?L|[mun]?M|m?mol|rpm|k?Gy|m?T|"
    r"[km]?W|ppm|eq)"
)
_CONDITION = re.compile(
    r"\b(?:(?P<at>at)|under|after|for|within|during|when|upon|in|using|containing)"
    r" (?:(?:an?|the|only|about|around|ca\.|just|low|high|(?:\w+ ){1,2}of) |[~∼≈] ?){0,3}$"
)
_CHANGE_BEFORE = re.compile(
    r"\b(?:by|(?:increase|decrease|improvement|reduction|enhancement|drop|rise|gain|loss)s? of)"
    r" (?:(?:about|around|nearly|almost|approximately|up to|over|more than|as much as|ca\.) |[~∼≈] ?)?$"
)
_NO_VALUE_AFTER = re.compile(
    r"[ -]?(?:times|fold|orders?|higher|lower|greater|larger|smaller|more|less|better|increase|decrease|improvement|"
    r"enhancement|reduction|RH\b|(?:relative )?humidity|(?:of )?(?:weight|mass) loss|cycles)"
)
_STATED = re.compile(
    r"s?(?: ?\([^()]{1,30}\))?[ ,]*(?:(?:values?|of|is|was|are|were|up|to|as|high|low|about|around|approximately|ca\.|"
    r"only|from|in|the|range[sd]?|ranging|between|reach(?:e[sd]|ing)?|be|been|found|can|could|over|above|below|than|"
    r"less|more|(?:in|de)creased|equal|close|near(?:ly)?|exceeding|at|[=:(<>~∼≈≤≥]) ?){0,8}"
)


@dataclass
class Measurements:
    values: list[Quantity] = field(default_factory=list)
    amounts: list[Quantity] = field(default_factory=list)
    names: list[Hit] = field(default_factory=list)
    """The property names that have a value."""


def find_measurements(text: str, names: Sequence[Hit], materials: Sequence[Hit]) -> Measurements:
    """Both kinds of hit are in order and without overlaps."""
    found = Measurements()
    name_starts = [name.start for name in names]
    material_starts = [material.start for material in materials]
    sentence_starts = [0, *(start for start, _ in sentences(text)), len(text)]
    previous_end = 0
    for items in _lists(find_quantities(text)):
        start, end = items[0].start, items[-1].end
        sentence = bisect_right(sentence_starts, start)
        at = bisect_left(name_starts, start)
        first = max(bisect_left(name_starts, sentence_starts[sentence - 1]), at - NAMES_IN_REACH)
        before, after = names[first:at], names[at : at + 1]
        for item in items:
            material = bisect_right(material_starts, item.start)
            if material and materials[material - 1].end > item.start:
                continue
            owners = _owners(text, item, start, end, before, after, previous_end)
            precedes_material = material < len(materials) and text[end : material_starts[material]] in (" ", " of ")
            if item.is_amount and not (owners and _is_stated(text, owners[-1], start)):
                found.amounts.append(item)
            elif _kind(item.unit) == PERCENT and precedes_material and not owners:
                found.amounts.append(item)
            elif owners:
                found.values.append(item)
                found.names += owners
        previous_end = end
    return found


def _lists(quantities: Sequence[Quantity]) -> Iterator[list[Quantity]]:
    lists: dict[int, list[Quantity]] = {}
    for quantity in quantities:
        lists.setdefault(quantity.list_start, []).append(quantity)
    return iter(lists.values())


def _owners(
    text: str, item: Quantity, start: int, end: int, before: Sequence[Hit], after: Sequence[Hit], previous_end: int
) -> list[Hit]:
    """The names that an item of the list from `start` to `end` may be a value of."""
    lead = max(start - 48, 0)
    if item.fault or _NO_VALUE_AFTER.match(text, end) or _CHANGE_BEFORE.search(text, lead, start):
        return []
    kind = _kind(item.unit)
    if kind != BARE and after and text[end : after[0].start] in (" ", " of ") and _suits(after[0], item, kind):
        return [after[0]]
    suited = [name for name in before if _suits(name, item, kind)]
    if not suited:
        return []
    nearest = suited[-1]
    stated = _is_stated(text, nearest, start)
    if condition := _CONDITION.search(text, lead, start):
        # "melts at 170 °C" is a value, where "a conductivity of 1 S/cm at 80 °C" is not.
        follows = nearest is before[-1] and previous_end <= nearest.end and start - nearest.end < 60
        if not stated and not (condition["at"] and follows and kind != OTHER):
            return []
    if kind == BARE and not stated and (text[end : end + 2].strip().isalpha() and not _GOES_ON.match(text, end)):
        return []
    if kind == BARE and not stated and not _INTRODUCES.search(text, lead, start):
        return []
    return [name for name in suited if name.term.properties or _is_stated(text, name, start)]


_GOES_ON = re.compile(r" (?:at|and|for|in|with|when|was|were|is|to|which|respectively|by|on|under|after)\b")
_INTRODUCES = re.compile(r"(?:\b(?:is|was|are|were|be|to|from|as|of|reached|reaches|about|between|than) |[=(~] ?)$")


def _is_stated(text: str, name: Hit, start: int) -> bool:
    return name.end <= start < name.end + 80 and _STATED.fullmatch(text, name.end, start) is not None


def _suits(name: Hit, item: Quantity, kind: str) -> bool:
    if not name.term.properties:
        return kind != "setting"
    for row in name.term.properties:
        expected = _kind(row.unit)
        if kind == BARE and expected in (BARE, PERCENT) or (kind == BARE and row.unit == "g/mol"):
            # A share may be given as a fraction of one.
            scale = 100 if expected == PERCENT else 1
            if all(row.low <= measure.number * scale <= row.high for measure in item.measures):
                return True
        elif kind == expected or (kind == "energy" and row.unit == "kJ/mol"):
            return True
    return False


@lru_cache(maxsize=4096)
def _kind(unit: str) -> str:
    """Coarse enough to need no unit registry. Extraction checks the dimension itself."""
    if not unit:
        return BARE
    reading = next(iter(readings(unit)), ((unit, 1),))
    if len(reading) > 1 or reading[0][1] != 1:
        return OTHER
    kind = _KINDS.fullmatch(reading[0][0].replace("wt%", "percent"))
    return (kind and kind.lastgroup) or OTHER
