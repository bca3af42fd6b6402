"""The fields that rows, tasks and CoNLL comments have in common."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from annotation.documents import Annotation, Span
from annotation.formats.checking import BadEntry
from annotation.formats.texts import LabelledText
from annotation.marks import NO_LABEL, Mark, checked_offsets

Row = Mapping[str, Any]

SPLITS = {"train": "train", "dev": "dev", "val": "dev", "valid": "dev", "validation": "dev", "test": "test"}
_YEAR = re.compile(r"\b[12]\d{3}\b")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def lower_keys(row: object) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in row.items()} if isinstance(row, Mapping) else {}


def first_given(row: Row, *names: str) -> Any:
    return next((row[name] for name in names if row.get(name) is not None), None)


def storable(text: str) -> str:
    if half := _HALF_CHARACTER.search(text):
        raise BadEntry(f"{half.group()!a} is half a character, which cannot be stored")
    return text


def string_in(row: Row, *names: str) -> str | None:
    value = first_given(row, *names)
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
    return storable(str(value).strip()) or None if is_plain else None


def objects_in(value: object, name: str) -> list[Row]:
    if not isinstance(value, list) or not all(isinstance(item, Mapping) for item in value):
        raise BadEntry(f"`{name}` is not a list of objects")
    return value


def marks_from(listed: object) -> list[Mark]:
    if not isinstance(listed, list):
        raise BadEntry(f"{listed!r:.60} is not a list of spans")
    return [_mark(item) for item in listed]


def _mark(item: object) -> Mark:
    if isinstance(item, list) and len(item) >= 3:
        return Mark(item[0], item[1], str(item[2]).strip() or NO_LABEL)
    if not isinstance(item, Mapping):
        raise BadEntry(f"{item!r:.60} is not a span, which has a start, an end and a label")
    span = lower_keys(item)
    return Mark(
        first_given(span, "start", "start_offset"),
        first_given(span, "end", "end_offset"),
        string_in(span, "label", "type") or NO_LABEL,
        span["text"] if isinstance(span.get("text"), str) else None,
    )


def disputed_in(row: Row, text: str) -> tuple[tuple[int, int], ...]:
    listed = row.get("disputed") or []
    if not isinstance(listed, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in listed):
        raise BadEntry("`disputed` is not a list of [start, end] pairs")
    return tuple(sorted(checked_offsets(start, end, text) for start, end in listed))


def seconds_in(row: Row, name: str) -> float | None:
    value = row.get(name)
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e9 else None


def annotation_from(row: Row, text: str, spans: Iterable[Span]) -> Annotation:
    return Annotation(
        string_in(row, "annotator"),
        tuple(spans),
        unsure=str(row.get("unsure")).lower() in ("true", "1"),
        note=storable(str(row.get("note") or "")),
        seconds=seconds_in(row, "seconds"),
        disputed=disputed_in(row, text),
    )


def annotation_fields(annotation: Annotation) -> dict[str, Any]:
    """What `annotation_from` reads, less what is at its default."""
    fields = {
        "annotator": annotation.annotator,
        "disputed": [list(stretch) for stretch in annotation.disputed] or None,
        "unsure": annotation.unsure or None,
        "note": annotation.note or None,
        "seconds": annotation.seconds,
    }
    return {name: value for name, value in fields.items() if value is not None}


def labelled_text(place: str, text: str, annotations: Iterable[Annotation], details: Row) -> LabelledText:
    year = _YEAR.search(string_in(details, "year") or "")
    return LabelledText(
        storable(text),
        tuple(annotations),
        id=string_in(details, "id", "doc_id"),
        doi=string_in(details, "doi"),
        title=string_in(details, "title"),
        year=int(year.group()) if year else None,
        split=SPLITS.get((string_in(details, "split") or "").lower()),
        place=place,
    )
