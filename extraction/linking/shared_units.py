"""What the values of one sentence tell about each other's units."""

import math
from dataclasses import replace
from itertools import pairwise

from extraction.linking.names import Link
from extraction.reading import entries_for, fitting, read
from extraction.sentence import Name, Sentence

UNLIKE_SIZES = 100
"""A property that the table lacks shares no unit with a neighbour whose value is so many times larger or smaller."""


def settle_units(sentence: Sentence, links: list[Link]) -> list[Link]:
    """Gives bare values the unit that comes later, and leaves out those that repeat a value in another unit."""
    _lend_units(links)
    _take_back_units(links)
    return links[:1] + [link for earlier, link in pairwise(links) if not _restates(sentence, earlier, link)]


def _lend_units(links: list[Link]) -> None:
    """In "1.2 for PS and 1.5 GPa for PMMA", the unit comes with the last value only."""
    for place, link in enumerate(links):
        if link.value.unit:
            continue
        meaning = link.name.meaning
        entries = meaning.entries or meaning.related
        needs_unit = entries and not fitting(entries, "")
        for other in links[place + 1 : place + 8]:
            unit = other.value.unit
            is_same = other.name is link.name and (
                fitting(entries, unit) or not (meaning.entries or fitting(entries, ""))
            )
            if unit and (is_same or (needs_unit and fitting(entries, unit)) or _share_head(link.name, other.name)):
                link.value.unit = unit
                break


def _take_back_units(links: list[Link]) -> None:
    """In "a selectivity and a flux of 42 and 1.2 × 10^-3 kg/h", the 42 has neither that unit nor that power of ten."""
    for link, following in pairwise(links):
        value = link.value
        if following.name is link.name or not value.measures or not value.measures[-1].borrows_unit:
            continue
        meaning = link.name.meaning
        if entries := meaning.entries or meaning.related:
            is_bare = not fitting(entries, value.unit) and bool(fitting(entries, ""))
        else:
            sizes = sorted(abs(one.number) for one in (value.measures[-1], *following.value.measures[-1:]))
            is_bare = sizes[0] * UNLIKE_SIZES < sizes[-1]
        if is_bare:
            has_own_power = value.measures[-1].unshared is None
            value.unit = ""
            value.measures = tuple(replace(one, unit="") if has_own_power else one.alone() for one in value.measures)


def _restates(sentence: Sentence, earlier: Link, link: Link) -> bool:
    """As does the bracket in "260 °C (533 K)"."""
    if earlier.name is not link.name or earlier.value.unit == link.value.unit:
        return False
    entries = entries_for(link.name.meaning, link.value)
    if not entries or sentence.between(earlier.value, link.value) not in ("(", "or", "( or", "( i . e ."):
        return False
    ours, theirs = read(link.value, entries[0]).value, read(earlier.value, entries[0]).value
    return ours is not None and theirs is not None and math.isclose(ours, theirs, rel_tol=0.03)


def _share_head(name: Name, other: Name) -> bool:
    return other.head is not None and (name.head == other.head or name.start <= other.head[0] < name.end)
