"""Joining two people's changes to one sequence, such as the lines of a text."""

from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)

CLASH_START, CLASH_MIDDLE, CLASH_END = "<<<<<<<", "=======", ">>>>>>>"


def merge(
    base: Sequence[Item],
    mine: Sequence[Item],
    theirs: Sequence[Item],
    clash: Callable[[list[Item], list[Item]], list[Item]],
) -> list[Item]:
    """Where both changed the same items differently, `clash` gets both readings. Additions at one place all stay."""
    in_mine, in_theirs = _kept(base, mine), _kept(base, theirs)
    anchors = [(at, in_mine[at], in_theirs[at]) for at in sorted(in_mine.keys() & in_theirs.keys())]
    merged: list[Item] = []
    before = (-1, -1, -1)
    for anchor in [*anchors, (len(base), len(mine), len(theirs))]:
        old, one, other = (
            list(items[start + 1 : end]) for items, start, end in zip((base, mine, theirs), before, anchor, strict=True)
        )
        if one in (old, other):
            merged += other
        elif other[: len(old)] == old:
            merged += one + other[len(old) :]
        elif one[: len(old)] == old:
            merged += other + one[len(old) :]
        else:
            merged += clash(one, other)
        merged += base[anchor[0] : anchor[0] + 1]
        before = anchor
    return merged


def merge_texts(base: str, mine: str, theirs: str, my_name: str, their_name: str) -> str:
    """A clash shows both readings between marks."""

    def both(one: list[str], other: list[str]) -> list[str]:
        return [f"{CLASH_START} {my_name}", *one, CLASH_MIDDLE, *other, f"{CLASH_END} {their_name}"]

    return "\n".join(merge(base.split("\n"), mine.split("\n"), theirs.split("\n"), both))


def has_clash(text: str) -> bool:
    return any(line.startswith((f"{CLASH_START} ", f"{CLASH_END} ")) for line in text.split("\n"))


def _kept(base: Sequence[Item], changed: Sequence[Item]) -> dict[int, int]:
    blocks = SequenceMatcher(None, base, changed).get_matching_blocks()
    return {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
