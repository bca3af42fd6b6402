"""Which quantities are amounts, which are values of a named property, and which are neither."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from annotation.preannotation.matching import Hit
from annotation.preannotation.property_names import OpenNames, is_stated
from annotation.preannotation.unit_kinds import BARE, DERIVED, PERCENT, PRESSURE, SETTING, may_measure, unit_kind
from annotation.quantities import Quantity, find_quantities
from annotation.sentences import sentences

Stretch = tuple[int, int]
NAMES_IN_REACH = 8
CUE_REACH = 48
MATERIAL_REACH = 80
NAME_REACH = 110
PARTICULAR_KINDS = (DERIVED, PRESSURE)
"""Unlike temperatures, percentages and bare numbers, these are seldom anything but a property's value."""

_HEDGE = r"(?:(?:about|around|nearly|almost|approximately|up to|over|more than|as much as|only|just|ca\.) |[~∼≈] ?)?"
_CONDITION = re.compile(
    rf" (?:(?P<at>at)|under|after|for|within|during|upon|in|using|containing) "
    rf"(?:(?:an?|the) (?:\w+ ){{1,3}}of )?{_HEDGE}\Z"
)
_CHANGE = re.compile(rf" (?:by|(?:(?:in|de)crease|improvement|reduction|enhancement|rise|gain)s? of) {_HEDGE}\Z")
_NO_VALUE_AFTER = re.compile(
    r"[ -]?(?:times|fold|orders?|higher|lower|greater|larger|smaller|more|less|better|increase|decrease|improvement|"
    r"enhancement|reduction|RH\b|(?:relative )?humidity|(?:of )?(?:weight |mass )?loss|cycles)"
)
_BEFORE_AND_AFTER = re.compile(
    r"(?:creas|improv|enhanc|reduc|rais|lower|drop|ris|rose|fell|shift|chang|boost)[^.;]{0,90} from \S{0,2}\Z"
)
_SIGN = re.compile(r"[~∼≈<>≤≥] ?\Z")
_INTRODUCES_NUMBER = re.compile(
    r"(?: (?:is|was|are|were|be|to|from|as|of|reached|reaches|about|between|than) |[=(~] ?)\Z"
)
_COUNTED_THING = re.compile(r" ?(?!(?:at|and|for|in|with|when|was|were|is|to|which|respectively|by|on|under)\b)[^\W\d]")
_ARTICLE = re.compile(r" an? \Z")
_PART_OF = re.compile(r" of (?:its|their) (?!initial|original)")
_RATIO = re.compile(r"(\d\d?)[/:](\d\d?)")
_FREE_NUMBER = re.compile(r"[0-9](?<![\w{].)")
_SHARE = re.compile(r"%|phr|per ?cent|[/:][0-9wv]")
_SHARE_CUE = re.compile(r"(?:containing|contents?|loadings?|addition|concentrations?)(?: of| was| is)? \Z")
_SOLUTION = re.compile(r" (?:of )?(?:\S+ )?(?:solution|feed|water|aqueous)")


class _Place(NamedTuple):
    """Where a list of quantities stands in its sentence."""

    start: int
    end: int
    previous_end: int
    """Where the list before it ends, or else where the sentence starts."""
    names_before: Sequence[Hit]
    stated: Hit | None
    """The name right before it, as in "a modulus of 2 GPa"."""
    last_measured: int
    """Where the latest name with a value starts."""


class Measurements:
    """Reads one text. Each kind of hit comes in order and without overlaps."""

    def __init__(self, text: str, names: Sequence[Hit], materials: Sequence[Hit], others: Sequence[Hit]) -> None:
        self._text, self._names, self._materials, self._others = text, names, materials, others
        self._name_starts = [name.start for name in names]
        self._material_starts = [material.start for material in materials]
        self._other_ends = [other.end for other in others]
        self._units_of_values: set[str] = set()
        """Units so particular that a later number in one of them is a value too, even far from any name."""
        self.values: list[Stretch] = []
        self.amounts: list[Stretch] = []
        self.names: list[Hit] = []
        """The property names that have a value."""

    def read(self, open_names: OpenNames) -> None:
        for start, end in sentences(self._text):
            if not self._may_hold_measurement(start, end, open_names):
                continue
            previous_end = start
            for _, group in groupby(find_quantities(self._text, start, end), key=lambda quantity: quantity.list_start):
                if items := [item for item in group if not self._inside_name(item)]:
                    self._read_list(items, start, previous_end, open_names)
                    previous_end = items[-1].end

    def _may_hold_measurement(self, start: int, end: int, open_names: OpenNames) -> bool:
        """Reading quantities is the slowest step, and most sentences need none read."""
        text = self._text
        return bool(
            _FREE_NUMBER.search(text, start, end)
            and (
                bisect_left(self._name_starts, start) < bisect_left(self._name_starts, end)
                or self._units_of_values
                or (self._materials and _SHARE.search(text, start, end))
                or open_names.may_be_in(text[start:end])
            )
        )

    def _inside_name(self, item: Quantity) -> bool:
        for starts, hits in ((self._material_starts, self._materials), (self._name_starts, self._names)):
            if (at := bisect_right(starts, item.start)) and hits[at - 1].end > item.start:
                return True
        return False

    def _read_list(
        self, items: Sequence[Quantity], sentence_start: int, previous_end: int, open_names: OpenNames
    ) -> None:
        text, start, end = self._text, items[0].start, items[-1].end
        if _NO_VALUE_AFTER.match(text, end) or _CHANGE.search(text, max(start - CUE_REACH, 0), start):
            return
        at = bisect_left(self._name_starts, start)
        before = self._names[max(bisect_left(self._name_starts, sentence_start), at - NAMES_IN_REACH) : at]
        following = next((name for name in self._names[at : at + 1] if text[end : name.start] in (" ", " of ")), None)
        stated = before[-1] if before and is_stated(text, before[-1], start) else None
        if not stated and (stated := self._open_name(open_names, start, previous_end)):
            before = [stated]
        place = _Place(start, end, previous_end, before, stated, self.names[-1].start if self.names else 0)
        for item in items:
            kind = unit_kind(item.unit)
            suited = _suited_names(place, item, kind)
            if stated not in suited and self._is_amount(item, kind, start, end):
                self.amounts += self._stretches(item)
            elif item.fault or (item.is_amount and stated not in suited):
                continue
            elif kind != BARE and following and _suits(following, item, stated=True):
                self._add_value(item, kind, [following])
            elif (suited or item.unit in self._units_of_values) and _reads_as_value(text, place, kind, suited):
                self._add_value(item, kind, suited)

    def _add_value(self, item: Quantity, kind: str, names: Sequence[Hit]) -> None:
        self.values += self._stretches(item)
        self.names += names
        if kind in PARTICULAR_KINDS:
            self._units_of_values.add(item.unit)

    def _open_name(self, open_names: OpenNames, start: int, earliest: int) -> Hit | None:
        """A name that the dictionaries know only by its last word. It starts after any material before it."""
        if at := bisect_left(self._material_starts, start):
            earliest = max(earliest, self._materials[at - 1].end)
        name = open_names.before(self._text, start, earliest)
        if name and (at := bisect_right(self._other_ends, name.start)) < len(self._others):
            return None if self._others[at].start < name.end else name
        return name

    def _is_amount(self, item: Quantity, kind: str, start: int, end: int) -> bool:
        text, at = self._text, bisect_left(self._material_starts, start)
        earlier, later = self._materials[max(at - 1, 0) : at], self._materials[at : at + 1]
        if item.is_amount:
            near = [hit for hit in (*earlier, *later) if max(start - hit.end, hit.start - end) < MATERIAL_REACH]
            return bool(near) and not _SOLUTION.match(text, end)
        if kind == PERCENT:
            precedes = any(text[end : hit.start] in (" ", " of ") for hit in later)
            return precedes or bool(earlier and _SHARE_CUE.search(text, max(start - CUE_REACH, 0), start))
        ratio = _RATIO.fullmatch(text, item.start, item.end)
        return bool(earlier and ratio and int(ratio[1]) + int(ratio[2]) == 100)

    def _stretches(self, item: Quantity) -> Iterator[Stretch]:
        """Two for a before-and-after pair, else one, with a sign such as ~ or > that stands before it."""
        text, first, last = self._text, item.measures[0], item.measures[-1]
        pair = "to" in text[first.end : last.start] and _BEFORE_AND_AFTER.search(
            text, max(item.start - 110, 0), item.start
        )
        for start, end in ((first.start, first.end), (last.start, last.end)) if pair else ((item.start, item.end),):
            sign = _SIGN.search(text, max(start - 2, 0), start)
            yield sign.start() if sign else start, end


def _suited_names(place: _Place, item: Quantity, kind: str) -> list[Hit]:
    suited = [] if item.fault else [name for name in place.names_before if _suits(name, item, name is place.stated)]
    if kind in PARTICULAR_KINDS:
        return suited
    # A common unit does not reach back past a name that has had its value, or over a long clause.
    suited = [name for name in suited if name.start >= place.last_measured]
    return suited if suited and place.start - max(suited[-1].end, place.previous_end) <= NAME_REACH else []


def _reads_as_value(text: str, place: _Place, kind: str, suited: Sequence[Hit]) -> bool:
    """Rather than as a condition or a count."""
    lead = max(place.start - CUE_REACH, 0)
    if not place.stated and (condition := _CONDITION.search(text, lead, place.start)):
        # "a glass transition at 90 °C" gives a value, where "a conductivity of 1 S/cm at 80 °C" does not.
        direct = (
            bool(suited) and suited[-1] is place.names_before[-1] and suited[-1].end >= max(place.previous_end, lead)
        )
        return direct and bool(condition["at"]) and kind != DERIVED
    if kind != BARE:
        describes_next_word = _ARTICLE.search(text, lead, place.start) and _COUNTED_THING.match(text, place.end)
        return kind == DERIVED or not (describes_next_word or _PART_OF.match(text, place.end))
    introduced = place.stated or _INTRODUCES_NUMBER.search(text, lead, place.start)
    return bool(introduced) and not _COUNTED_THING.match(text, place.end)


def _suits(name: Hit, item: Quantity, stated: bool) -> bool:
    if name.term.properties:
        return any(may_measure(item, row) for row in name.term.properties)
    return stated and unit_kind(item.unit) != SETTING
