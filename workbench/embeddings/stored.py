"""Reading the workspace's word vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from rapidfuzz import fuzz, process
from safetensors import SafetensorError

from annotation.progress import Progress
from guidelines.errors import UserError
from training.embeddings.analogies import AnalogyScore, read_analogies, score_analogies
from training.embeddings.preprocessing import JOINER, term_words
from training.embeddings.vectors import Origin, Vectors, read_origin
from workbench.workspace import Workspace

LONGEST_TERM = 300
T = TypeVar("T")


@dataclass(frozen=True)
class Similar:
    term: str
    cosine: float
    count: int
    """How often it occurs in the corpus."""


def vectors_file(workspace: Workspace) -> Path:
    return workspace.root / "embeddings" / "vectors.safetensors"


def vectors_origin(workspace: Workspace) -> Origin | None:
    return _read(workspace, read_origin)


def stored_vectors(workspace: Workspace) -> Vectors | None:
    return _read(workspace, lambda path: _loaded(path, path.stat().st_mtime_ns))


def similar_terms(workspace: Workspace, term: str, most: int = 20) -> list[Similar]:
    """Several words that are no phrase of the corpus stand for the mean of their vectors."""
    vectors = _required(workspace)
    words = term_words(term[:LONGEST_TERM])
    if not (rows := vectors.rows_of(words)):
        near = process.extract(
            JOINER.join(words), vectors.terms, scorer=fuzz.ratio, processor=str.lower, limit=3, score_cutoff=75
        )
        advice = " or ".join(vectors.shown(row) for *_, row in near) or "a commoner term"
        raise UserError(f"“{term[:LONGEST_TERM]}” is too rare in the corpus to have a vector. Try {advice}.")
    return [
        Similar(vectors.shown(row), round(cosine, 3), int(vectors.counts[row]))
        for row, cosine in vectors.nearest(rows, most)
    ]


def analogy_scores(workspace: Workspace, path: Path, progress: Progress) -> list[AnalogyScore]:
    return score_analogies(_required(workspace), read_analogies(path), progress)


def _required(workspace: Workspace) -> Vectors:
    if vectors := stored_vectors(workspace):
        return vectors
    raise UserError("There are no word vectors yet. Train them with `workbench embeddings train`.")


def _read(workspace: Workspace, reader: Callable[[Path], T]) -> T | None:
    path = vectors_file(workspace)
    try:
        return reader(path) if path.exists() else None
    except SafetensorError as error:
        raise UserError(f"{path} is damaged ({error}). Run `workbench embeddings train` again.") from error


@lru_cache(maxsize=1)
def _loaded(path: Path, _changed_at: int) -> Vectors:
    return Vectors.load(path)
