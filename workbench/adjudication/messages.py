"""What the editor in the browser is given, and what it sends back. A span travels as [start, end, label]."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import BaseModel, Field, ValidationError

from annotation.adjudication.conflicts import has_majority
from annotation.adjudication.decisions import Precedent, Stretch
from annotation.documents import Annotation, Span
from annotation.tokens import word_tokens
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from workbench.adjudication.saving import checked_spans, checked_stretch
from workbench.adjudication.worksheet import Worksheet, is_outdated
from workbench.store.adjudications import is_adjudicated
from workbench.store.labels import StoredAnnotation

LARGEST_KEY = 2**53

Key = Annotated[int, Field(ge=0, le=LARGEST_KEY)]
SentSpans = list[tuple[int, int, str]]


class _Message(BaseModel):
    @classmethod
    def read(cls, body: bytes) -> Self:
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "body"
            raise UserError(f"The request was not understood ({place}: {fault['msg']}). Reload the page.") from error


class Work(_Message):
    stamp: Key
    spans: SentSpans
    open: list[Stretch]

    def annotation(self, text: str, ontology: Ontology) -> Annotation:
        still_open = tuple(sorted({checked_stretch(text, stretch) for stretch in self.open}))
        return Annotation(None, checked_spans(text, self.spans, ontology), disputed=still_open)


class _Ruling(_Message):
    conflict: Stretch
    spans: SentSpans

    def precedent(self, text: str, ontology: Ontology) -> Precedent:
        return Precedent(text, checked_stretch(text, self.conflict), checked_spans(text, self.spans, ontology))


class LikeSearch(_Ruling):
    work: Work


class LikeChoice(_Ruling):
    places: list[tuple[Key, Key, int]] = Field(min_length=1)
    """Each a document's key, its stamp, and the start of a conflict."""

    @property
    def starts(self) -> dict[tuple[int, int], list[int]]:
        starts = defaultdict(list)
        for key, stamp, start in self.places:
            starts[key, stamp].append(start)
        return starts


class Example(_Message):
    spans: SentSpans = Field(min_length=1)
    keep: bool


def sheet_json(sheet: Worksheet, ontology: Ontology) -> dict[str, object]:
    text = sheet.found.document.text
    still_open = set(sheet.work.disputed)
    return {
        "stamp": sheet.stamp,
        "text": text,
        "tokens": word_tokens(text),
        "colours": ontology.colours,
        "versions": [version_name(version) for version in sheet.versions],
        "remarks": remarks(sheet),
        "spans": listed(sheet.work.spans),
        "conflicts": [
            {
                "start": conflict.start,
                "end": conflict.end,
                "kind": conflict.kind,
                "open": (conflict.start, conflict.end) in still_open,
                "hasMajority": has_majority(conflict, sheet.versions),
                "drawn": [listed(spans) for spans in conflict.drawn],
                "readings": [
                    {"spans": listed(reading.spans), "heldBy": reading.held_by, "partOf": reading.part_of}
                    for reading in conflict.readings
                ],
            }
            for conflict in sheet.conflicts
        ],
    }


def listed(spans: Iterable[Span]) -> SentSpans:
    return [(span.start, span.end, span.label) for span in spans]


def version_name(version: Annotation) -> str:
    if not isinstance(version, StoredAnnotation):
        return "your unsaved work"
    if is_adjudicated(version):
        return f"saved by {version.origin.edited_by}"
    return version.annotator or "imported labels"


def remarks(sheet: Worksheet) -> list[str]:
    """What the curator should read beside the labels."""
    said = []
    edits = sheet.found.edits_since_final
    for version in sheet.found.annotations:
        if not is_adjudicated(version) or version.note:
            editor = version.annotator and version.origin.edited_by
            outdated = version.annotator and is_outdated(version, sheet.found)
            facts = [
                "has no vote, since their work is from before the relabelling" if outdated else "",
                "submitted this after the document was settled" if version in edits else "",
                f"had their work edited by {editor}" if editor else "",
                "marked it unsure" if version.unsure else "",
                f"noted “{version.note}”" if version.note else "",
            ]
            if any(facts):
                said.append(f"{version.annotator or 'The imported file'} {' and '.join(filter(None, facts))}")
    return said
