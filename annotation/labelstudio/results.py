"""Label Studio's annotations and their `result` lists, as both its API and its export files give them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.documents import Span
from annotation.marks import NO_LABEL, BadOffsets, Mark
from guidelines.ontology import Ontology

# The names that the labelling config must use.
TEXT_NAME = "text"
LABELS_NAME = "label"
UNSURE_NAME = "unsure"
UNSURE_CHOICE = "Unsure"
NOTE_NAME = "note"
RELEVANCE_NAME = "relevance"
RELEVANCE_CHOICES = {"Relevant": True, "Not relevant": False}

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    spans: tuple[Span, ...]
    unsure: bool
    note: str
    faults: tuple[str, ...]
    """One clause for each span that was left out."""


def to_result(text: str, spans: Iterable[Span], unsure: bool = False, note: str = "") -> list[dict[str, Any]]:
    """Ids are unique, since Label Studio moves spans that share one onto the same offsets."""
    items = [
        _item(
            f"span-{number}",
            LABELS_NAME,
            "labels",
            {"start": span.start, "end": span.end, "text": text[span.start : span.end], "labels": [span.label]},
        )
        for number, span in enumerate(spans, 1)
    ]
    if unsure:
        items.append(_item(UNSURE_NAME, UNSURE_NAME, "choices", {"choices": [UNSURE_CHOICE]}))
    if note:
        items.append(_item(NOTE_NAME, NOTE_NAME, "textarea", {"text": [note]}))
    return items


def _item(id: str, from_name: str, type: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"id": id, "from_name": from_name, "to_name": TEXT_NAME, "type": type, "value": value}


def from_result(text: str, result: Sequence[Json], ontology: Ontology) -> Result:
    spans, faults = set(), []
    for mark in marks_in(result):
        try:
            stretch = mark.stretch(text)
        except BadOffsets as fault:
            faults.append(str(fault))
            continue
        label = ontology.resolve(mark.label)
        if label is None:
            faults.append(f"the label {mark.label} is not in the ontology")
        elif stretch:
            spans.add(Span(*stretch, label))
    return Result(tuple(sorted(spans)), is_unsure(result), note_in(result), tuple(faults))


def span_items(result: Sequence[Json]) -> list[Json]:
    """Labels on images and markup count too, so that they are refused instead of read as "no entities"."""
    return [item for item in result if str(item.get("type")).lower().endswith("labels")]


def marks_in(result: Sequence[Json]) -> list[Mark]:
    """`value.text` is not passed on: Label Studio collapses its spaces and escapes its line breaks."""
    return [
        Mark(value.get("start"), value.get("end"), str(label))
        for value in map(_value, span_items(result))
        for label in _listed(value.get("labels")) or [NO_LABEL]
    ]


def is_unsure(result: Sequence[Json]) -> bool:
    choices = (choice for item in result for choice in _listed(_value(item).get("choices")))
    return any(str(choice).casefold() == UNSURE_CHOICE.casefold() for choice in choices)


def relevance_in(result: Sequence[Json]) -> bool | None:
    """None where the annotator has not said."""
    answers = (_value(item) for item in result if item.get("from_name") == RELEVANCE_NAME)
    return next((RELEVANCE_CHOICES.get(str(one)) for answer in answers for one in _listed(answer.get("choices"))), None)


def note_in(result: Sequence[Json]) -> str:
    boxes = (_value(item) for item in result if item.get("type") == "textarea")
    return "\n".join(str(line) for box in boxes for line in _listed(box.get("text")))


def _value(item: Json) -> Json:
    value = item.get("value")
    return value if isinstance(value, Mapping) else {}


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def author(annotation: Json) -> int | None:
    """The user's id. `completed_by` is that number in some answers and a whole user in others."""
    user = annotation.get("completed_by")
    id: int | None = user.get("id") if isinstance(user, Mapping) else user
    return id


def is_skip(annotation: Json) -> bool:
    """A skip still holds the pre-filled spans, which nobody has checked."""
    return bool(annotation.get("was_cancelled"))


def latest_by_author(annotations: Iterable[Json]) -> dict[int | None, Json]:
    """Each user's last word on one task, which may be a skip."""
    return {author(annotation): annotation for annotation in sorted(annotations, key=_age)}


def _age(annotation: Json) -> tuple[str, int]:
    id = annotation.get("id")
    return str(annotation.get("updated_at") or annotation.get("created_at") or ""), id if isinstance(id, int) else 0
