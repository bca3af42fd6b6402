"""Scoring word vectors on analogies: a is to b as c is to d."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.files import read_text
from training.embeddings.preprocessing import JOINER, term_words
from training.embeddings.vectors import Vectors

AT_ONCE = 200


@dataclass(frozen=True)
class AnalogyScore:
    section: str
    analogies: int
    covered: int
    """Those whose four terms all have vectors."""
    right: int

    @property
    def accuracy(self) -> float | None:
        """In percent of those covered."""
        return round(100 * self.right / self.covered, 1) if self.covered else None


def read_analogies(path: Path) -> dict[str, list[list[str]]]:
    """Four terms to a line, under headings that begin with a colon."""
    sections: dict[str, list[list[str]]] = {}
    section = "analogies"
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.startswith(":"):
            section = line[1:].strip()
        elif len(terms := line.split()) == 4:
            sections.setdefault(section, []).append(terms)
        elif terms:
            raise UserError(
                f"{path}, line {number}: an analogy is four terms, such as `Fe iron Cu copper`. "
                f"Join the words of a phrase with {JOINER}."
            )
    if not sections:
        raise UserError(f"{path} holds no analogies. Write four terms to a line, such as `Fe iron Cu copper`.")
    return sections


def score_analogies(vectors: Vectors, sections: dict[str, list[list[str]]], progress: Progress) -> list[AnalogyScore]:
    """A score for each section, and last one for all. The answer is sought in the whole vocabulary."""

    @cache
    def row(term: str) -> int:
        return vectors.rows.get(JOINER.join(term_words(term.replace(JOINER, " "))), -1)

    progress.stage("Solving analogies", sum(map(len, sections.values())))
    scores = []
    for section, analogies in sections.items():
        covered = [rows for terms in analogies if -1 not in (rows := list(map(row, terms)))]
        scores.append(AnalogyScore(section, len(analogies), len(covered), sum(_right(vectors, covered))))
        progress.advance(len(analogies))
    totals = (sum(getattr(score, count) for score in scores) for count in ("analogies", "covered", "right"))
    return [*scores, AnalogyScore("all", *totals)]


def _right(vectors: Vectors, analogies: Sequence[list[int]]) -> Iterator[int]:
    matrix = vectors.matrix
    for first in range(0, len(analogies), AT_ONCE):
        rows = np.array(analogies[first : first + AT_ONCE])
        a, b, c, d = rows.T
        cosines = (matrix[b] - matrix[a] + matrix[c]) @ matrix.T
        np.put_along_axis(cosines, rows[:, :3], -np.inf, axis=1)
        yield int((cosines.argmax(axis=1) == d).sum())
