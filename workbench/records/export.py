"""Writing records, or any other table, as a stream of bytes."""

import csv
import io
import json
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.search.query import Query
from workbench.spreadsheets import as_text
from workbench.store.records import count_records, decoded, rows_by_key
from workbench.workspace import Workspace

Columns = dict[str, str]
"""Each name with its type: TEXT, INTEGER or REAL."""
Rows = Iterable[dict[str, Any]]
Stream = Generator[bytes, None, None]
EXCEL_ROWS = 1_048_575
BATCH = 2_000
PARQUET_GROUP = 20_000


def record_columns(db: Database) -> Columns:
    return {column.name: column.type for column in db.view("records").columns}


def public_fields(row: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """A row of `rows_by_key` as the `records` view has it."""
    return {name: row[name] for name in columns} | {"document": row["id"]}


def exported_rows(db: Database, keys: list[int]) -> Iterator[dict[str, Any]]:
    columns = record_columns(db)
    for first in range(0, len(keys), BATCH):
        yield from (public_fields(row, columns) for row in rows_by_key(db, keys[first : first + BATCH]))


def export_records(workspace: Workspace, query: Query, format: str) -> Stream:
    """Any error in the query is raised before the first bytes."""
    db = workspace.db
    if not query.given():  # The view needs no index, and its order is the same in every copy of a workspace.
        _require_room(format, count_records(db))
        yield from STREAMS[format](record_columns(db), db.query("select * from records"))
        return
    from workbench.search.selecting import open_search

    with open_search(workspace) as search:
        found = search.select(query)
        _require_room(format, len(found))
        yield from STREAMS[format](record_columns(db), exported_rows(db, found.ordered_keys()))


def _require_room(format: str, rows: int) -> None:
    if format == "xlsx" and rows > EXCEL_ROWS:
        raise UserError(f"A sheet holds only {EXCEL_ROWS:,} rows. Choose csv or parquet, or fewer records.")


def _batches(rows: Rows, size: int) -> Iterator[list[dict[str, Any]]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch


def _jsonl(columns: Columns, rows: Rows) -> Stream:
    for batch in _batches(rows, BATCH):
        yield "".join(json.dumps(decoded(row)) + "\n" for row in batch).encode()


def _csv(columns: Columns, rows: Rows) -> Stream:
    def lines(cells: Iterable[Iterable[object]]) -> str:
        text = io.StringIO()
        csv.writer(text).writerows(map(as_text, row) for row in cells)
        return text.getvalue()

    # Without the byte-order mark, Excel garbles ° and µ.
    yield lines([columns]).encode("utf-8-sig")
    for batch in _batches(rows, BATCH):
        yield lines([row[name] for name in columns] for row in batch).encode()


def _xlsx(columns: Columns, rows: Rows) -> Stream:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("records")

    def cells(values: Iterable[object]) -> Iterator[object]:
        for value in values:
            if isinstance(value, str):
                cell = Cell(sheet, row=1, column=1, value=ILLEGAL_CHARACTERS_RE.sub(" ", value))
                cell.data_type = "s"  # or a leading "=" would make it a formula
                yield cell
            else:
                yield value

    sheet.freeze_panes = "A2"
    sheet.append(cells(columns))
    for count, row in enumerate(rows, 1):
        _require_room("xlsx", count)
        sheet.append(cells(row[name] for name in columns))
    with tempfile.TemporaryFile() as file:
        book.save(file)
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")


class _Pieces(io.RawIOBase):
    """A file that hands over what has been written to it."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, piece: Any) -> int:
        self._pieces.append(bytes(piece))
        return len(piece)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def _parquet(columns: Columns, rows: Rows) -> Stream:
    import pyarrow
    import pyarrow.parquet

    types = {"TEXT": pyarrow.string(), "INTEGER": pyarrow.int64(), "REAL": pyarrow.float64()}
    schema = pyarrow.schema({name: types[kind] for name, kind in columns.items()})
    file = _Pieces()
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for group in _batches(rows, PARQUET_GROUP):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))
            yield file.take()
    yield file.take()


def _write(format: str, columns: Columns, rows: Rows, output: IO[bytes]) -> None:
    output.writelines(STREAMS[format](columns, rows))


STREAMS: dict[str, Callable[[Columns, Rows], Stream]] = {
    "csv": _csv,
    "xlsx": _xlsx,
    "jsonl": _jsonl,
    "parquet": _parquet,
}
WRITERS: dict[str, Callable[[Columns, Rows, IO[bytes]], None]] = {name: partial(_write, name) for name in STREAMS}
