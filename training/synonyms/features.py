"""What the spelling of two names says about them, in numbers that do not depend on which comes first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel, JaroWinkler, LCSseq, Levenshtein, Postfix, Prefix

from annotation.progress import SILENT, Progress
from training.embeddings.vectors import Matrix
from training.synonyms.spelling import Spelling

Pairs = NDArray[np.int64]
"""Two columns of positions in a list of names."""

AT_ONCE = 5_000


def spelling_features(spellings: Sequence[Spelling], pairs: Pairs, progress: Progress = SILENT) -> Matrix:
    parts = []
    for first in range(0, len(pairs), AT_ONCE):
        rows = [_compare(spellings[one], spellings[other]) for one, other in pairs[first : first + AT_ONCE].tolist()]
        parts.append(np.array(rows, np.float32))
        progress.advance(len(rows))
    return np.concatenate(parts)


def _compare(one: Spelling, other: Spelling) -> tuple[float, ...]:
    short, long = (one, other) if (len(one.key), one.text) <= (len(other.key), other.text) else (other, one)
    return (*_letters(short, long), *_words(short, long), *_chemistry(short, long), *_abbreviations(short, long))


def _letters(short: Spelling, long: Spelling) -> tuple[float, ...]:
    a, b = short.key, long.key
    prefix = Prefix.similarity(a, b)
    suffix = Postfix.similarity(a[prefix:], b[prefix:])
    shared = LCSseq.similarity(a, b)
    return (
        Levenshtein.normalized_similarity(a, b),
        min(OSA.distance(a, b), 12),
        min(Indel.distance(short.letters, long.letters), 12),
        min(len(a), 30),
        min(len(b) - len(a), 20),
        min(len(a) - shared, 8),
        min(len(a) - prefix - suffix, 12),
        prefix / len(a),
        Postfix.similarity(a, b) / len(a),
        b.startswith(a),
        b.endswith(a),
        a in b,
    )


def _words(short: Spelling, long: Spelling) -> tuple[float, ...]:
    only_short, only_long = len(short.stems - long.stems), len(long.stems - short.stems)
    return (
        short.stems == long.stems,
        min(only_short, only_long),
        min(max(only_short, only_long), 5),
        short.words[-1:] == long.words[-1:],
        short.numbers == long.numbers,
        bool(short.numbers and long.numbers and set(short.numbers) - {","} != set(long.numbers) - {","}),
        bool(short.numbers) != bool(long.numbers),
        bool(short.locants and long.locants and short.locants != long.locants),
        bool(short.locants) != bool(long.locants),
        min(abs(short.joints - long.joints), 2),
    )


def _chemistry(short: Spelling, long: Spelling) -> tuple[float, ...]:
    only_short, only_long = len(short.roots - long.roots), len(long.roots - short.roots)
    a, b = short.core, long.core
    return (
        min(only_short, only_long, 3),
        min(max(only_short, only_long), 4),
        min(len(short.roots & long.roots), 4),
        min(OSA.distance(short.rest, long.rest), 8),
        min(OSA.distance(a, b), 10),
        Indel.normalized_similarity(a, b),
        JaroWinkler.similarity(a, b),
        fuzz.partial_ratio(a, b) / 100,
        max(min(len(b) - len(a), 12), -12),
        a.startswith(b) or b.startswith(a),
        a.endswith(b) or b.endswith(a),
        ("poly" in short.key) + ("poly" in long.key),
    )


def _abbreviations(short: Spelling, long: Spelling) -> tuple[float, ...]:
    both = short.abbreviated and long.abbreviated
    same = bool(short.abbreviation) and long.abbreviation in (short.abbreviation, short.key)
    if both or not short.abbreviated or not (capitals := short.abbreviation):
        return (both, False, long.abbreviated, same, 0, 0, 0, 0, 0)
    return (
        False,
        True,
        False,
        same,
        LCSseq.similarity(short.key, long.key) / len(short.key),
        LCSseq.similarity(capitals, long.initials) / len(capitals),
        Indel.normalized_similarity(capitals, long.initials),
        Indel.normalized_similarity(capitals, "".join(word[0] for word in long.words if len(word) > 1)),
        short.key[0] == long.initials[:1],
    )
