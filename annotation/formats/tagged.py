"""From tokens and their tags to ordinary text and marks on it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from annotation.marks import Mark
from annotation.tokens import OUTSIDE, Token

UNDECIDED = "-"
"""The tag of a token that is neither in an entity nor known to be outside one."""
PREFIXED_TAG = re.compile(r"([BIESLU])-(.+)", re.IGNORECASE)

_JOINS_BOTH = {"-", "/"}
_JOINS_NEXT = {"(", "[", "{", "“", "‘"}
_JOINS_PREVIOUS = {")", "]", "}", ".", ",", ";", ":", "?", "!", "%", "'", "’", "”", "'s", "’s", "n't"}
_TEMPERATURE_SCALE = re.compile(r"[CFK](?![^\W\d_])")


def rejoin(words: Sequence[str]) -> tuple[str, list[Token]]:
    """Space the words as people write them: a tagger taught "poly ( lactic acid )" would never meet that again."""
    pieces: list[str] = []
    tokens: list[Token] = []
    length, previous, quoting, joins_next = 0, "", False, True
    for word in words:
        joins_previous = word in _JOINS_PREVIOUS or word in _JOINS_BOTH or (word == '"' and quoting)
        degrees = previous == "°" and _TEMPERATURE_SCALE.match(word)
        space = "" if joins_next or joins_previous or degrees or not word else " "
        pieces += (space, word)
        length += len(space) + len(word)
        tokens.append((length - len(word), length))
        quoting ^= word == '"'
        previous, joins_next = word, word in _JOINS_NEXT or word in _JOINS_BOTH or (word == '"' and quoting)
    return "".join(pieces), tokens


def locate(words: Sequence[str], text: str) -> list[Token] | None:
    """Where the words lie in the text, if they are its words and all of them."""
    tokens, position = [], 0
    for word in words:
        start = text.find(word, position)
        if start < 0 or text[position:start].strip():
            return None
        position = start + len(word)
        tokens.append((start, position))
    return None if text[position:].strip() else tokens


def tagged_marks(tokens: Sequence[Token], tags: Sequence[str]) -> Iterator[tuple[int, Mark]]:
    """Each entity with the position of its first token, from BIO, IOB1, BIOES, BILOU or bare IO tags."""
    first, current, closed = 0, None, False
    for position, tag in enumerate([*tags, OUTSIDE]):
        match = PREFIXED_TAG.fullmatch(tag)
        prefix, label = (match[1].upper(), match[2]) if match else ("I", tag)
        if current and (closed or label != current or prefix in "BSU"):
            yield first, Mark(tokens[first][0], tokens[position - 1][1], current)
            current = None
        if current is None and tag.upper() not in (OUTSIDE, UNDECIDED):
            first, current = position, label
        closed = prefix in "ESLU"


def undecided_stretches(tokens: Sequence[Token], tags: Sequence[str]) -> tuple[tuple[int, int], ...]:
    runs = groupby(zip(tokens, tags, strict=True), key=lambda pair: pair[1] == UNDECIDED)
    undecided = ([token for token, _ in run] for is_undecided, run in runs if is_undecided)
    return tuple((run[0][0], run[-1][1]) for run in undecided)
