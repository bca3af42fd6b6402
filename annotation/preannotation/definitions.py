"""Carrying a name's label over to the abbreviation that the abstract defines for it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence

from annotation.abbreviations import Abbreviation, find_abbreviations
from annotation.preannotation.matching import Hit, longest, stands_apart
from guidelines.dictionaries import Term

MOST_DEFINITIONS = 100
"""Each is looked for in the whole text, so their number is capped to keep the time linear."""

_SAME_THING = re.compile(
    r"s?(?:[ -](?:(?:block|random|graft|triblock|diblock|composite) )?(?:nano|micro)?(?:particle|sheet|fiber|fibre|"
    r"tube|rod|wire|platelet|sphere|crystal|film|membrane|(?:co|ter)?polymer|resin|rubber|elastomer|ionomer|matrix|"
    r"powder|monomer|unit|value|hydrogel|blend|\d+)s?)?"
)
_A_POLYMER = re.compile(r"(?:(?:co|ter)polymer|elastomer|ionomer|hydrogel|\boligo\w{6,})s?\Z")


def apply_definitions(
    text: str,
    hits: Sequence[Hit],
    polymer_labels: Collection[str | None],
    unlisted_polymer: Term,
    formulae: Collection[str],
) -> list[Hit]:
    """A defined abbreviation has its long form's label throughout; if that has none, it hides the dictionary's.

    The `formulae` are no abbreviations, even in "tungsten ditelluride (WTe2)".
    """
    starts = [hit.start for hit in hits]
    # A listed abbreviation as long as SAPO-34 is seldom anything else, even if its long form is unknown.
    distinctive = {hit.term.text for hit in hits if len(hit.term.text) > 4}
    meanings: dict[str, Term] = {}
    for pair in find_abbreviations(text)[:MOST_DEFINITIONS] if hits else ():
        within = hits[max(bisect_right(starts, pair.long_start) - 1, 0) : bisect_left(starts, pair.long_end)]
        within = [hit for hit in within if hit.end > pair.long_start]
        mixture = len(within) > 1 and "/" in pair.short
        if len(pair.short) < 2 or mixture or any(hit.start <= pair.short_start < hit.end for hit in within):
            continue
        if pair.short.rpartition("-")[2] in formulae:
            continue
        short = pair.short.removesuffix("s") if pair.short[-2].isupper() else pair.short
        if meaning := _meaning(text, pair, within, polymer_labels, unlisted_polymer):
            meanings.setdefault(short, meaning)
        elif short not in distinctive:
            meanings.setdefault(short, Term(short, None))
    defined = [hit for short, term in meanings.items() for hit in occurrences(text, short, term)]
    return longest([*defined, *hits])


def _meaning(
    text: str, pair: Abbreviation, within: Sequence[Hit], polymer_labels: Collection[str | None], unlisted_polymer: Term
) -> Term | None:
    if within and _SAME_THING.fullmatch(text[within[-1].end : pair.long_end]):
        return within[-1].term
    if _A_POLYMER.search(pair.long):
        return unlisted_polymer
    # "poly(ethylene glycol) diglycidyl ether" is still a polymer, but "collagen binding domain" is not.
    return next((hit.term for hit in within if hit.term.label in polymer_labels and text[hit.end - 1] == ")"), None)


def occurrences(text: str, short: str, term: Term) -> Iterator[Hit]:
    start = -1
    while (start := text.find(short, start + 1)) >= 0:
        end = start + len(short) + text.startswith("s", start + len(short))
        if stands_apart(text, start, end):
            yield Hit(start, end, term, abbreviated=True)
