"""From text to the tokens that get vectors."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from annotation.formulae import find_formulae, normal_formula
from annotation.sentences import sentences

NUMBER = "<number>"
JOINER = "_"

_SUBSCRIPT = re.compile(r"_\{([^{}]*)\}")
_POWER = re.compile(r"(?<=[A-Za-zΩ])\^\{[-−](\d)\}")
_PIECE = re.compile(
    r"""(?P<word>(?:[^\W\d_]|°|[0-4]D\b)(?:[^\W_]|(?<=[A-Za-zΩ])−\d)*)
    |(?P<number>\d+(?:[.,]\d+)*(?:\^\{[-+−]?\d+\})?)
    |(?P<valence>(?<=[A-Za-z])\((?:I{1,3}|IV|VI{0,3})\)|\^\{\d?[-+−]\})
    |[^\s_-]""",
    re.VERBOSE,
)
# Elements inside a sentence, and English words at its start.
_WORD_OR_ELEMENT = re.compile(r"(?:In|As|At|Be|He|Re|A)\b(?!_)")


class Token(NamedTuple):
    text: str
    alone: bool = False
    """Never part of a phrase."""
    formula_as_written: str | None = None


PUNCTUATION = Token("", alone=True)


def sentence_tokens(text: str) -> Iterator[list[Token]]:
    for start, end in sentences(text):
        sentence = text[start:end]
        yield list(_tokens(sentence[0].lower() + sentence[1:] if _WORD_OR_ELEMENT.match(sentence) else sentence))


def term_words(term: str) -> list[str]:
    """The tokens of a name or of something typed, before phrases are joined."""
    return [token.text for token in _tokens(term) if token is not PUNCTUATION]


def _tokens(text: str) -> Iterator[Token]:
    position = 0
    for start, end in find_formulae(text):
        yield from _other_tokens(text[position:start])
        yield _word(text[start:end])
        position = end
    yield from _other_tokens(text[position:])


def _other_tokens(text: str) -> Iterator[Token]:
    for piece in _PIECE.finditer(_POWER.sub(r"−\1", _SUBSCRIPT.sub(r"\1", text)).replace("° ", "°")):
        match piece.lastgroup:
            case "word":
                yield _word(piece[0])
            case "number":
                yield Token(NUMBER, alone=True)
            case "valence":
                yield Token(piece[0], alone=True)
            case _:
                yield PUNCTUATION


@lru_cache(maxsize=500_000)
def _word(word: str) -> Token:
    if not word.islower() and (formula := normal_formula(word)):
        return Token(formula, True, word)
    is_sentence_case = word.isalpha() and word[1:].islower() and not _WORD_OR_ELEMENT.match(word)
    return Token(word.lower() if is_sentence_case else word)
