"""When two ways to write a name count as the same."""

import re

LONGEST_DOUBTFUL_ABBREVIATION = 3
"""Abbreviations this short have another meaning in every field."""

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ɛ": "epsilon", "ϵ": "epsilon"}
_GREEK |= {"ι": "iota", "κ": "kappa", "λ": "lambda", "ω": "omega"}
_SPELLED_OUT = str.maketrans(_GREEK)
# A slash, colon or at sign joins two materials, and a point between digits is part of a number.
_PUNCTUATION = re.compile(r"[^\w/:@+.]|_|(?<!\d)\.|\.(?!\d)")
_PLURAL = re.compile(r"(?<=[a-z]{3}[^su])s$")
_WORD = re.compile(r"[^\W\d_]{4,}")


def is_abbreviation(term: str) -> bool:
    """Whether letter case tells this term from others, as it does for PAN, PEG, St and SiO2 but not for Nafion."""
    return term != term.lower() and not any(word[1:].islower() for word in _WORD.findall(term))


def name_key(name: str) -> str:
    """Equal for names that differ only in brackets, hyphens, spaces, a plural or, unless abbreviations, in case."""
    bare = _PUNCTUATION.sub("", name)
    if is_abbreviation(name):
        return bare
    return _PLURAL.sub("", bare.casefold().translate(_SPELLED_OUT).replace("sulph", "sulf").replace("fibre", "fiber"))


def spelling_key(name: str) -> str:
    """Like `name_key`, and the same for CNT and CNTs, or battery and batteries."""
    key = name_key(name)
    if key.endswith("s") and len(key) > 2 and key[-3:-1].isupper() and key[-3:-1].isalpha():
        return key[:-1]
    return key[:-2] + "y" if key.endswith("ie") and name.endswith("s") else key or name
