"""Texts as arrays for a network. Nothing here needs torch."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Generic, NamedTuple, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from annotation.tokens import Token
from training.cues import CueReader
from training.features import Lexicon
from training.windows import Window, windows

Integers = NDArray[np.int64]
Array = TypeVar("Array")
PASSAGE_WORDS = 768
PASSAGE_MARGIN = 48


class Passage(TypedDict):
    """A whole abstract, or one window of a longer text."""

    words: list[str]
    cues: Integers


class Batch(NamedTuple, Generic[Array]):
    """Passages side by side. Each distinct word is described once, however often it occurs."""

    lengths: Array
    words: Array
    """(passage, position): the number of the distinct word."""
    cues: Array
    repeats: Array
    """(passage, position): a number shared by the occurrences of one word in one passage."""
    features: Array
    feature_starts: Array
    subwords: Array
    subword_starts: Array


class SubwordBatch(NamedTuple, Generic[Array]):
    """The same passages in windows that fit a transformer."""

    ids: Array
    attended: Array
    owners: Array
    """(window, position): the word that a subword speaks for, in the flattened batch; -1 for none."""


def passages(text: str, tokens: Sequence[Token], read_cues: CueReader) -> Iterator[tuple[Window, Passage]]:
    words, cues = [text[start:end] for start, end in tokens], read_cues(text, tokens)
    for window in windows(len(words), PASSAGE_WORDS, PASSAGE_MARGIN):
        yield window, Passage(words=words[window.read], cues=cues[window.read])


def padded(rows: Sequence[Sequence[int] | Integers], filler: int = 0) -> Integers:
    table = np.full((len(rows), max(map(len, rows)), *np.shape(rows[0])[1:]), filler, dtype=np.int64)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return table


def _ragged(rows: Sequence[Sequence[int]]) -> tuple[Integers, Integers]:
    return np.fromiter(chain.from_iterable(rows), np.int64), np.cumsum([0, *map(len, rows[:-1])], dtype=np.int64)


def word_batch(batch: Sequence[Passage], lexicon: Lexicon) -> Batch[Integers]:
    numbers: dict[str, int] = {}
    words = padded([[numbers.setdefault(word, len(numbers)) for word in passage["words"]] for passage in batch])
    lengths = np.array([len(passage["words"]) for passage in batch], dtype=np.int64)
    keys = np.where(
        np.arange(words.shape[1]) < lengths[:, None], words * len(batch) + np.arange(len(batch))[:, None], -1
    )
    repeats = np.unique(keys, return_inverse=True)[1].astype(np.int64)
    features, subwords = zip(*map(lexicon.look_up, numbers), strict=True)
    cues = padded([passage["cues"] for passage in batch])
    return Batch(lengths, words, cues, repeats, *_ragged(features), *_ragged(subwords))


def subword_batch(batch: Sequence[Passage], lexicon: Lexicon, size: int, first_only: bool) -> SubwordBatch[Integers]:
    """With `first_only`, a word's later subwords are read but do not speak for it."""
    width = max(len(passage["words"]) for passage in batch)
    id_rows, owner_rows = [], []
    for row, passage in enumerate(batch):
        ids, owners = [], []
        for owner, word in enumerate(passage["words"], start=row * width):
            subwords = lexicon.look_up(word)[1]
            ids += subwords
            owners += [owner] + [-1 if first_only else owner] * (len(subwords) - 1)
        for window in windows(len(ids), size, size // 12):
            id_rows.append(lexicon.opening + ids[window.read] + lexicon.closing)
            unused = len(lexicon.opening) + window.kept.start
            owner_rows.append([-1] * unused + owners[window.keep_start : window.keep_end])
            owner_rows[-1] += [-1] * (len(id_rows[-1]) - len(owner_rows[-1]))
    return SubwordBatch(padded(id_rows), padded([[1] * len(row) for row in id_rows]), padded(owner_rows, -1))


def by_length(lengths: Sequence[int], most_words: int) -> Iterator[list[int]]:
    """Positions in groups of like length, each at most `most_words` with its padding, or a single longer item."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and lengths[index] * (len(group) + 1) > most_words:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
