"""Label Studio's exports: JSON, with a task for each text, and JSON-MIN, with a row for each annotation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from annotation.documents import Annotation
from annotation.formats.checking import BadEntry, Checker
from annotation.formats.fields import (
    Row,
    annotation_fields,
    disputed_in,
    labelled_text,
    lower_keys,
    objects_in,
    seconds_in,
    storable,
    string_in,
)
from annotation.formats.rows import TEXT_FIELDS, one_line
from annotation.formats.texts import LabelledText
from annotation.labelstudio import results
from annotation.marks import whole_number

_WHOLE_TEXT_CONTROLS = ("choices", "taxonomy", "rating")


def is_task(row: Row) -> bool:
    return isinstance(row.get("data"), Mapping) or {"annotation_id", "lead_time"} <= row.keys()


def read_task(place: str, row: Row, checker: Checker) -> Iterator[LabelledText]:
    task = row if isinstance(row.get("data"), Mapping) else _from_minimal(row)
    if task.get("id") is not None:
        place = f"{place} (task {task['id']})"
    given = objects_in(task.get("annotations") or task.get("completions") or [], "annotations")
    by_account = [annotation for annotation in given if isinstance(results.author(annotation), int)]
    latest = [*results.latest_by_author(by_account).values(), *(one for one in given if one not in by_account)]
    checker.left_out["redone later by the same person"] += len(given) - len(latest)
    submitted = [annotation for annotation in latest if not results.is_skip(annotation)]
    checker.left_out["skipped in Label Studio"] += len(latest) - len(submitted)
    checker.left_out["not labelled yet"] += not latest
    if submitted:
        data = lower_keys(task["data"])
        text = _text(data, [item for annotation in submitted for item in results.span_items(_result(annotation))])
        yield labelled_text(place, text, [_annotation(place, text, one, checker) for one in submitted], data)


def _from_minimal(row: Row) -> Row:
    """JSON-MIN leaves skips out, and keeps only the values of a result, each under its control's name."""
    listed = (value for values in row.values() if isinstance(values, list) for value in values)
    result: list[Row] = [{"type": "labels", "value": value} for value in listed if "start" in lower_keys(value)]
    if unsure := row.get(results.UNSURE_NAME):
        result.append({"type": "choices", "value": {"choices": unsure}})
    result.append({"type": "textarea", "value": {"text": row.get(results.NOTE_NAME)}})
    annotation = {"completed_by": row.get("annotator"), "lead_time": row["lead_time"], "result": result}
    return {
        "id": row.get("id"),
        "data": {name: value for name, value in row.items() if name not in ("id", results.NOTE_NAME)},
        "annotations": [annotation] if row["annotation_id"] else [],
    }


def _result(annotation: Row) -> list[Row]:
    return objects_in(annotation.get("result"), "result")


def _text(data: Row, items: Sequence[Row]) -> str:
    """The field that was labelled. A file does not hold the config that says which, so the spans' quotes decide."""
    targets = {str(item.get("to_name")).lower() for item in items}
    if len(targets) > 1:
        raise BadEntry(f"the spans lie on several texts ({', '.join(sorted(targets))}), and a document has one")
    values = [lower_keys(item.get("value")) for item in items]

    def fit(name: str) -> tuple[int, bool, bool, int]:
        quoted = sum(_quotes(value, data[name]) for value in values)
        return quoted, name in targets, name in TEXT_FIELDS, len(data[name])

    names = [name for name, value in data.items() if isinstance(value, str)]
    if not names:
        raise BadEntry("the task's `data` holds no text")
    return str(data[max(names, key=fit)])


def _quotes(value: Row, text: str) -> bool:
    start, end = value.get("start"), value.get("end")
    return isinstance(start, int) and isinstance(end, int) and text[start:end] == value.get("text")


def _annotation(place: str, text: str, annotation: Row, checker: Checker) -> Annotation:
    result = _result(annotation)
    if not results.span_items(result):
        if any("start" in lower_keys(item.get("value")) for item in result):
            raise BadEntry("its spans were not made with a Labels control, and only those are read")
        if any(item.get("type") in _WHOLE_TEXT_CONTROLS for item in result) and not results.is_unsure(result):
            checker.classified.append(place)
    return Annotation(
        _annotator(annotation),
        checker.spans(place, text, results.marks_in(result)),
        unsure=results.is_unsure(result),
        note=storable(results.note_in(result)),
        seconds=seconds_in(annotation, "lead_time"),
        disputed=disputed_in(annotation, text),
    )


def _annotator(annotation: Row) -> str | None:
    if "annotator" in annotation:
        return string_in(annotation, "annotator")
    user = lower_keys(annotation.get("completed_by"))
    name = string_in(user, "email", "id") or string_in(annotation, "completed_by")
    number = whole_number(name)
    return name if number is None else f"user-{number}"


def task_lines(texts: Iterable[LabelledText]) -> Iterator[str]:
    yield "["
    for number, labelled in enumerate(texts):
        task = {
            "data": {**labelled.details, results.TEXT_NAME: labelled.text},
            "annotations": [_written(labelled.text, annotation) for annotation in labelled.annotations],
        }
        yield f"{',' if number else ''}\n{one_line(task)}"
    yield "\n]\n"


def _written(text: str, annotation: Annotation) -> dict[str, Any]:
    return {
        # Not `completed_by`, where Label Studio accepts only its own accounts.
        "annotator": None,
        **annotation_fields(replace(annotation, unsure=False, note="", seconds=None)),
        "lead_time": annotation.seconds,
        "result": results.to_result(text, annotation.spans, annotation.unsure, annotation.note),
    }
