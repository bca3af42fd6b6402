"""Texts that occur more than once: in a row for each annotator, or as a sentence that a corpus repeats."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from annotation.documents import Annotation, Document
from annotation.formats.checking import Checker
from annotation.formats.texts import LabelledText
from annotation.settling import settle

_HELD_OUT_FIRST = ("test", "dev", "train")


def merge_repeats(texts: Iterable[LabelledText], checker: Checker) -> list[LabelledText]:
    """Each text once, with one version for each annotator."""
    copies_of: dict[str, list[LabelledText]] = defaultdict(list)
    for labelled in texts:
        copies_of[labelled.text].append(labelled)
    return [_merged(copies, checker) for copies in copies_of.values()]


def _merged(copies: Sequence[LabelledText], checker: Checker) -> LabelledText:
    versions: dict[str | None, list[tuple[str, Annotation]]] = defaultdict(list)
    for copy in copies:
        for annotation in copy.annotations:
            versions[annotation.annotator].append((copy.place, annotation))
    annotations = tuple(_one_version(copies[0].text, given, checker) for given in versions.values())
    return replace(
        copies[0],
        annotations=annotations,
        id=next((copy.id for copy in copies if copy.id), None),
        doi=next((copy.doi for copy in copies if copy.doi), None),
        title=next((copy.title for copy in copies if copy.title), None),
        year=next((copy.year for copy in copies if copy.year), None),
        split=min((copy.split for copy in copies if copy.split), key=_HELD_OUT_FIRST.index, default=None),
    )


def _one_version(text: str, given: Sequence[tuple[str, Annotation]], checker: Checker) -> Annotation:
    """Copies that differ are settled as annotators would be, and the note keeps the spans that were not carried."""
    versions = [version for _, version in given]
    notes = list(dict.fromkeys(version.note for version in versions if version.note))
    merged = replace(versions[0], unsure=any(version.unsure for version in versions), note="\n".join(notes))
    if len({(version.spans, version.disputed) for version in versions}) == 1:
        checker.left_out["repeated with the same labels"] += len(versions) - 1
        return merged
    votes = [replace(version, annotator=str(number)) for number, version in enumerate(versions)]
    settled = settle(Document("", text), votes)
    lost = sorted({span for version in versions for span in version.spans} - set(settled.spans))
    listed = "; ".join(f"{span.label} {text[span.start : span.end]!r} at {span.start}" for span in lost)
    if lost:
        notes.append(f"Imported {len(versions)} times with different labels. Only some copies had: {listed}.")
    several_files = len({place.rpartition(", ")[0] or place for place, _ in given}) > 1
    hint = (
        " If the files are by different people, import each with --annotator."
        if several_files and not merged.annotator
        else ""
    )
    checker.notes.append(
        f"{' and '.join(place for place, _ in given[:3])}: one text has different labels. "
        "What most copies agree on is kept, and it is marked unsure with the rest in its note." + hint
    )
    return replace(merged, spans=settled.spans, disputed=settled.disputed, unsure=True, note="\n".join(notes))
