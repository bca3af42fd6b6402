"""CSV, TSV and Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import IO

from guidelines.errors import UserError
from guidelines.tables import (
    LONGEST_HEADING,
    SEPARATORS,
    Header,
    MissingColumnsError,
    Row,
    column_key,
    delimited_rows,
    find_separator,
    first_rows,
    keyed_rows,
)
from workbench.corpus.limits import MEGABYTE, WORKBOOK_BYTES
from workbench.corpus.readers.broken_rows import mend_rows
from workbench.corpus.readers.entries import KNOWN, Entry, cell_text, no_text_column, text_keys, to_entry

_FIELD_PER_ROW = re.compile(r'^"TITLE",.*\n(?:.*\n)*?"(?:AUTHOR NAMES|SOURCE|ABSTRACT)",".{20}', re.M)
_SCRIPT_TAGS = {"subscript": "sub", "superscript": "sup"}


def looks_like_table(head: str, text_column: str | None) -> bool:
    """Whether some row names a known column among others, above a row as wide as itself."""
    known = set(_header(text_column).known)
    return any(
        len(header) > 1
        and len(below) - len(header) in ((0, 1, -1) if len(header) > 3 else (0,))
        and max(map(len, header)) <= LONGEST_HEADING
        and not known.isdisjoint(map(column_key, header))
        for separator in SEPARATORS
        for (_, header), (_, below) in pairwise(first_rows(head, separator))
    )


def has_tabbed_columns(head: str) -> bool:
    """Whether it is a table, though none of its headings is known."""
    rows = [cells for _, cells in first_rows(head, "\t")][:5]
    return (
        len({len(cells) for cells in rows}) == 1
        and len(rows[0]) > 1
        and all(0 < len(heading) <= LONGEST_HEADING for heading in rows[0])
    )


def read_delimited(lines: Iterable[str], head: str, text_column: str | None) -> Iterator[Entry]:
    if _FIELD_PER_ROW.search(head[:20_000]):
        return _field_per_row(delimited_rows(lines, ","), text_column)
    separator = find_separator(head, _header(text_column))
    return _tables([("line", delimited_rows(lines, separator))], text_column, separator)


def read_xlsx(stream: IO[bytes], text_column: str | None) -> Iterator[Entry]:
    import openpyxl

    try:
        parts = zipfile.ZipFile(stream).infolist()
        if not any(part.filename.startswith("xl/") for part in parts):
            raise UserError("it is a zip archive but not an Excel workbook. Unpack it, and import the folder.")
        if sum(part.file_size for part in parts) > WORKBOOK_BYTES:
            raise UserError(f"it unpacks to more than {WORKBOOK_BYTES // MEGABYTE} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # of styles, which do not matter here
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, rich_text=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some exporters state them wrongly
        yield from _tables((_sheet(sheet.title, sheet.values) for sheet in book.worksheets), text_column)
    except (zipfile.BadZipFile, LookupError, ValueError, TypeError, SyntaxError) as error:
        raise UserError(f"the workbook is damaged ({error}). Export it again.") from error


def read_xls(stream: IO[bytes], text_column: str | None) -> Iterator[Entry]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        yield from _tables(
            (_sheet(sheet.name, sheet.to_python(skip_empty_area=False)) for sheet in sheets), text_column
        )
    except CalamineError as error:
        raise UserError(f"it cannot be read as an Excel workbook ({error}). Save it as CSV.") from error


def _header(text_column: str | None) -> Header:
    texts = set(text_keys(text_column))
    return Header(KNOWN | texts, lambda keys: not texts.isdisjoint(keys))


def _sheet(name: str, rows: Iterable[Iterable[object]]) -> tuple[str, Iterator[Row]]:
    return f"{name}, row", ((number, [_cell(value) for value in row]) for number, row in enumerate(rows, 1))


def _cell(value: object) -> str:
    text = "".join(map(_run, value)) if isinstance(value, list) else cell_text(value)
    return text.replace("_x000D_", "")


def _run(run: object) -> str:
    """One stretch of a formatted cell. Without its superscript, 10⁵ would read as 105."""
    tag = _SCRIPT_TAGS.get(getattr(getattr(run, "font", None), "vertAlign", ""))
    return f"<{tag}>{run}</{tag}>" if tag else str(run)


def _tables(
    tables: Iterable[tuple[str, Iterable[Row]]], text_column: str | None, separator: str = ""
) -> Iterator[Entry]:
    """The entries of every table that has abstracts; a workbook, which has no separator, often has other sheets too."""
    texts, found = text_keys(text_column), False
    columns: Collection[str] = ()
    for name, rows in tables:
        try:
            header, doubtful = _header(text_column), set[int]()
            for row in keyed_rows(mend_rows(rows, separator, header, texts, doubtful) if separator else rows, header):
                # In Web of Science's own table, ID holds keywords.
                fields = row.cells | {"id": ""} if "ab" in row.cells and "pt" in row.cells else row.cells
                entry = to_entry(f"{name} {row.line}", fields, texts)
                if separator and row.overflows:
                    entry = replace(entry, fault="more cells than the header (unquoted separator)")
                elif row.line in doubtful:
                    entry = replace(entry, fault="one row or two (unquoted line break, or missing separators)")
                yield entry
            found = True
        except MissingColumnsError as error:
            columns = max(columns, error.headings, key=len)
    if not found:
        raise no_text_column(columns, text_column)


def _field_per_row(rows: Iterable[Row], text_column: str | None) -> Iterator[Entry]:
    """Embase's other layout: each row is a field's name and its values, and a title starts a record."""
    start, fields = 0, dict[str, str]()
    for line, cells in rows:
        if cells[:1] == ["TITLE"]:
            if start:
                yield to_entry(f"line {start}", fields, text_keys(text_column))
            start, fields = line, {}
        if cells:
            fields[column_key(cells[0])] = " ".join(cells[1:])
    yield to_entry(f"line {start}", fields, text_keys(text_column))
