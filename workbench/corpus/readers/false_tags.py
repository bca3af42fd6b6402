"""Telling a field's tag from a wrapped line of an abstract that starts like one, as "UV - visible spectra" does."""

import re
from collections.abc import Collection, Iterator, Sequence

from workbench.corpus.readers.entries import ABSTRACT, TITLE
from workbench.corpus.readers.prose import ends_sentence, starts_mid_sentence

# Keywords come in lower case and over many lines, as the rest of a sentence does.
_NEVER_PROSE = frozenset(("KW", "DE", "ID", "OT", "ER"))
SHORTEST_SENTENCE_WORDS = 4


def without_false_tags(record: Sequence[str], tagged: re.Pattern[str], standard: Collection[str] | None) -> list[str]:
    """The record with such lines indented. `tagged` captures a tag and its text; `standard` lists the format's tags."""
    lines: list[str] = []
    field: re.Match[str] | None = None
    before = ""
    for found, block in _blocks(record, tagged):
        if field and found and _continues(field, before, found, block, standard):
            block[0] = f" {block[0]}"
        else:
            field = found
        lines += block
        before = "".join(block)
    return lines


def _blocks(record: Sequence[str], tagged: re.Pattern[str]) -> Iterator[tuple[re.Match[str] | None, list[str]]]:
    """Each line that seems to have a tag, with the untagged lines after it."""
    found, block = tagged.match(record[0]), [record[0]]
    for line in record[1:]:
        if following := tagged.match(line):
            yield found, block
            found, block = following, []
        block.append(line)
    yield found, block


def _continues(
    field: re.Match[str], before: str, found: re.Match[str], block: list[str], standard: Collection[str] | None
) -> bool:
    is_abstract = field[1].lower() in ABSTRACT
    if not (is_abstract or field[1].lower() in TITLE) or found[1] in _NEVER_PROSE:
        return False
    text = "".join([found[2], *block[1:]])
    closes = ends_sentence(text)
    is_long = len(text.split()) >= SHORTEST_SENTENCE_WORDS and (closes or "\n" in text.strip())
    runs_on = starts_mid_sentence(text)
    is_unknown = standard is not None and found[1] not in standard
    if standard is not None and _spacing(found) != _spacing(field):
        # A program spaces all its tags alike.
        return runs_on or is_long or is_unknown
    is_open = is_abstract and not ends_sentence(before)
    return is_open and ((is_unknown and (runs_on or is_long)) or (runs_on and (closes or is_long)))


def _spacing(line: re.Match[str]) -> int:
    rest = line.string[line.end(1) :]
    return len(rest) - len(rest.lstrip())
