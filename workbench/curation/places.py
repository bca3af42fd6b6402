"""Finding a place in another wording of the same abstract, which may differ in spacing, markup and order."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz import fuzz

from annotation.sentences import sentences
from workbench.store.corrections import Row

CONTEXT, LEAST_CONTEXT = 30, 10
"""How many letters and digits are compared on each side, and how many must be there in all."""
ALIKE = 60
"""The similarity that they must reach. Unrelated English scores about 35."""
_FIRST_NUMBER = re.compile(r"\d+(?:[.,·]\d+)*")
_WITHIN_NUMBER = re.compile(r"(?<=\d)(?=\d)|(?<=\d[.,])(?=\d)|(?<=\d)(?=[.,]\d)")

Place = tuple[int, int]


def same_place(old: str, start: int, end: int, new: str) -> Place | None:
    """Of a value whose unit is written otherwise, its first number. None if the new text does not say it."""
    if found := _matching(old, start, end, new):
        return found
    number = _FIRST_NUMBER.search(old, start, end)
    return _matching(old, *number.span(), new) if number else None


def moved_row(row: Row, old: str, new: str, value: Place) -> Row:
    """With its evidence in the new text, where its value is at `value`."""
    start, end = next(bounds for bounds in sentences(new) if value[0] < bounds[1])
    end = max(end, value[1])
    material = row["material_start"] is not None and _matching(old, row["material_start"], row["material_end"], new)
    property = _matching(old, row["property_start"], row["property_end"], new)
    places = {
        "sentence": (start, end),
        "value": value,
        "material": material or (None, None),
        "property": property or (value[0], value[0]),
    }
    offsets = {
        f"{part}_{side}": at for part, place in places.items() for side, at in zip(("start", "end"), place, strict=True)
    }
    return row | offsets | {"sentence": new[start:end]}


def _matching(old: str, start: int, end: int, new: str) -> Place | None:
    before, sought, after = (_letters(part)[0] for part in (old[:start], old[start:end], old[end:]))
    letters, offsets = _letters(new)
    best, found = float(ALIKE), None
    for match in re.finditer(f"(?={re.escape(sought)})", letters) if sought else ():
        first, last = match.start(), match.start() + len(sought)
        place = offsets[first], offsets[last - 1] + 1
        if any(_WITHIN_NUMBER.match(new, edge) for edge in place):
            continue
        likeness = _likeness((before[::-1], letters[:first][::-1]), (after, letters[last:]))
        if likeness > best:
            best, found = likeness, place
    if found and (as_written := new.find(old[start:end], max(found[0] - 3, 0), found[1] + 3)) >= 0:
        return as_written, as_written + end - start  # With the sign before it and the % after it.
    return found


def _likeness(*sides: tuple[str, str]) -> float:
    """Each side is read away from the place, as far as both texts reach."""
    reaches = [min(len(old), len(new), CONTEXT) for old, new in sides]
    total = sum(fuzz.ratio(old[:reach], new[:reach]) * reach for (old, new), reach in zip(sides, reaches, strict=True))
    return total / max(sum(reaches), LEAST_CONTEXT)


@lru_cache(maxsize=16)
def _letters(text: str) -> tuple[str, tuple[int, ...]]:
    """Only the letters and digits, in their plain forms, and the offset that each comes from."""
    plain = [
        (letter, offset)
        for offset, character in enumerate(text)
        for letter in unicodedata.normalize("NFKC", character).casefold()
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in plain), tuple(offset for _, offset in plain)
