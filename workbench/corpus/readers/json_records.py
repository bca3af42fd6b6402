"""JSON and JSONL, among them the answers of Crossref and OpenAlex."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from types import SimpleNamespace
from typing import IO, Any

import ijson

from guidelines.errors import UserError
from guidelines.tables import column_key
from workbench.corpus.readers.entries import (
    DOI,
    KNOWN,
    MARK,
    TITLE,
    Entry,
    cell_text,
    from_inverted_index,
    no_text_column,
    text_keys,
    to_entry,
)

_ENVELOPES = ("message", "items", "results")
_LIST_UNDER_KEY = re.compile(r"[^.]+\.item")
_MOST_FIELDS_LISTED = 100
_ANY_TEXT = "text"
_key = lru_cache(maxsize=4096)(column_key)

Found = tuple[str, object]
"""A record's place, and the record or what kept it from being read."""


def read_json(text: IO[str], head: str, text_column: str | None) -> Iterator[Entry]:
    texts = text_keys(text_column)
    wanted = KNOWN.union(texts, MARK)
    names: dict[str, None] = {}
    may_have_text = False
    found = _lines(text) if is_jsonl(head) else _values(text, head, texts)
    for place, record in _outside_wrappers(found, texts):
        if isinstance(record, json.JSONDecodeError):
            yield Entry(place, record.doc.strip(), fault="not valid JSON")
        elif isinstance(record, dict):
            fields = {_key(name): _flat(_key(name), value) for name, value in record.items() if _key(name) in wanted}
            if not may_have_text:
                # Crossref leaves the field out of a work with no abstract.
                is_crossref = "DOI" in record and "publisher" in record and not text_column
                may_have_text = is_crossref or any(key in fields for key in texts)
                names |= dict.fromkeys(record if len(names) < _MOST_FIELDS_LISTED else ())
            yield to_entry(place, fields, texts)
        else:
            yield Entry(place, str(record), fault="not a JSON object")
    if not may_have_text:
        raise no_text_column(names, text_column) if names else UserError("it holds no JSON objects with an abstract.")


def is_jsonl(head: str) -> bool:
    """Whether two of the first lines are objects. Another may be broken, or a comment."""
    lines = [found[0] for found in islice(re.finditer(r"\S.*", head), 4)]
    objects = [line.rstrip() for line in lines if re.match(r'\{\s*"', line)]
    if len(objects) < 2 or lines[0].startswith("[") or lines[0].rstrip().endswith(("[", "{", ",")):
        return False
    return any(line.endswith("}") for line in objects)


def _lines(lines: Iterable[str]) -> Iterator[Found]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                records = _unwrap(json.loads(line.lstrip("\ufeff"), strict=False))
            except (ValueError, RecursionError):
                records = [json.JSONDecodeError("", line, 0)]
            yield from ((f"line {number}", record) for record in records)


def _unwrap(value: object) -> list[object]:
    """The works in a line that holds a whole answer of Crossref or OpenAlex."""
    if isinstance(value, dict) and KNOWN.isdisjoint(map(_key, value)):
        for envelope in _ENVELOPES:
            if isinstance(inner := value.get(envelope), dict | list):
                return inner if isinstance(inner, list) else _unwrap(inner)
    return [value]


def _outside_wrappers(found: Iterable[Found], texts: Collection[str]) -> Iterator[Found]:
    for place, record in found:
        if wrapped := _wrapped(record, texts):
            yield from ((f"{place}, item {number}", inner) for number, inner in enumerate(wrapped, 1))
        else:
            yield place, record


def _wrapped(record: object, texts: Collection[str]) -> list[dict[str, Any]]:
    """The records inside an object whose own "text" is only a query or a remark. Empty if it is a record itself."""
    if not isinstance(record, dict):
        return []
    own = {_key(name): value for name, value in record.items()}
    if own.keys() & texts != {_ANY_TEXT} or any(map(own.get, DOI)):
        return []
    remark = _flat(_ANY_TEXT, own[_ANY_TEXT])
    inner = list(_with_text(record.values(), texts))
    written = [(_key(name), value) for one in inner for name, value in one.items() if _key(name) in texts]
    # A record's tokens, spans and sentences have a "text" too, but it only repeats the record's own.
    novel = sum(len(text) for key, value in written if (text := _flat(key, value)) not in remark)
    return inner if novel > len(remark) or any(key != _ANY_TEXT for key, _ in written) else []


def _with_text(values: Iterable[object], texts: Collection[str]) -> Iterator[dict[str, Any]]:
    """The outermost objects that have a text or a DOI."""
    for value in values:
        if isinstance(value, dict) and any(_key(name) in texts or _key(name) in DOI for name in value):
            yield from _wrapped(value, texts) or [value]
        elif isinstance(value, dict | list):
            yield from _with_text(value.values() if isinstance(value, dict) else value, texts)


def _values(text: IO[str], head: str, texts: Collection[str]) -> Iterator[Found]:
    source = SimpleNamespace(read=lambda size: text.read(size).encode())
    path = _path_to_records(head, texts)
    records: Iterable[object]
    if _LIST_UNDER_KEY.fullmatch(path):
        records = _in_lists(ijson.parse(source, multiple_values=True, use_float=True), path, texts)
    elif not path:
        values = ijson.items(source, path, multiple_values=True, use_float=True)
        records = chain.from_iterable(_rows(value, texts) for value in values)
    elif path == "message" or "item" in path.split("."):
        records = ijson.items(source, path, multiple_values=True, use_float=True)
    else:
        pairs = ijson.kvitems(source, "", multiple_values=True, use_float=True)
        records = ({"id": name} | value if isinstance(value, dict) else value for name, value in pairs)
    number = 0
    try:
        for number, record in enumerate(records, 1):
            yield f"record {number}", record
    except ijson.JSONError as error:
        cause = " ".join(str(error).split()).removesuffix("(right here) ------^").strip()
        raise UserError(f"it is not valid JSON after record {number} ({cause}). Mend it or export it again.") from error


def _in_lists(events: Iterator[tuple[str, str, object]], path: str, texts: Collection[str]) -> Iterator[object]:
    """The items at `path`, and any with an abstract in the lists beside it, as in {"train": […], "test": […]}."""
    for event in events:
        if _LIST_UNDER_KEY.fullmatch(event[0]):
            item = next(ijson.items(chain([event], events), event[0]))
            if event[0] == path or (isinstance(item, dict) and any(_key(name) in texts for name in item)):
                yield item


def _rows(value: object, texts: Collection[str]) -> list[object]:
    """The rows of a table that is stored by column, as pandas saves one by default. Anything else is one record."""
    if not isinstance(value, dict) or not all(isinstance(column, dict | list) for column in value.values()):
        return [value]
    columns = {name: dict(enumerate(cells)) if isinstance(cells, list) else cells for name, cells in value.items()}
    rows = next((cells for name, cells in columns.items() if _key(name) in texts), None)
    is_index = rows and any(isinstance(cell, list) for cell in rows.values())
    if not rows or is_index or any(cells.keys() != rows.keys() for cells in columns.values()):
        return [value]
    return [{name: cells[row] for name, cells in columns.items()} for row in rows]


def _path_to_records(head: str, texts: Collection[str]) -> str:
    """Where the records are: the outermost objects with an abstract, or else with a DOI or a title."""
    candidates = [(2, 0, "item" if head.lstrip().startswith("[") else "")]
    is_whole = False
    with suppress(ijson.JSONError):  # the head may stop anywhere
        for path, event, value in ijson.parse(head.encode(), multiple_values=True):
            if event == "map_key" and (_key(value) in texts or _key(value) in DOI + TITLE):
                candidates.append((_key(value) not in texts, len(path.split(".")) if path else 0, path))
            is_whole = is_whole or (not path and event == "end_map")
    # An object too long to be one paper is a wrapper, whatever fields it has of its own.
    inner = [candidate for candidate in candidates if candidate[1] and not candidate[0]]
    return min(inner if inner and not is_whole else candidates)[2]


def _flat(key: str, value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        return " ".join(
            _flat(key, part) for part in (value[:1] if key in TITLE else value) if not isinstance(part, list)
        )
    if isinstance(value, dict):
        return from_inverted_index(value) if key.startswith("abstract") else str(value.get("date-parts", ""))
    return cell_text(value)
