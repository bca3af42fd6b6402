"""One text a row: span JSONL, words with tags, and Prodigy's and doccano's exports."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from annotation.documents import Annotation
from annotation.formats.checking import BadEntry, Checker
from annotation.formats.fields import (
    Row,
    annotation_fields,
    annotation_from,
    first_given,
    labelled_text,
    lower_keys,
    marks_from,
    objects_in,
    string_in,
)
from annotation.formats.tagged import locate, rejoin, tagged_marks, undecided_stretches
from annotation.formats.texts import LabelledText

TEXT_FIELDS = ("text", "abstract", "data")
SPAN_FIELDS = ("spans", "entities", "label", "labels")
WORD_FIELDS = ("words", "tokens")
TAG_FIELDS = ("ner", "ner_tags", "tags", "labels")

# Prodigy names a session after the time it began when nobody signed in.
_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d$")


def read_row(place: str, row: Row, checker: Checker) -> Iterator[LabelledText]:
    row = {**lower_keys(row.get("meta")), **row}
    if "_task_hash" in row or row.get("answer") in ("accept", "reject", "ignore"):
        if row.get("answer") != "accept":
            checker.left_out["not accepted in Prodigy"] += 1
            return
        row = _from_prodigy(row)
    if row.get("comments") and not row.get("note"):
        row["note"] = _doccano_comments(row["comments"])
    text, annotation = _from_tags(place, row, checker) if _is_tagged(row) else _from_spans(place, row, checker)
    yield labelled_text(place, text, [annotation], row)


def _from_prodigy(row: Row) -> dict[str, Any]:
    if row.get("_view_id") in ("ner", "classification", "choice"):
        raise BadEntry(
            f"Prodigy's {row['_view_id']} view does not label all the entities of a text; "
            "export a dataset made with ner.manual, ner.correct or ner.silver-to-gold"
        )
    session = string_in(row, "_annotator_id", "_session_id")
    spans = objects_in(row.get("spans") or [], "spans")
    return {
        **row,
        "spans": [span for span in spans if span.get("answer", "accept") == "accept"],
        "annotator": None if session is None or _UNNAMED_SESSION.search(session) else session,
        "unsure": row.get("flagged"),
    }


def _doccano_comments(comments: object) -> str:
    listed = comments if isinstance(comments, list) else [comments]
    return "\n".join(str(lower_keys(comment).get("comment", comment)) for comment in listed)


def _is_tagged(row: Row) -> bool:
    tags = first_given(row, *TAG_FIELDS)
    has_words = isinstance(first_given(row, *WORD_FIELDS), list)
    return has_words and row.get("spans") is None and isinstance(tags, list) and not any(map(_is_span, tags))


def _is_span(item: object) -> bool:
    return isinstance(item, list | dict)


def _from_spans(place: str, row: Row, checker: Checker) -> tuple[str, Annotation]:
    filled = (name for name in SPAN_FIELDS if isinstance(row.get(name), list) and any(map(_is_span, row[name])))
    text, spans = first_given(row, *TEXT_FIELDS), first_given(row, *filled, *SPAN_FIELDS)
    if not isinstance(text, str):
        raise BadEntry(f"there is no `text`; the fields are {', '.join(row) or 'none':.200}")
    if spans is None:
        raise BadEntry(
            "there are no `spans`. A text without entities has an empty list, "
            "and unlabelled texts go to `workbench import`"
        )
    return text, annotation_from(row, text, checker.spans(place, text, marks_from(spans)))


def _from_tags(place: str, row: Row, checker: Checker) -> tuple[str, Annotation]:
    words, tags = [str(word) for word in first_given(row, *WORD_FIELDS)], first_given(row, *TAG_FIELDS)
    if len(words) != len(tags):
        raise BadEntry(f"there are {len(words)} words and {len(tags)} tags")
    if not all(isinstance(tag, str) and tag.strip() for tag in tags):
        raise BadEntry("the tags are not all names, such as O or B-LABEL")
    text = row.get("text")
    if not isinstance(text, str) or (tokens := locate(words, text)) is None:
        text, tokens = rejoin(words)
    spans = checker.spans(place, text, (mark for _, mark in tagged_marks(tokens, tags)))
    undecided = [list(stretch) for stretch in undecided_stretches(tokens, tags)]
    return text, annotation_from({**row, "disputed": undecided}, text, spans)


def span_row(labelled: LabelledText, annotation: Annotation) -> dict[str, Any]:
    spans = [{"start": span.start, "end": span.end, "label": span.label} for span in annotation.spans]
    return {**labelled.details, "text": labelled.text, "spans": spans, **annotation_fields(annotation)}


def one_line(value: object) -> str:
    """JSON without the characters that some programs take for line ends."""
    written = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match.group()):04x}", written)


def span_lines(texts: Iterable[LabelledText]) -> Iterator[str]:
    for labelled in texts:
        for annotation in labelled.annotations:
            yield one_line(span_row(labelled, annotation)) + "\n"
