"""Matching brackets, whatever their kinds: chemical names nest them deeply and often mix them up."""

import re

LONGEST_BRACKET = 300

_BRACKET = re.compile(r"([(\[{])|[)\]}]")
_OPENING, _CLOSING = re.compile(r"[(\[{]"), re.compile(r"[)\]}]")


def after_bracket(text: str, opening: int) -> int:
    """The position just past the bracket that closes the one at `opening`; 0 if none does nearby."""
    depth = 0
    for bracket in _BRACKET.finditer(text, opening, opening + LONGEST_BRACKET):
        depth += 1 if bracket[1] else -1
        if depth <= 0:
            return bracket.end() if depth == 0 else 0
    return 0


def unclosed(text: str) -> int:
    """How many more brackets open than close."""
    return len(_OPENING.findall(text)) - len(_CLOSING.findall(text))
