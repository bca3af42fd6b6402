"""A value's numbers in its property's standard unit, or the reason why they cannot be given."""

import math
from dataclasses import dataclass
from functools import lru_cache

from annotation.quantities import Measure
from annotation.quantities.grammar import FLATTENED_POWERS
from extraction.properties import Entry, Meaning
from extraction.sentence import Number
from extraction.units import PURE_NUMBER, Conversion, Unit, conversion, named_unit, written_units
from extraction.usual_units import is_difference


@dataclass(slots=True)
class Reading:
    value: float | None = None
    low: float | None = None
    high: float | None = None
    uncertainty: float | None = None
    unit: str | None = None
    flag: str | None = None


@lru_cache(maxsize=16384)
def fitting(entries: tuple[Entry, ...], unit: str) -> tuple[Entry, ...]:
    """The properties that can be measured in this unit, by its likeliest reading that suits any of them."""
    for candidate in _candidates(unit):
        if found := tuple(entry for entry in entries if _suits(candidate, entry)):
            return found
    return ()


def entries_for(meaning: Meaning, number: Number) -> tuple[Entry, ...]:
    """Like `fitting`, for a number that may be bare, or may only seem to share the unit of the next."""
    found = fitting(meaning.entries, number.unit)
    if not found and number.measures and number.measures[-1].borrows_unit:
        return fitting(meaning.entries, "")
    return found


def is_other_property(meaning: Meaning, number: Number) -> bool:
    """For a value that fits none of a name's properties: whether the name may mean one that the table lacks."""
    return not meaning.entries or meaning.is_doubtful or (meaning.is_general and is_compound(number.unit))


def is_compound(unit: str) -> bool:
    return any(reading.is_compound for reading in written_units(unit)[:1])


def read(number: Number, entry: Entry | None, related: tuple[Entry, ...] = ()) -> Reading:
    """Without an entry the unit stays as written, in the letter case that suits the `related` properties."""
    if number.fault:
        return Reading(flag=number.fault)
    units = [measure.unit or number.unit for measure in number.measures]
    if entry is not None and not fitting((entry,), number.unit):
        units = [""] * len(units)
    target = entry.unit if entry else _likeliest(units[-1], related)
    steps = [_conversion(unit, entry, target) if target else Conversion(unit) for unit in units]
    if None in steps or (target is None and len(set(units)) > 1):
        return Reading(flag="the ends of the range have units that do not agree")
    ends = [step.value(measure.number) for step, measure in zip(steps, number.measures, strict=True) if step]
    if entry and (own := number.measures[0].unshared) and len(ends) == 1 and steps[0]:
        # A list may hold different properties, as in "a PDI and Mn of 1.2 and 3 × 10^4".
        ends = ends if _is_plausible(ends[0], entry) else [steps[0].value(own)]
    if entry and entry.unit.name == "percent" and not units[-1] and max(ends) > 100:
        return Reading(flag="it has no unit")
    if entry and len(ends) == 2 and (power := _lost_power(number.measures, steps[0], entry)):
        if all(_is_plausible(end, entry) for end in ends):
            return Reading(flag="it may be a range or a power of ten")
        ends = [power]
    if entry and len(ends) == 1 and (power := _flattened_power(number.measures[0], steps[0], entry)):
        if not _is_plausible(ends[0], entry):
            ends = [power]
        elif number.measures[0].number > 1000:
            return Reading(flag="it may be a power of ten that lost its superscript")
    if not all(map(math.isfinite, ends)):
        return Reading(flag="the number is too large")
    reading = Reading(unit=target.name if target else units[-1])
    if len(ends) == 1:
        reading.value = ends[0]
        reading.uncertainty = _uncertainty(number.measures[0], steps[0], entry, target)
    else:
        reading.low, reading.high = sorted(ends)
    if entry and not all(_is_plausible(end, entry) for end in ends):
        row = entry.property
        reading.flag = f"implausible: outside {row.low:g} to {row.high:g} {row.unit}".rstrip()
    return reading


def _likeliest(written: str, related: tuple[Entry, ...]) -> Unit | None:
    units = written_units(written)
    recased = (unit for unit in units if unit.name.lower() == units[0].name.lower())
    suited = (unit for unit in recased if any(unit.dimension == entry.unit.dimension for entry in related))
    return next(suited, units[0] if units else None)


def _candidates(unit: str) -> tuple[Unit, ...]:
    """Pint knows rarer units than running text is searched for."""
    return written_units(unit) or tuple(filter(None, [named_unit(unit) if unit.isalpha() and len(unit) < 20 else None]))


def _suits(unit: Unit, entry: Entry) -> bool:
    if unit is PURE_NUMBER:
        # Relative molar masses are bare by convention, and a percentage may be given as a fraction.
        is_fraction = entry.unit.name == "percent" and entry.property.high <= 100
        return entry.unit is PURE_NUMBER or is_fraction or entry.unit.dimension == _molar_mass().dimension
    if entry.unit is PURE_NUMBER and not unit.is_compound:
        return not unit.dimension and entry.property.high <= 1
    return unit.dimension == entry.unit.dimension


@lru_cache(maxsize=4096)
def _conversion(written: str, entry: Entry | None, target: Unit) -> Conversion | None:
    if entry is None:
        sources = [unit for unit in written_units(written) if unit.dimension == target.dimension]
    elif not written and target.dimension:
        sources = [_molar_mass()]
    else:
        sources = [unit for unit in _candidates(written) if _suits(unit, entry)]
    differences = entry is not None and is_difference(entry.property.name)
    return conversion(sources[0], target, of_differences=differences) if sources else None


def _uncertainty(measure: Measure, step: Conversion | None, entry: Entry | None, target: Unit | None) -> float | None:
    if measure.uncertainty is None or step is None or not math.isfinite(measure.uncertainty):
        return None
    if measure.uncertainty_unit == "%" and target and target.dimension:
        return step.difference(abs(measure.number) * measure.uncertainty / 100)
    if measure.uncertainty_unit:
        step = _conversion(measure.uncertainty_unit, entry, target) if target else None
    return step.difference(measure.uncertainty) if step else None


def _lost_power(measures: tuple[Measure, ...], step: Conversion | None, entry: Entry) -> float | None:
    """What "10-12" is as a power of ten that lost its superscript, if the property can be that small."""
    ten, exponent = measures
    if step and ten.number == 10 and exponent.number in range(10, 21) and exponent.start - ten.end <= 2:
        power = step.value(10.0**-exponent.number)
        if ten.end - ten.start == 2 and entry.property.low > 0 and _is_plausible(power, entry):
            return power
    return None


def _flattened_power(measure: Measure, step: Conversion | None, entry: Entry) -> float | None:
    """What "106" is as 10^6, if the property can be that large."""
    if step and measure.number in FLATTENED_POWERS and measure.uncertainty is None:
        power = step.value(10.0 ** FLATTENED_POWERS[measure.number])
        return power if measure.number > 103 and _is_plausible(power, entry) else None
    return None


def _is_plausible(number: float, entry: Entry) -> bool:
    return entry.property.low <= number <= entry.property.high


def _molar_mass() -> Unit:
    return written_units("g/mol")[0]
