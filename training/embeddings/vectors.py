"""Trained word vectors. Reading them needs no gensim, and their file holds nothing that can run."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from training.embeddings.preprocessing import JOINER

Matrix = NDArray[np.float32]
LONGEST_PHRASE = 6


@dataclass(frozen=True)
class Origin:
    abstracts: int
    tokens: int
    terms: int
    epochs: int


@dataclass(frozen=True, eq=False)
class Vectors:
    terms: list[str]
    counts: NDArray[np.int64]
    matrix: Matrix
    """A row of length one for each term."""
    formulae: dict[str, str]
    """How each normalised formula is most often written."""
    origin: Origin

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def shown(self, row: int) -> str:
        term = self.terms[row]
        return self.formulae.get(term) or term.replace(JOINER, " ")

    def rows_of(self, words: Sequence[str]) -> list[int]:
        """The terms that these words make up, longest phrase first. Empty if one of the words is in no term."""
        rows, start = [], 0
        while start < len(words):
            for end in range(min(len(words), start + LONGEST_PHRASE), start, -1):
                if (row := self.rows.get(JOINER.join(words[start:end]))) is not None:
                    break
            else:
                return []
            rows.append(row)
            start = end
        return rows

    def mean(self, rows: Sequence[int]) -> Matrix:
        """Of length one, or all zeros for no rows."""
        return unit_length(self.matrix[list(rows)].sum(axis=0))

    def nearest(self, rows: Sequence[int], most: int) -> list[tuple[int, float]]:
        """The other terms that are nearest to the mean of these, with their cosines."""
        cosines = self.matrix @ self.mean(rows)
        best = [int(row) for row in np.argsort(-cosines)[: most + len(rows)] if row not in rows]
        return [(row, float(cosines[row])) for row in best[:most]]

    def save(self, path: Path) -> None:
        words = np.frombuffer(json.dumps([self.terms, self.formulae]).encode(), np.uint8)
        tensors: dict[str, NDArray[Any]] = {"words": words, "counts": self.counts, "matrix": self.matrix}
        save_file(tensors, path, metadata={"origin": json.dumps(asdict(self.origin))})

    @classmethod
    def load(cls, path: Path) -> Self:
        with safe_open(path, "numpy") as file:
            terms, formulae = json.loads(file.get_tensor("words").tobytes())
            return cls(terms, file.get_tensor("counts"), file.get_tensor("matrix"), formulae, read_origin(path))


def read_origin(path: Path) -> Origin:
    with safe_open(path, "numpy") as file:
        return Origin(**json.loads(file.metadata()["origin"]))


def unit_length(vectors: Matrix) -> Matrix:
    scaled: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-9))
    return scaled
