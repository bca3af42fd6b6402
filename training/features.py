"""What a network is told about each word."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from annotation.tokens import word_tokens

MOST_SUBWORDS = 16
LONGEST_WORD = 40
_DIGIT = re.compile(r"\d")
_RUN = re.compile(r"(.)\1\1+")


def spelling_features(word: str) -> list[str]:
    if len(word) > LONGEST_WORD:
        word = word[: LONGEST_WORD // 2] + word[-LONGEST_WORD // 2 :]
    plain = _DIGIT.sub("0", word.lower())
    shape = "".join("X" if c.isupper() else "x" if c.islower() else "0" if c.isdigit() else c for c in word)
    marked = f"<{plain}>"
    return [
        f"word {plain}",
        f"cased {_DIGIT.sub('0', word)}",
        "shape " + _RUN.sub(r"\1\1", shape),
        f"length {min(len(word), 12)}",
        *(f"prefix {plain[:size]}" for size in (2, 4) if size < len(plain)),
        *(f"suffix {plain[-size:]}" for size in (1, 2, 4) if size < len(plain)),
        *(f"trigram {marked[start : start + 3]}" for start in range(len(marked) - 2)),
    ]


def common_features(texts: Iterable[str]) -> list[str]:
    """Those of two texts or more. The rest are left unknown, so that training meets new words as tagging will."""
    features_of = lru_cache(maxsize=None)(spelling_features)
    counts: Counter[str] = Counter()
    for text in set(texts):
        words = {text[start:end] for start, end in word_tokens(text)}
        counts.update({feature for word in words for feature in features_of(word)})
    return sorted(feature for feature, count in counts.items() if count > 1)


class Lexicon:
    """Turns a word into the numbers of its spelling features and of its subwords."""

    def __init__(self, features: Sequence[str], tokenizer: Tokenizer) -> None:
        self.features = list(features)
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._numbers = {feature: number for number, feature in enumerate(features)}
        self.look_up = lru_cache(maxsize=200_000)(self._look_up)
        probe = tokenizer.encode("a")
        text = [position for position, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening: list[int] = probe.ids[: text[0]]
        self.closing: list[int] = probe.ids[text[-1] + 1 :]
        self._blank = self._subwords("?")

    def _subwords(self, word: str) -> list[int]:
        # Byte-level tokenizers know a word by the space before it.
        ids: list[int] = self.tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return ids[:MOST_SUBWORDS]

    def _look_up(self, word: str) -> tuple[list[int], list[int]]:
        known = [self._numbers[feature] for feature in spelling_features(word) if feature in self._numbers]
        return known, self._subwords(word) or self._blank
