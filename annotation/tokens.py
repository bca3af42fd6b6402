"""Tokens and BIO tags, both derived from text and spans."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from annotation.documents import Span

Token = tuple[int, int]
OUTSIDE = "O"

_WORD_OR_MARK = re.compile(r"[^\W_]+(?:(?<=\d)\.\d[^\W_]*)*|\S")
_BETWEEN_SPACES = re.compile(r"\S+")


def word_tokens(text: str) -> list[Token]:
    """Words, decimal numbers and single marks."""
    return [match.span() for match in _WORD_OR_MARK.finditer(text)]


def whitespace_tokens(text: str) -> list[Token]:
    return [match.span() for match in _BETWEEN_SPACES.finditer(text)]


def tokens_touched(tokens: Sequence[Token], start: int, end: int) -> range:
    """The positions of the tokens that share a character with the stretch."""
    return range(
        bisect_right(tokens, start, key=lambda token: token[1]), bisect_left(tokens, end, key=lambda token: token[0])
    )


def bio_tags(tokens: Sequence[Token], spans: Iterable[Span]) -> list[str]:
    """Where spans compete for a token, the earlier and then the longer one has it."""
    tags = [OUTSIDE] * len(tokens)
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label)):
        free = [position for position in tokens_touched(tokens, span.start, span.end) if tags[position] == OUTSIDE]
        for position in free:
            tags[position] = f"{'B' if position == free[0] else 'I'}-{span.label}"
    return tags
