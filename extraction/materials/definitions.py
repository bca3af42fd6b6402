"""What an abstract says that its own abbreviations mean."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.abbreviations import find_abbreviations, is_short_form
from annotation.documents import Span
from extraction.materials.names import Reading

Read = Callable[[str], Reading]


class Definition(NamedTuple):
    short: Reading
    meaning: Reading
    mention: int | None
    """Which mention is in the long form, of which it may cover only a part."""


def find_definitions(
    text: str, mentions: Sequence[Span], readings: Sequence[Reading], kinds: Sequence[object], read: Read
) -> Iterator[Definition]:
    """The definitions of abbreviations that are mentioned. Only mentions of equal kind can define each other."""
    starts = [mention.start for mention in mentions]
    mentioned = {key for reading in readings for key in (reading.key, reading.stem)}
    spelled_out = set()
    # Most brackets define a method or a property, and their first letters show it without the search for a long form.
    openings = {key[:2] for key in mentioned if key} | {text[start : start + 2] for start in starts}
    for pair in find_abbreviations(text, lambda short: short[:2] in openings or not short[:2].isalpha()):
        spelled_out.add(max(pair.short_start, pair.long_start))
        if (short := read(pair.short)).key not in mentioned:
            continue
        first, last = bisect_right(starts, pair.long_start), bisect_left(starts, pair.long_end)
        if first and mentions[first - 1].end > pair.long_start:
            first -= 1
        if short.is_formula and last - first == 1 and readings[first].is_formula:
            continue  # "MoS2 (MoSe2)" names two.
        if last - first != 1:
            yield Definition(short, _meaning(short, read(pair.long)), None)
        elif _agree(short, readings[first]):
            yield Definition(short, _meaning(short, readings[first]), first)
        elif starts[first] <= pair.short_start < mentions[first].end:
            yield Definition(short, _meaning(short, read(pair.long)), first)
        else:
            long = read(text[min(starts[first], pair.long_start) : max(mentions[first].end, pair.long_end)])
            yield Definition(short, _meaning(short, long), first)
    # A code in brackets right after a name stands for it even if the letters do not match: "nylon 12 (S1)".
    for position, (name, code) in enumerate(pairwise(mentions)):
        if (
            code.start - name.end <= 2
            and code.start not in spelled_out
            and text[name.end : code.start] in (" (", "(", " [")
            and text.startswith((")", "]"), code.end)
            and kinds[position] == kinds[position + 1]
            and not (long := readings[position]).abbreviated
            and is_short_form(text[code.start : code.end])
        ):
            short = readings[position + 1]
            if _agree(short, long):
                yield Definition(short, _meaning(short, long), position)
            elif not short.usual:
                yield Definition(short, _derivative(short, long) or long, position)
            elif not long.usual:
                yield Definition(short, short, position)


def _agree(short: Reading, long: Reading) -> bool:
    """Whether the table knows the abbreviation for this very name, or for a member of this family."""
    return any(one in short.usual or one in short.rare for one in long.usual) or _narrows(short, long)


def _narrows(short: Reading, long: Reading) -> bool:
    """As in "polyester (PET)", where the bracket says which member of the family is meant."""
    if len(long.usual) != 1 or len(short.usual) != 1:
        return False
    family, member = long.usual[0], short.usual[0]
    return family.family and not member.family and member.polymer_class == family.name


def _derivative(short: Reading, long: Reading) -> Reading | None:
    """Letters that a polymer's name does not account for, as in "polypropylene (PP-Br)", tell of a change to it."""
    if long.is_formula:
        return None
    if len(long.usual) == 1 and not long.usual[0].family and sum(map(str.isalpha, short.key)) > 2:
        return Reading(short.key, short.marks, abbreviated=True, polymer_class=long.usual[0].polymer_class)
    return None


def _meaning(short: Reading, long: Reading) -> Reading:
    return short if short.is_formula or _narrows(short, long) else long
