"""Comparing values in whichever unit a person asks for."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.quantities.plain import PlainText
from annotation.quantities.vocabulary import SHARES
from extraction.units import Unit, conversion, named_unit, written_units
from guidelines.errors import UserError

SIGNS = {"degC": "°C", "degF": "°F", "percent": "%", "degree": "°", "ohm": "Ω"}
_SUPERSCRIPTS = str.maketrans("0123456789-.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻˙")


def readable_unit(unit: str) -> str:
    """`uA/cm**2` as µA/cm²."""
    unit = re.sub(r"[A-Za-z]+", lambda name: SIGNS.get(name[0], name[0]), unit)
    unit = re.sub(r"\bu(?=[A-Zmgs])", "µ", unit)
    return re.sub(r"\*\*(-?[\d.]+)", lambda power: power[1].translate(_SUPERSCRIPTS), unit).replace("*", "·")


def converts(name: str, target: Unit | None) -> bool:
    """A pure number is no percentage here, nor is wt% mol%, although all have one dimension."""
    if target is None or (source := named_unit(name)) is None:
        return False
    if source.name in SHARES and target.name in SHARES:
        return source.name == target.name
    return source.dimension == target.dimension and bool(source.name) == bool(target.name)


def choose_unit(property: str, typed: str | None, usual: Sequence[str]) -> Unit | None:
    """`usual` are the units of whatever `property` may stand for. None if it stands for nothing."""
    units = [unit for name in dict.fromkeys(usual) if (unit := named_unit(name)) is not None]
    choices = " or ".join(readable_unit(unit.name) or "a pure number" for unit in units)
    if not typed:
        if len(units) > 1:
            raise UserError(f"{property} may be in {choices}. Give the unit, or the property's full name.")
        return units[0] if units else None
    # Read as a unit in an abstract is, and not by Pint, which works out whatever arithmetic it is handed.
    plain = PlainText(typed, 0, len(typed)).text.replace("**", "^").replace("*", " ")
    readings = [unit for unit in units if typed in (unit.name, readable_unit(unit.name))]
    readings += written_units(plain) if plain.strip() else ()
    if not readings:
        raise UserError(f"The unit {typed!r} is not known. Write it like MPa, K or mS/cm.")
    fitting = [reading for reading in readings if not units or any(converts(unit.name, reading) for unit in units)]
    if not fitting:
        raise UserError(f"{property} is given as {choices}, which does not convert to {typed}.")
    return fitting[0]


def converted(
    numbers: NDArray[np.float64], units: pd.Categorical, target: Unit, is_difference: bool
) -> NDArray[np.float64]:
    """NaN where a number's unit does not convert."""
    # One place more than there are units, for the code -1 of a value that was not read.
    scales, offsets = np.full((2, len(units.categories) + 1), np.nan)
    for code in np.flatnonzero(np.bincount(units.codes[units.codes >= 0])):
        if converts(units.categories[code], target) and (source := named_unit(units.categories[code])):
            step = conversion(source, target, of_differences=is_difference)
            scales[code], offsets[code] = step.scale, step.offset
    with np.errstate(over="ignore", invalid="ignore"):
        result: NDArray[np.float64] = numbers * scales[units.codes] + offsets[units.codes]
        result = result.round(9) if np.nan_to_num(offsets).any() else result
    result[np.isinf(result)] = np.nan
    return result
