"""The conditions under which a value was measured."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from extraction.properties import Entry
from extraction.reading import entries_for, fitting, read
from extraction.sentence import Name, Number, Sentence
from extraction.units import PURE_NUMBER, named_unit, written_units
from guidelines.properties import Property

_KINDS = (
    ("temperature", "degC"),
    ("frequency", "Hz"),
    ("pressure", "kPa"),
    ("current density", "mA/cm**2"),
    ("current density", "A/g"),
    ("wavelength", "nm"),
    ("scan rate", "mV/s"),
    ("heating rate", "K/min"),
    ("shear rate", "1/s"),
    ("electric field", "MV/m"),
    ("voltage", "V"),
    ("irradiance", "mW/cm**2"),
    ("time", "h"),
    ("cycles", "cycle"),
    ("humidity", "percent"),
)
_SETTING = (
    r"(?:(?:temperature|frequenc|pressure|densit|wavelength|rate|humidit|field|voltage|intensit)\w*|bias|rh|[λtfpN])"
)
_INTRODUCED = re.compile(
    rf"(?:\b(?:at|under|after|during)|@)(?: (?:an?|the|only))?"
    rf"(?:(?: [a-z]+| -){{0,3}} {_SETTING}(?: range)?(?: (?:of|=|\(|from|between))?| room temperature \()?"
    r"(?: (?:about|around|approximately|ca \.|~|∼|≈|above|below|over|up to|as (?:low|high) as))?$"
    r"|\b(?:over|in|within) (?:an?|the)(?: \w+)? (?:temperature|frequency|wavelength) range(?: (?:of|from|between))?$"
    r"|\b(?:as|when|with) (?:the |increasing |decreasing )(?:temperature|frequency|pressure)(?: [a-z]+){0,2} from$"
)
_PROCESSED = re.compile(
    r"\b(?:anneal|cur|dri|dry|heat|treat|sinter|calcin|pyroly[sz]|carboni[sz]|prepar|synthesi[sz]|polymeri[sz]|process"
    r"|perform|conduct|carried out|react|cast|spun"
    r"|press|mou?ld|extrud|crystalli[sz]|deposit|grown|cross ?(?:- )?link|bak|ag|stor|drawn|quench|imidi[sz])"
    r"(?:ed|ing|ation|ment|is|ion)?(?: [a-zM]+)? (?:at|under|temperatures?)"
    r"(?: (?:[QV]|for|and|an?|of|temperatures?|under|at|in|vacuum|about))* ?$"
)
_CONTINUES = re.compile(
    r"(?:(?:relative humidity|[a-z]+) ?)??(?:,|and|, and|/|with|or|to)?(?: an?)?(?:(?: \w+){1,2} (?:of|=))?"
)
_HUMIDITY_AFTER = re.compile(r"(?:of )?(?:r \. h|rh|relative humidity|humidity)\b")
_HUMIDITY_SUFFIX = re.compile(r" ?(?:RH|relative humidity)\b", re.IGNORECASE)
_HUMIDITY_BEFORE = re.compile(r"\b(?:rh|humidity)(?: \( rh \))?(?: of| =| :)?$")
_PH_BEFORE = re.compile(r"\bph(?: values?| range)?(?: (?:=|of|between|from))?$")
_IN_WORDS = re.compile(
    r"\b(?:(?P<temperature>(?:room|ambient)[ -]{1,3}temperature|(?<=at )RT)"
    r"|(?P<humidity>fully[ -]hydrated|anhydrous(?= cond| state)))\b",
    re.IGNORECASE,
)
_BESIDE_VALUE = re.compile(rf"V [(,](?: {_SETTING} =)?$|V (?:between|from|over)$")
_BESIDE_NAME = re.compile(r"N \( # \) (?:of|is|was)|\b(?:an?|the) # N|V (?:in|over) the # (?:range|region)")
"""With # in the condition's place."""
_TRIGGERS = frozenset({"room", "ambient", "rt", "hydrated", "anhydrous"})


@dataclass(slots=True)
class Condition:
    start: int
    fields: dict[str, Any]
    group: int
    """Conditions that are stated together share this."""


def is_condition(sentence: Sentence, number: Number, name: Name | None, named_before: bool) -> bool:
    """Whether a number marked as a value is a setting instead, were `name` its property."""
    kind = _kind(sentence, number)
    if kind is None:
        return False
    fits = name is not None and bool(entries_for(name.meaning, number) or fitting(name.meaning.related, number.unit))
    lead = _lead(sentence, number)
    introduced = _INTRODUCED.search(lead)
    if not introduced:
        return kind.property.name == "humidity" or kind is _PH or (not fits and named_before)
    if _PROCESSED.search(lead):
        return True
    if name is None or "N" in introduced[0]:
        # A fuel cell's current density at its peak power is a result. Elsewhere it is chosen.
        return not (kind.unit.name == "mA/cm**2" and _has_power_density(sentence))
    if not fits and (name.meaning.entries or named_before or not introduced[0].startswith("at")):
        return True
    if name.position > number.position:
        is_only_value = fits and not any(other.letter == "V" and other is not number for other in sentence.numbers)
        return not is_only_value and sentence.between(number, name) not in ("for", "for the")
    # "A peak at 520 nm" is a value, and "a strength of 5 MPa at 2 MPa" or "the loss at 1 kHz was 0.02" are not.
    others = [other for other in sentence.numbers if other.letter == "V" and other is not number]
    if any(
        name.position < other.position < number.position and not _INTRODUCED.search(_lead(sentence, other))
        for other in others
    ):
        return True
    return not fits and any(
        other.unit != number.unit
        and 0 < other.position - number.position < 6
        and "N" not in sentence.between(number, other)
        for other in others
    )


def is_setting(sentence: Sentence, number: Number) -> bool:
    """Whether it has the unit of a condition."""
    return _kind(sentence, number) is not None


def _has_power_density(sentence: Sentence) -> bool:
    kinds = [_kind_of_unit(number.unit) for number in sentence.numbers if number.letter == "V" and number.unit]
    return any(kind and kind.unit.name == "mW/cm**2" for kind in kinds)


def _lead(sentence: Sentence, number: Number) -> str:
    """The words before the list that the number is in."""
    first = number
    for other in reversed(sentence.numbers):
        if other.position < first.position:
            if other.list_start != number.list_start or (other.unit != number.unit and other.letter == "V"):
                break
            first = other
    return sentence.before(first, 10)


def find_conditions(text: str, sentence: Sentence, values: Sequence[Number]) -> list[Condition]:
    found: list[Condition] = []
    last: Number | None = None
    for number in sentence.numbers:
        kind = _kind(sentence, number) if number.letter in "QV" and not number.fault else None
        if kind is None:
            continue
        lead = _lead(sentence, number)
        introduced = _INTRODUCED.search(lead)
        if number in values and not (introduced and "N" in introduced[0]):
            continue
        continues = last is not None and bool(_CONTINUES.fullmatch(sentence.between(last, number)))
        is_beside = _BESIDE_VALUE.search(lead) or _BESIDE_NAME.search(f"{lead} # {sentence.after(number, 2)}")
        bracketed = is_beside and not any(
            value.unit == number.unit or kind.unit.dimension in _dimensions(value.unit) for value in values
        )
        host = next((other for other in sentence.numbers if other.position == number.position - 2), None)
        is_anothers = not continues and host is not None and host is not last and host.letter != "A"
        is_anothers = is_anothers and host not in values and lead.endswith((" at", " after"))
        if (
            is_anothers
            or _PROCESSED.search(lead)
            or not (introduced or continues or bracketed or kind.property.name in ("humidity", "pH"))
        ):
            continue
        reading = read(number, kind if kind.unit.name else None)
        if reading.unit is None:
            continue
        written = number.written(text)
        if kind.property.name == "humidity" and (suffix := _HUMIDITY_SUFFIX.match(text, number.end)):
            written += suffix[0]
        elif kind is _PH:
            written = f"pH {written}"
        unit = "C" if kind.property.name == "C-rate" else reading.unit
        fields = _fields(kind.property.name, written, reading.value, reading.low, reading.high, unit)
        found.append(Condition(number.start, fields, found[-1].group if continues else number.start))
        last = number
    if not _TRIGGERS.isdisjoint(sentence.words):
        for match in _IN_WORDS.finditer(text, sentence.start, sentence.end):
            restated = any(c.fields["name"] == match.lastgroup and 0 < c.start - match.end() < 4 for c in found)
            if not restated and not _PROCESSED.search(text[max(match.start() - 30, 0) : match.start()].lower()):
                found.append(Condition(match.start(), _fields(str(match.lastgroup), match[0]), match.start()))
        found.sort(key=lambda condition: condition.start)
    return found


def _fields(
    name: str,
    text: str,
    value: float | None = None,
    low: float | None = None,
    high: float | None = None,
    unit: str | None = None,
) -> dict[str, Any]:
    return {"name": name, "text": text, "value": value, "low": low, "high": high, "unit": unit}


def _dimensions(unit: str) -> list[object]:
    return [reading.dimension for reading in written_units(unit)[:1]]


def _kind(sentence: Sentence, number: Number) -> Entry | None:
    if not number.unit:
        return _PH if _PH_BEFORE.search(sentence.before(number, 5)) else None
    if number.unit == "C" and number.measures[-1].number <= 20:
        return _C_RATE
    kind = _kind_of_unit(number.unit)
    if kind and kind.property.name == "humidity":
        humid = _HUMIDITY_AFTER.match(sentence.after(number, 4)) or _HUMIDITY_BEFORE.search(sentence.before(number, 5))
        return kind if humid else None
    return kind


@lru_cache(maxsize=4096)
def _kind_of_unit(unit: str) -> Entry | None:
    dimensions = _dimensions("°C" if unit == "C" else unit)
    kinds = [entry for entry in _entries() if entry.unit.dimension in dimensions]
    if len(kinds) > 1 and "Hz" not in unit:  # Hz and 1/s are one dimension.
        return kinds[-1]
    return kinds[0] if kinds else None


@cache
def _entries() -> tuple[Entry, ...]:
    return tuple(Entry(Property(name, unit=unit), named_unit(unit) or PURE_NUMBER) for name, unit in _KINDS)


_PH = Entry(Property("pH"), PURE_NUMBER)
_C_RATE = Entry(Property("C-rate"), PURE_NUMBER)
