"""Two statements written as one: "a gap of 1.5 (1.0) eV in A (B)"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from annotation.quantities import find_quantities
from extraction.sentence import Item, Number, Sample

Paired = TypeVar("Paired", bound=Item)

UNIT_REACH = 40


def parallel_samples(text: str, samples: Sequence[Sample]) -> list[tuple[Sample, Sample]]:
    """Both must be known materials, or the bracket may hold only another name for the first."""
    return [pair for pair in _bracketed(text, samples) if _are_peers(*pair)]


def pair_numbers(text: str, numbers: Sequence[Number], samples: tuple[Sample, Sample]) -> None:
    """Gives each number of "1.5 (1.0) eV" its unit and sample. Without parallel samples the second may be an error."""
    for pair in _bracketed(text, numbers):
        outer, inner = pair
        if outer.unit != inner.unit:
            continue
        following = find_quantities("1" + text[inner.end + 1 : inner.end + UNIT_REACH])
        shared = following[0].measures[0].unit if following and not outer.unit else ""
        for number, sample in zip(pair, samples, strict=True):
            number.sample = sample
            if shared:
                number.unit = shared
                number.measures = tuple(replace(one, unit=shared, borrows_unit=True) for one in number.measures)


def _bracketed(text: str, items: Sequence[Paired]) -> list[tuple[Paired, Paired]]:
    """Each item that has the next one alone in brackets after it, with that one."""
    return [
        (outer, inner)
        for outer, inner in pairwise(items)
        if inner.start - outer.end == 2 and text.startswith(" (", outer.end) and text.startswith(")", inner.end)
    ]


def _are_peers(outer: Sample, inner: Sample) -> bool:
    ours, theirs = outer.main.material, inner.main.material
    return ours.role is theirs.role and len({ours.normalized, theirs.normalized} - {None}) == 2
