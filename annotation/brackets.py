"""Matching brackets, which chemical names nest deeply and often mix up."""

import re

_BRACKET = re.compile(r"[(\[{]|([)\]}])")


def bracket_pairs(text: str) -> dict[int, int]:
    """The position of each opening bracket that is closed, and of its closing one, whatever their kinds."""
    pairs, still_open = {}, []
    for bracket in _BRACKET.finditer(text):
        if not bracket[1]:
            still_open.append(bracket.start())
        elif still_open:
            pairs[still_open.pop()] = bracket.start()
    return pairs
