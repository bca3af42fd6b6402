"""Whether a unit could belong to a property, judged without a unit registry. Extraction checks the dimension."""

import re
from functools import lru_cache

from annotation.quantities import Quantity
from annotation.quantities.units import readings
from guidelines.properties import Property

BARE, PERCENT, TEMPERATURE, PRESSURE, SETTING, DERIVED = (
    "bare",
    "percent",
    "temperature",
    "pressure",
    "setting",
    "derived",
)

_KINDS = re.compile(
    r"(?P<temperature>deg[CF]|m?K)|(?P<percent>percent|(?:wt|mol|vol|at)%)|(?P<angle>degree)|"
    r"(?P<length>[kcmunp]?m|angstrom)|(?P<pressure>[GMkh]?Pa|[kM]?psi)|(?P<voltage>[kmu]?V)|(?P<energy>[Mkm]?eV)|"
    r"(?P<setting>[munpf]?s|min|h|day|week|month|year|cycle|[TGMkm]?Hz|[kmu]?g|[mu]?L|[mun]?M|m?mol|rpm|k?Gy|m?T|"
    r"[km]?W|ppm|eq|phr|[Mkm]?bar|atm|m?torr)"
)


@lru_cache(maxsize=4096)
def unit_kind(unit: str) -> str:
    if not unit:
        return BARE
    reading = next(iter(readings(unit)), ((unit, 1),))
    kind = _KINDS.fullmatch(reading[0][0]) if len(reading) == 1 and reading[0][1] == 1 else None
    return (kind and kind.lastgroup) or DERIVED


def may_measure(quantity: Quantity, row: Property) -> bool:
    kind, expected = unit_kind(quantity.unit), unit_kind(row.unit)
    if kind == BARE and (expected in (BARE, PERCENT) or row.unit == "g/mol"):
        scale = 100 if expected == PERCENT else 1  # a share given as a fraction of one
        return all(row.low <= measure.number * scale <= row.high for measure in quantity.measures)
    return kind == expected or (kind == "energy" and row.unit == "kJ/mol")
