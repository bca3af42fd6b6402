"""Pairs of names that are worth a look, in time that grows with the names and not with their square."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isqrt

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from sklearn.cluster import MiniBatchKMeans

from training.embeddings.vectors import Matrix
from training.synonyms.features import Pairs
from training.synonyms.spelling import Spelling

NEIGHBOURS = 6
ORDERS = 16
WINDOW = 4
LEAST_LIKENESS = 60
LEAST_COSINE = 0.5
PIECE = 3
CELL_SIZE = 1_000
CELLS_SEARCHED = 3
NO_PAIRS: Pairs = np.zeros((0, 2), np.int64)


def candidate_pairs(spellings: Sequence[Spelling], vectors: Matrix | None = None) -> Pairs:
    """Each pair once. Where many names fit one, the earliest are taken, so list the commonest first."""
    if len(spellings) < 2:
        return NO_PAIRS
    found = [_spelled_alike(spellings), as_pairs([*_contained(spellings), *_abbreviated(spellings)])]
    return distinct(np.concatenate(found if vectors is None else [*found, _used_alike(vectors)]))


def as_pairs(pairs: Sequence[tuple[int, int]]) -> Pairs:
    return np.array(pairs, np.int64).reshape(-1, 2)


def distinct(pairs: Pairs) -> Pairs:
    low, high = pairs.min(axis=1), pairs.max(axis=1)
    codes = np.unique((low << 32 | high)[low != high])
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF])


def _spelled_alike(spellings: Sequence[Spelling]) -> Pairs:
    """Sorts the names in many ways, and compares only those that come close together in one of them."""
    pairs = distinct(
        np.concatenate(
            [
                np.column_stack([order[:-gap], order[gap:]])
                for order in _orders(spellings)
                for gap in range(1, WINDOW + 1)
            ]
        )
    )
    keys = np.array([spelling.key for spelling in spellings], object)
    likeness = process.cpdist(keys[pairs[:, 0]], keys[pairs[:, 1]], scorer=fuzz.ratio)
    alike = likeness >= LEAST_LIKENESS
    return _best_of_each(np.concatenate([pairs[alike], pairs[alike, ::-1]]), np.tile(likeness[alike], 2))


def _orders(spellings: Sequence[Spelling]) -> Iterator[NDArray[np.int64]]:
    for texts in zip(
        *((one.key, one.key[::-1], one.core, " ".join(sorted(one.stems))) for one in spellings), strict=True
    ):
        yield np.argsort(np.array(texts, object))
    # MinHash: the more pieces two names share, the likelier they are to share those that hash lowest.
    pieces = [[one.key[at : at + PIECE] for at in range(max(len(one.key) - PIECE + 1, 1))] for one in spellings]
    codes = np.fromiter((zlib.crc32(piece.encode()) for own in pieces for piece in own), np.uint64)
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    for multipliers in np.random.default_rng(0).integers(2**62, size=(ORDERS, 6), dtype=np.uint64) * 2 + 1:
        yield np.lexsort([np.minimum.reduceat(codes * multiplier, starts) for multiplier in multipliers])


def _contained(spellings: Sequence[Spelling]) -> Iterator[tuple[int, int]]:
    """A name and the same with words before or after it, which may be too much longer to count as alike."""
    by_words: dict[str, int] = {}
    for position, spelling in enumerate(spellings):
        by_words.setdefault("".join(spelling.words), position)
    for position, spelling in enumerate(spellings):
        words = spelling.words
        for cut in range(1, len(words)):
            for part in (words[cut:], words[:cut]):
                if len(text := "".join(part)) > 1 and text in by_words:
                    yield by_words[text], position


def _abbreviated(spellings: Sequence[Spelling]) -> Iterator[tuple[int, int]]:
    """An abbreviation and the names whose initials it has, or all of them but one."""
    by_initials: dict[str, list[int]] = defaultdict(list)
    by_most_initials: dict[str, list[int]] = defaultdict(list)
    for position, one in enumerate(spellings):
        if not one.abbreviated:
            for initials in {one.initials, one.abbreviation, "".join(word[0] for word in one.words)}:
                by_initials[initials].append(position)
            for initials in _without_one(one.initials):
                by_most_initials[initials].append(position)
    for position, one in enumerate(spellings):
        if one.abbreviated and len(one.abbreviation) > 1:
            buckets = [by_initials[one.abbreviation], by_most_initials[one.abbreviation]]
            buckets += [by_initials[initials] for initials in _without_one(one.abbreviation)]
            fitting = [other for bucket in buckets for other in bucket[:NEIGHBOURS]]
            yield from ((position, other) for other in fitting[: 2 * NEIGHBOURS])


def _without_one(letters: str) -> list[str]:
    return [letters[:at] + letters[at + 1 :] for at in range(1, len(letters))] if 2 < len(letters) < 10 else []


def _used_alike(vectors: Matrix) -> Pairs:
    """Divides the vectors into cells, and looks for each one's neighbours in the nearest few."""
    known = np.flatnonzero(vectors.any(axis=1))
    if len(known) < 2:
        return NO_PAIRS
    vectors = vectors[known]
    cells = min(isqrt(len(known)), len(known) // CELL_SIZE + 1)
    nearest = MiniBatchKMeans(cells, random_state=0).fit_transform(vectors).argsort(axis=1)[:, :CELLS_SEARCHED]
    pairs, cosines = [], []
    for cell in np.unique(nearest[:, 0]):
        members, seekers = np.flatnonzero(nearest[:, 0] == cell), np.flatnonzero((nearest == cell).any(axis=1))
        for some in np.array_split(seekers, len(seekers) // CELL_SIZE + 1):
            scores = vectors[some] @ vectors[members].T
            scores[some[:, None] == members] = 0
            best = np.argpartition(-scores, min(NEIGHBOURS, len(members)) - 1, axis=1)[:, :NEIGHBOURS]
            pairs.append(np.column_stack([np.repeat(some, best.shape[1]), members[best].ravel()]))
            cosines.append(np.take_along_axis(scores, best, axis=1).ravel())
    near = np.concatenate(cosines) >= LEAST_COSINE
    return known[_best_of_each(np.concatenate(pairs)[near], np.concatenate(cosines)[near])]


def _best_of_each(pairs: Pairs, scores: Matrix) -> Pairs:
    """For each name in the first column, its best few pairs."""
    ordered = pairs[np.lexsort(np.stack([-scores, pairs[:, 0]]))]
    return ordered[np.arange(len(ordered)) - np.searchsorted(ordered[:, 0], ordered[:, 0]) < NEIGHBOURS]
