"""Carrying a name's label over to the abbreviation that the abstract defines for it."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from annotation.abbreviations import find_abbreviations
from annotation.preannotation.matching import Hit, longest
from guidelines.dictionaries import Term

MOST_DEFINITIONS = 100
"""Each is looked for in the whole text, so their number is capped to keep the time linear."""

_SAME_THING = re.compile(
    r"s?(?:[ -](?:nano|micro)?(?:particle|sheet|fiber|fibre|tube|rod|wire|platelet|sphere|crystal|film|membrane|"
    r"(?:co|ter)?polymer|resin|rubber|elastomer|ionomer|matrix|powder|monomer|unit|value)s?)?"
)


def apply_definitions(text: str, hits: Sequence[Hit]) -> list[Hit]:
    """A defined abbreviation has its long form's label throughout; if that has none, it hides the dictionary's."""
    starts = [hit.start for hit in hits]
    meanings: dict[str, Term] = {}
    for pair in find_abbreviations(text)[:MOST_DEFINITIONS] if hits else ():
        last = hits[position] if (position := bisect_left(starts, pair.long_end) - 1) >= 0 else None
        if last and last.start <= pair.short_start < last.end and pair.short_start > pair.long_start:
            continue
        short = pair.short.removesuffix("s") if pair.short[-2:-1].isupper() else pair.short
        if last and last.end > pair.long_start and _SAME_THING.fullmatch(text[last.end : pair.long_end]):
            meanings.setdefault(short, last.term)
        else:
            meanings.setdefault(short, Term(short, None))
    defined = []
    for short, term in meanings.items():
        start = -1
        while len(short) > 1 and (start := text.find(short, start + 1)) >= 0:
            end = start + len(short) + text.startswith("s", start + len(short))
            if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
                defined.append(Hit(start, end, term, abbreviated=True))
    return longest([*defined, *hits])
