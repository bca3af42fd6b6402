"""brat's standoff format: NAME.txt with its spans in NAME.ann. Events, relations and attributes are not read."""

import re
from collections.abc import Iterator
from pathlib import Path

from annotation.documents import Annotation, Span
from annotation.formats.checking import Checker
from annotation.formats.texts import LabelledText
from annotation.marks import Mark
from guidelines.files import read_text

_ENTRY = re.compile(r"(?:[TERAMN#]\d+|\*)\s")
_TEXT_BOUND = re.compile(r"T\d+\s+(\S+) (-?\d+ -?\d+(?:;\d+ \d+)*)(?:\s(.*))?")


def brat_file(path: Path) -> Path | None:
    """The .ann file, if the path is either half of a pair."""
    if path.suffix.lower() == ".ann":
        return path
    return _beside(path, ".ann") if path.suffix.lower() == ".txt" else None


def _beside(path: Path, suffix: str) -> Path | None:
    return next((other for case in (suffix, suffix.upper()) if (other := path.with_suffix(case)).is_file()), None)


def read_brat(path: Path, checker: Checker) -> Iterator[LabelledText]:
    text_file = _beside(path, ".txt")
    if text_file is None:
        checker.fault(str(path), f"its text, {path.stem}.txt, is not beside it")
        return
    content = read_text(path)
    # brat keeps an empty file for each text that nobody has opened, which must not teach "no entities".
    if not content.strip():
        checker.left_out["with an empty .ann file"] += 1
        return
    entities: list[tuple[str, str, list[tuple[int, int]], str | None]] = []
    for number, line in enumerate(content.split("\n"), 1):
        place = f"{path}, line {number}"
        if match := _TEXT_BOUND.fullmatch(line.strip()):
            label, offsets, quote = match.groups()
            pieces = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
            entities.append((place, label, pieces, quote))
        elif line.strip() and (line.startswith("T") or not _ENTRY.match(line)):
            checker.fault(place, f"{line[:60]!r} is not a brat entry such as 'T1<tab>LABEL 0 4<tab>text'")

    def misquoted(text: str) -> int:
        return sum(quote is not None and _quoted(text, pieces) != quote.split() for _, _, pieces, quote in entities)

    # Offsets count carriage returns if the file had them when it was labelled, and not if it gained them later.
    text = min(read_text(text_file), text_file.read_bytes().decode(errors="replace"), key=misquoted)
    spans: set[Span] = set()
    for place, label, pieces, quote in entities:
        spans.update(checker.spans(place, text, _marks(text, label, pieces, quote)))
    yield LabelledText(text, (Annotation(None, tuple(sorted(spans))),), id=path.stem, place=str(path))


def _quoted(text: str, pieces: list[tuple[int, int]]) -> list[str]:
    return [word for start, end in pieces for word in text[start:end].split()]


def _marks(text: str, label: str, pieces: list[tuple[int, int]], quote: str | None) -> list[Mark]:
    """brat cuts a span at line ends, which is undone. Pieces with words between them become a span each."""
    whole = [(pieces[0][0], pieces[-1][1])]
    if _quoted(text, whole) != _quoted(text, pieces) and (quote is None or _quoted(text, pieces) == quote.split()):
        return [Mark(start, end, label) for start, end in pieces]
    return [Mark(*whole[0], label, quote)]
