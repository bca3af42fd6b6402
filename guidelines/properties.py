"""The table of properties: what each is called, its standard unit and its plausible range."""

import math
from dataclasses import dataclass

from guidelines.errors import UserError
from guidelines.files import read_table
from guidelines.loader import Guidelines

PROPERTIES_FILE = "properties.csv"


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    synonyms: tuple[str, ...] = ()
    """Other names. Properties may share one; the value's unit then decides between them."""
    symbols: tuple[str, ...] = ()
    """Symbols and abbreviations, with subscripts written as `T_{g}`."""
    unit: str = ""
    """As Pint spells it; empty for a pure number."""
    low: float = -math.inf
    high: float = math.inf
    cues: tuple[str, ...] = ()
    """Strings whose presence in an abstract favours this property over others of the same name and dimension."""


def load_properties(guidelines: Guidelines) -> tuple[Property, ...]:
    """In the table's order, which is the order of preference among properties that share a name and a dimension."""
    path = guidelines.folder / PROPERTIES_FILE
    if not path.exists():
        return ()
    properties: dict[str, Property] = {}
    for line, row in read_table(path, ["name", "unit"]):
        name = row["name"].strip()
        if not name:
            continue
        where = f"{path}, line {line}"
        if None in row:
            raise UserError(f"{where} has more cells than there are columns. Separate synonyms with |, not commas.")
        if name.casefold() in properties:
            raise UserError(f"{where}: {name} is in the table twice. Merge the rows, or give one another name.")
        low, high = _limit(row.get("min", ""), -math.inf, where), _limit(row.get("max", ""), math.inf, where)
        if not low <= high:
            raise UserError(f"{where}: min ({low:g}) must not be above max ({high:g}).")
        synonyms, symbols, cues = (_items(row.get(column, "")) for column in ("synonyms", "symbols", "cues"))
        properties[name.casefold()] = Property(name, synonyms, symbols, row["unit"].strip(), low, high, cues)
    return tuple(properties.values())


def _items(cell: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in cell.split("|") if item.strip())


def _limit(cell: str, default: float, where: str) -> float:
    try:
        return float(cell.replace("−", "-")) if cell.strip() else default
    except ValueError:
        raise UserError(f"{where}: {cell!r} is not a number. Write limits like -120, 0.5 or 1e-9.") from None
