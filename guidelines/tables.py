"""Tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from guidelines.errors import UserError

# Tab comes first so that it wins for a table of one column, whose cells may hold commas.
SEPARATORS = "\t,;|"
HEADER_WITHIN_ROWS = 50
LONGEST_HEADING = 100
_NUMBER = re.compile(r"-?\d[\d.,]*")
csv.field_size_limit(2**31 - 1)

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


def column_key(heading: str) -> str:
    """One spelling for "Standard Name", "standard-name" and "standard_name"."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


class MissingColumnsError(Exception):
    def __init__(self, headings: Sequence[str]) -> None:
        self.headings = headings


@dataclass(frozen=True)
class Header:
    """What a table's header is known by."""

    known: Collection[str]
    """The keys of the columns that it may name."""
    suffices: Callable[[Collection[str]], bool]

    def merit(self, cells: Sequence[str]) -> tuple[int, bool, int]:
        """A title or a row of data may hold a column's name too, but the header holds most."""
        if any(len(cell.strip()) > LONGEST_HEADING for cell in cells):
            return 0, False, 0
        keys = {key for cell in cells if (key := column_key(cell))}
        if any(_NUMBER.fullmatch(cell.strip()) for cell in cells):
            # Among numbers, N2 and Ti are data, not a database's two-letter headings.
            keys = {f"{key}?" if len(key) <= 2 else key for key in keys}
        named = len(keys.intersection(self.known))
        return named, self.suffices(keys), min(len(keys), 2) if named else len(keys)


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: dict[str, str]
    overflows: bool
    """It has more cells than the header, so its cells may be under the wrong columns."""


def delimited_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    source, again, taken, line = iter(lines), deque[str](), list[str](), 1

    def feed() -> Iterator[str]:
        while text := (again.popleft() if again else next(source, "")):
            taken.append(text)
            yield text

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield line, cells
                line += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            is_cut_off = "end of data" in str(error)
            if separator != "\t" and (is_cut_off or len(taken) > 1):
                raise UserError(
                    f"the row on line {line} has a quotation mark that is not closed, or text after a closing one. "
                    'Put the whole cell in quotation marks, and double ("") those inside it.'
                ) from error
        # Databases write tab-separated files without quoting, and now and then fail to double a mark in a CSV file.
        quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
        yield line, next(csv.reader(taken[:1], delimiter=separator, skipinitialspace=True, quoting=quoting))
        line += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def first_rows(head: str, separator: str) -> list[Row]:
    """The top of a table from the first part of its text, which may stop in the middle of a row."""
    rows = csv.reader(io.StringIO(head, newline=None), delimiter=separator, skipinitialspace=True)
    return list(islice(_filled(enumerate(rows, 1)), HEADER_WITHIN_ROWS))


def find_separator(head: str, sought: Header) -> str:
    def merit(separator: str) -> tuple[int, ...]:
        return max(((*sought.merit(cells), len(cells)) for _, cells in first_rows(head, separator)), default=())

    return max(SEPARATORS, key=merit)


def split_at_header(rows: Iterable[Row], sought: Header) -> tuple[Row, Iterator[Row]]:
    """The header, and the rows below it that are not empty."""
    rows = _filled(rows)
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    header_line, header = max(top, key=lambda row: sought.merit(row[1]), default=(0, []))
    if not sought.merit(header)[1]:
        raise MissingColumnsError([cell.strip()[:LONGEST_HEADING] for cell in header if cell.strip()])
    return (header_line, header), (row for row in chain(top, rows) if row[0] > header_line)


def keyed_rows(rows: Iterable[Row], sought: Header) -> Iterator[TableRow]:
    """The rows below the header, with stripped cells under their column keys."""
    (_, header), below = split_at_header(rows, sought)
    keys = [column_key(cell) for cell in header]
    for line, cells in below:
        if cells != header:
            keyed = dict.fromkeys(keys, "")
            for key, cell in zip(keys, cells, strict=False):
                keyed[key] = keyed[key] or cell.strip()
            yield TableRow(line, keyed, any(cell.strip() for cell in cells[len(keys) :]))


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(cell.strip() for cell in row[1]))
