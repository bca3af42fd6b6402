"""Telling a misspelling from another chemical that happens to be one letter away."""

import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

SHORTEST_MISSPELT_KEY = 10

# Without the letter each is another stem: ethyl, arylate, acyl, cetyl, benzyl, lactide, silicon.
_MEANINGFUL_LETTER = re.compile(r"meth|(?<=a)cr|(?<=ac)ryl|acet|oyl|[dl]{1,2}lact|(?<=silicon)e")
_MARK = re.compile(r"\d+|(?<![^\W\d_])(?:[^\W\d_]{1,3}(?![^\W\d_])(?<!\)s)|[^\W\d_]+[A-Z][^\W\d_]*)")


def marks(name: str) -> str:
    """A name's numbers, locants and abbreviations, as in 4-, L- and -HEMA: any change to them is another compound."""
    return "".join(_MARK.findall(name)).casefold()


def misspellings(key: str, keys: Sequence[str]) -> list[str]:
    """The keys that differ from this one by a slip of the pen. Callers check that the marks agree."""
    if not keys or len(key) < SHORTEST_MISSPELT_KEY or not key.islower():
        return []
    near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=1, limit=None)
    return [other for other, distance, _ in near if distance and _is_slip(key, other)]


def _is_slip(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    at = Prefix.similarity(shorter, longer)
    if len(shorter) < len(longer):
        return longer[at].isalpha() and not _MEANINGFUL_LETTER.match(longer, at)
    # A changed letter is chemistry (amide and imide, -ane and -ene); two swapped ones and y for i are not.
    swapped = shorter[at + 1 :] != longer[at + 1 :]
    return shorter[at : at + 2].isalpha() if swapped else {shorter[at], longer[at]} == {"i", "y"}
