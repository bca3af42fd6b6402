"""The tokens of `annotation.tokens`, found for millions of characters at once. A test holds the two equal."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from annotation.agreement.sheets import Flags, Integers

Tokens = Literal["words", "whitespace"]


def token_bounds(text: str, tokens: Tokens) -> tuple[Integers, Integers]:
    """The starts of the tokens, and their ends."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le"), np.uint32)
    alphabet = [*range(128), *np.unique(codes[codes > 127]).tolist()]

    def where(test: Callable[[str], bool]) -> Flags:
        table = np.zeros(alphabet[-1] + 1, bool)
        table[alphabet] = [test(chr(code)) for code in alphabet]
        return table[codes]

    inked = ~where(str.isspace)
    joining = inked
    if tokens == "words":
        joining = where(str.isalnum)
        points = np.flatnonzero(codes == ord("."))
        digits = np.strings.isdecimal(codes[[points - 1, points + 1]].view("U1"))
        joining[points[digits.all(axis=0)]] = True
    apart = ~(joining[:-1] & joining[1:])
    return np.flatnonzero(apart & inked[1:]), np.flatnonzero(apart & inked[:-1])
