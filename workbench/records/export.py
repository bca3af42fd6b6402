"""Writing the `records` view to a file, row by row."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.spreadsheets import as_text
from workbench.store.records import count_records, decoded

Rows = Iterator[dict[str, Any]]
EXCEL_ROWS = 1_048_575
PARQUET_GROUP = 20_000


def export_records(db: Database, format: str, output: IO[bytes]) -> None:
    if format == "xlsx" and (total := count_records(db)) > EXCEL_ROWS:
        raise UserError(f"A sheet holds {EXCEL_ROWS:,} records, and there are {total:,}. Choose csv or parquet.")
    columns = {column.name: column.type for column in db.view("records").columns}
    WRITERS[format](columns, db.query("select * from records"), output)


def _jsonl(columns: dict[str, str], rows: Rows, output: IO[bytes]) -> None:
    output.writelines(json.dumps(decoded(row)).encode() + b"\n" for row in rows)


def _csv(columns: dict[str, str], rows: Rows, output: IO[bytes]) -> None:
    # Without the byte-order mark, Excel garbles ° and µ.
    text = io.TextIOWrapper(output, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(as_text, row.values()) for row in rows)
    text.detach()


def _xlsx(columns: dict[str, str], rows: Rows, output: IO[bytes]) -> None:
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
    sheet.append(list(columns))
    for row in rows:
        sheet.append(cells(row.values()))
    book.save(output)


def _parquet(columns: dict[str, str], rows: Rows, output: IO[bytes]) -> None:
    import pyarrow
    import pyarrow.parquet

    types = {"TEXT": pyarrow.string(), "INTEGER": pyarrow.int64(), "REAL": pyarrow.float64()}
    schema = pyarrow.schema({name: types[kind] for name, kind in columns.items()})
    with pyarrow.parquet.ParquetWriter(output, schema) as writer:
        while group := list(islice(rows, PARQUET_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


WRITERS: dict[str, Callable[[dict[str, str], Rows, IO[bytes]], None]] = {
    "jsonl": _jsonl,
    "csv": _csv,
    "xlsx": _xlsx,
    "parquet": _parquet,
}
