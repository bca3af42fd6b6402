"""JSON and JSONL label files, each entry with its line. Its fields say which tool wrote it."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from annotation.formats.checking import BadEntry, Checker
from annotation.formats.fields import lower_keys
from annotation.formats.rows import read_row
from annotation.formats.tasks import is_task, read_task
from annotation.formats.texts import LabelledText
from annotation.marks import BadOffsets

_OPENING = re.compile(r'\s*(\[\s*)?(\{\s*["}\']|(?<=\[)\s*\]\s*$)')
_BETWEEN_ENTRIES = re.compile(r"[\s,\[\]\ufeff]*")
_DECODER = json.JSONDecoder()


def is_json(content: str) -> bool:
    return bool(_OPENING.match(content))


def read_json(path: Path, content: str, checker: Checker) -> Iterator[LabelledText]:
    for place, entry in _entries(path, content, checker):
        yield from read_entry(place, entry, checker)


def read_entry(place: str, entry: object, checker: Checker) -> Iterator[LabelledText]:
    if not isinstance(entry, Mapping):
        checker.fault(place, f"{entry!r:.60} is not an object with a text and its labels")
        return
    row = lower_keys(entry)
    try:
        yield from (read_task if is_task(row) else read_row)(place, row, checker)
    except (BadEntry, BadOffsets) as fault:
        checker.fault(place, fault)


def _entries(path: Path, content: str, checker: Checker) -> Iterator[tuple[str, object]]:
    """The values of a list or of a run of lines. They are decoded one at a time to learn where each begins."""
    line, start, end, number = 1, 0, 0, 0
    while (gap := _BETWEEN_ENTRIES.match(content, end)) and gap.end() < len(content):
        line += content.count("\n", start, gap.end())
        start, number = gap.end(), number + 1
        try:
            entry, end = _DECODER.raw_decode(content, start)
        except (ValueError, RecursionError) as error:
            checker.fault(f"{path}, line {line}", f"the entry that begins here is not valid JSON ({error})")
            return
        yield f"{path}, line {line}" + (f", entry {number}" if line < number else ""), entry
    if content.lstrip().startswith("[") and not content.rstrip().endswith("]"):
        checker.fault(f"{path}, line {line}", "the list is not closed, so the file may have been cut short")
