"""Dimensions and conversions. Pint is asked once for each unit name, and never again for each value."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from annotation.quantities.units import Reading, readings

if TYPE_CHECKING:
    import pint

Dimension = frozenset[tuple[str, float]]

_TEMPERATURE = frozenset({("[temperature]", 1)})
_DEFINITIONS = (
    "sq = 1",
    "eq = mol",
    "LMH = L / m**2 / h",
    "Barrer = 3.348e-16 * mol / m / s / Pa",
    "GPU = 3.348e-10 * mol / m**2 / s / Pa",
    "mL_STP = mol / 22414",
    "L_STP = 1000 * mL_STP",
    "RIU = [refractive_index]",
    "emu = 1e-3 * A * m**2",
    "arc = [angle]",
    "repetition = [repetition]",
    "tenfold = [tenfold]",
    "bel_tenth = [level]",
)
# Where the field means something else by a name than Pint does, or Pint would let a unit vanish into a pure number.
_MEANINGS = {
    **dict.fromkeys(("wt%", "mol%", "vol%", "at%", "phr"), "percent"),
    **dict.fromkeys(("Da", "dalton"), "g/mol"),
    **dict.fromkeys(("kDa", "kilodalton"), "kg/mol"),
    "MDa": "Mg/mol",
    "degree": "arc",
    "cycle": "repetition",
    "decade": "tenfold",
    "dB": "bel_tenth",
}
_MULTIPLES = {
    **dict.fromkeys(("rad", "radian"), (math.degrees(1), "arc")),
    "ppb": (1e-3, "ppm"),
    "denier": (1 / 9, "tex"),
}
_FRACTIONS = {"wt%": "g/g", "vol%": "L/L", "mol%": "mol/mol"}
"""A share over percent is that share as a fraction, such as w/w."""


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    name: str
    """As records spell it."""
    dimension: Dimension
    scale: float
    offset: float = 0.0
    """The zero of a temperature scale, in kelvins."""
    is_compound: bool = False


@dataclass(frozen=True, slots=True)
class Conversion:
    unit: str
    scale: float = 1.0
    offset: float = 0.0

    def value(self, number: float) -> float:
        if self.scale == 1 and not self.offset:
            return number
        converted = number * self.scale + self.offset
        return _tidy(round(converted, 9) if self.offset else converted)

    def difference(self, number: float) -> float:
        """For errors and differences, which a temperature scale's zero does not move."""
        return _tidy(number * self.scale)


PURE_NUMBER = Unit("", frozenset(), 1.0)


def conversion(source: Unit, target: Unit, *, of_differences: bool = False) -> Conversion:
    offset = 0.0 if of_differences else (source.offset - target.offset) / target.scale
    return Conversion(target.name, source.scale / target.scale, offset)


@lru_cache(maxsize=4096)
def written_units(text: str) -> tuple[Unit, ...]:
    """What a unit in running text may mean, the likeliest first; nothing if it is not known."""
    if not text:
        return (PURE_NUMBER,)
    return tuple(_unit(_spell(reading), reading) for reading in readings(text))


@lru_cache(maxsize=4096)
def named_unit(name: str) -> Unit | None:
    """A unit as a record or the property table spells it; None if it is not known."""
    if not name:
        return PURE_NUMBER
    if name in _MEANINGS or name in _MULTIPLES:
        return _unit(name, ((name, 1),))
    try:
        parts: Mapping[str, Any] = _registry().parse_units_as_container(name, as_delta=False)
        return _unit(name, tuple((part, float(exponent)) for part, exponent in parts.items()))
    except Exception:  # Pint's parser lets errors of many classes through, from its tokenizer too.
        return next(iter(written_units(name)), None)


def _unit(name: str, reading: Reading) -> Unit:
    scale = 1.0
    powers: dict[str, float] = {}
    for part, exponent in reading:
        size, dimension, _ = _base(part)
        scale *= size**exponent
        for axis, power in dimension:
            powers[axis] = powers.get(axis, 0) + power * exponent
    alone = len(reading) == 1 and reading[0][1] == 1
    dimension = frozenset((axis, power) for axis, power in powers.items() if power)
    return Unit(name, dimension, scale, _base(reading[0][0])[2] if alone else 0.0, not alone)


@cache
def _base(name: str) -> tuple[float, Dimension, float]:
    """A unit's size in root units, its dimension and its zero."""
    registry: Any = _registry()
    times, meaning = _MULTIPLES.get(name) or (1.0, _MEANINGS.get(name, name))
    units = registry.UnitsContainer({meaning: 1}) if meaning.isalpha() else registry.parse_units_as_container(meaning)
    dimension = frozenset(registry.get_dimensionality(units).items())
    zero = registry.convert(0.0, meaning, "K") if dimension == _TEMPERATURE else 0.0
    return times * registry.get_root_units(units, check_nonmult=False)[0], dimension, zero


def _spell(reading: Reading) -> str:
    if reading[1:] == (("percent", -1),) and reading[0][0] in _FRACTIONS:
        return _FRACTIONS[reading[0][0]]
    above = [name if power == 1 else f"{name}**{power:g}" for name, power in reading if power > 0]
    below = [name if power == -1 else f"{name}**{-power:g}" for name, power in reading if power < 0]
    return "/".join(["*".join(above) or "1", *below])


def _tidy(number: float) -> float:
    """Without the noise of binary arithmetic: 0.3, not 0.30000000000000004."""
    return float(f"{number:.12g}") + 0.0


@cache
def _registry() -> "pint.UnitRegistry[float]":
    import pint

    registry: pint.UnitRegistry[float] = pint.UnitRegistry()
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry
