"""Writing records. Readers see those of a run only once it has finished."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, Literal

from sqlite_utils import Database

from extraction.records import Record
from workbench.store.abstract_words import index_abstracts

JSON_FIELDS = ("components", "monomers", "conditions")
RECORD_FIELDS = tuple(field.name for field in fields(Record))
ROW_FIELDS = (*RECORD_FIELDS, "model", "as_reported", "ungrouped", "review", "correction")
REPORTED_UNIT = "coalesce(json_extract(as_reported, '$.unit'), unit)"
_INSERT = f"insert into extracted (document, added_in, {', '.join(ROW_FIELDS)}) values (?, ?{', ?' * len(ROW_FIELDS)})"
_BY_KEY = """from json_each(?) as wanted
    cross join extracted on extracted.key = wanted.value cross join documents on documents.key = document"""


def record_row(record: Record, model: str) -> tuple[object, ...]:
    cells = (
        json.dumps(getattr(record, name), ensure_ascii=False) if name in JSON_FIELDS else getattr(record, name)
        for name in RECORD_FIELDS
    )
    return (*cells, model, None, None, None, None)


def decoded(row: dict[str, Any]) -> dict[str, Any]:
    return row | {name: json.loads(row[name]) for name in JSON_FIELDS if name in row}


def replace_records(db: Database, run: int, rows: Mapping[int, Sequence[tuple[object, ...]]]) -> None:
    """Give each document these rows, made by `record_row`, from this run on."""
    _retire(db, run, "document", list(rows))
    db.conn.executemany(_INSERT, ((document, run, *row) for document, theirs in rows.items() for row in theirs))
    index_abstracts(db, [document for document, theirs in rows.items() if theirs])


def publish(db: Database, run: int) -> None:
    """The last step of a run, in the transaction that marks it as finished."""
    from workbench.store.record_index import save_index

    db.execute("delete from extracted where removed_in <= ?", (run,))
    save_index(db, run)


def replace_row(db: Database, run: int, row: dict[str, Any]) -> None:
    _retire(db, run, "key", [row["key"]])
    db.execute(_INSERT, (row["document"], run, *(row[name] for name in ROW_FIELDS)))


def unit_groups(db: Database) -> list[tuple[str, str, str, int]]:
    """Of the run under way: each property, unit as reported and present unit, with its number of records."""
    return db.execute(
        f"""select property, {REPORTED_UNIT}, unit, count(*) filter (where review is not 'overruled') from extracted
        where removed_in is null and unit is not null group by 1, 2, 3"""
    ).fetchall()


def rows_in_group(db: Database, property: str, reported: str, unit: str) -> list[dict[str, Any]]:
    group = f"property = ? and {REPORTED_UNIT} = ? and unit = ?"
    return list(db.query(f"select * from extracted where removed_in is null and {group}", [property, reported, unit]))


def _retire(db: Database, run: int, column: Literal["document", "key"], values: Sequence[int]) -> None:
    chosen = f"{column} in (select value from json_each(?))"
    # Without the plus, SQLite reads every row of the run so far.
    db.execute(f"delete from extracted where {chosen} and +added_in = ?", (json.dumps(values), run))
    db.execute(f"update extracted set removed_in = ? where {chosen} and removed_in is null", (run, json.dumps(values)))


def count_records(db: Database) -> int:
    return int(db.execute("select count(*) from published").fetchone()[0])


def rows_by_key(db: Database, keys: Sequence[int]) -> list[dict[str, Any]]:
    """In the order of `keys`, each with its document's `id`, `doi`, `year` and `title`."""
    return list(db.query(f"select extracted.*, documents.id, doi, year, title {_BY_KEY}", [json.dumps(keys)]))


def records_by_key(db: Database, keys: Sequence[int]) -> list[dict[str, Any]]:
    return [decoded(row) for row in rows_by_key(db, keys)]


def records_of_document(db: Database, document: int) -> list[dict[str, Any]]:
    keys = db.execute("select key from published where document = ? order by value_start, key", (document,))
    return records_by_key(db, [key for (key,) in keys])


def point_labels(db: Database, keys: Sequence[int]) -> list[tuple[int, int, str | None, str]]:
    """In the order of `keys`: the document, where the value starts, the material, and the paper's DOI or id."""
    labels = f"select document, value_start, material, coalesce(doi, documents.id) {_BY_KEY}"
    return db.execute(labels, (json.dumps(keys),)).fetchall()
