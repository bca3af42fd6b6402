"""Measured values of known structures, as a predictor is trained on them, and reading them from a CSV file."""

import io
import math
import re
from collections.abc import Collection
from contextlib import suppress

from pydantic import BaseModel

from guidelines.errors import UserError
from guidelines.files import decoded
from guidelines.tables import (
    Header,
    MissingColumnsError,
    TableRow,
    column_key,
    delimited_rows,
    find_separator,
    first_rows,
    keyed_rows,
)

FEWEST_STRUCTURES = 20
LARGEST_VALUE = 1e100
_SMILES = re.compile(r"(?:^|_)p?smiles?(?:_|$)")
_NAMES = ("polymer", "name", "polymer_name", "material")
_NUMBERING = re.compile(r"(?:|id|.*_id|index|no|number|row|year|unnamed_\d+)")
_BRACKETED = re.compile(r"\(([^()]+)\)|\[([^\[\]]+)\]")
_HEADER = Header(("smiles", "psmiles", *_NAMES), lambda keys: any(map(_SMILES.search, keys)))


class Measurement(BaseModel):
    name: str
    smiles: str
    value: float


class Measurements(BaseModel):
    property: str
    unit: str
    source: str
    rows: list[Measurement]
    skipped: list[str] = []
    """What was left out, and why."""

    def require_enough(self, structures: int, skipped: list[str]) -> None:
        if structures < FEWEST_STRUCTURES:
            left_out = f" Rows left out: {len(skipped):,}. The first: {skipped[0]}" if skipped else ""
            raise UserError(
                f"Too few points to train on: {self.property} is known for {structures} "
                f"structure{'s' * (structures != 1)} in {self.source}, and at least {FEWEST_STRUCTURES} are needed. "
                f"Give a SMILES to polymers that lack one, extract more abstracts, or use a larger CSV file.{left_out}"
            )


def read_measurements(name: str, content: bytes, column: str = "", property: str = "", unit: str = "") -> Measurements:
    """`property` names what the values are, and picks its rows from a table that has a column of that name."""
    # Structures and numbers are ASCII, so a byte that is not Unicode can spoil only a name.
    stream = decoded(io.BytesIO(content), content)
    stream.reconfigure(errors="replace")
    text = stream.read()
    try:
        separator = find_separator(text, _HEADER)
        rows = list(keyed_rows(delimited_rows(io.StringIO(text), separator), _HEADER))
    except MissingColumnsError as error:
        raise UserError(f"{name} has no column named SMILES. It must be a CSV file with a header.") from error
    except UserError as error:
        raise UserError(f"{name}: {error}") from error
    if not rows:
        raise UserError(f"{name} has no rows below its header.")
    if property and "property" in rows[0].cells:
        known = _distinct(rows, "property")
        rows = [row for row in rows if row.cells["property"].casefold() == property.casefold()]
        if not rows:
            raise UserError(f"{name} has no rows of {property}. Its properties: {', '.join(known)}.")
    top = [cell.strip() for _, cells in first_rows(text, separator) for cell in cells]
    headings = {key: next(cell for cell in top if column_key(cell) == key) for key in rows[0].cells if key}
    values = _value_column(name, rows, headings, column, separator)
    structures = min(filter(_SMILES.search, headings), key=len)
    names = next((key for key in _NAMES if key in headings), structures)
    in_heading = _BRACKETED.search(headings[values])
    found = Measurements(
        property=property
        or _only(name, rows, "property", "Name one as the property.")
        or " ".join(_BRACKETED.sub("", headings[values]).split()),
        unit=_only(name, rows, "unit", "Convert them to one.") or unit or (in_heading[0][1:-1] if in_heading else ""),
        source=name,
        rows=[],
    )
    for row in rows:
        if row.overflows:
            found.skipped.append(f"Line {row.line} has more cells than the header.")
        elif (value := _number(row.cells[values], separator)) is None:
            found.skipped.append(f"Line {row.line}: “{row.cells[values][:40]}” is not a number.")
        else:
            smiles = row.cells[structures]
            found.rows.append(Measurement(name=row.cells[names] or f"Line {row.line}", smiles=smiles, value=value))
    return found


def _value_column(name: str, rows: list[TableRow], headings: dict[str, str], column: str, separator: str) -> str:
    numeric = [
        key
        for key in headings
        if not _NUMBERING.fullmatch(key) and any(_number(row.cells[key], separator) is not None for row in rows)
    ]
    if column_key(column) in headings:
        return column_key(column)
    if not column and "median" in numeric:
        return "median"
    if not column and len(numeric) == 1:
        return numeric[0]
    if not numeric:
        raise UserError(f"{name} has no column of numbers to predict. Put the values in one, without their unit.")
    fault = f"no column named {column}" if column else "several columns of numbers"
    raise UserError(f"{name} has {fault}. Name the column to predict: {', '.join(headings[key] for key in numeric)}.")


def _only(name: str, rows: list[TableRow], column: str, advice: str) -> str:
    found = _distinct(rows, column)
    if len(found) > 1:
        raise UserError(f"{name} holds more than one {column}: {', '.join(list(found)[:10])}. {advice}")
    return next(iter(found), "")


def _distinct(rows: list[TableRow], column: str) -> Collection[str]:
    return dict.fromkeys(filter(None, (row.cells.get(column) for row in rows)))


def _number(cell: str, separator: str) -> float | None:
    with suppress(ValueError):
        # Spreadsheets that write a decimal comma separate cells with semicolons.
        number = float((cell.replace(",", ".") if separator == ";" else cell).replace("−", "-"))
        if math.isfinite(number) and abs(number) < LARGEST_VALUE:
            return number
    return None
