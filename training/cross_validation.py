"""What a model makes of each labelled document when it has not been trained on it."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from annotation.documents import LabelledDocument, Span
from annotation.progress import SILENT, Progress
from guidelines.loader import Guidelines
from training.loading import load_tagger
from training.recipes import Recipe
from training.trainer import train

FOLDS = 3

_CANDIDATES = TypeAdapter(list[list[Span]])


class _FoldProgress(Progress):
    def __init__(self, whole: Progress, fold: int) -> None:
        self._whole, self._fold = whole, fold

    def stage(self, name: str, total: float | None = None) -> None:
        self._whole.stage(f"Model {self._fold + 1} of {FOLDS}: {name[0].lower()}{name[1:]}", total)

    def advance(self, steps: float = 1) -> None:
        self._whole.advance(steps)


def held_out_candidates(
    documents: Sequence[LabelledDocument],
    guidelines: Guidelines,
    recipe: Recipe,
    scratch: Path,
    progress: Progress = SILENT,
) -> list[list[Span]]:
    """For each document, every span that the model thinks possible, with its probability.

    Finished folds stay in `scratch`, so a run on the same labels carries on from there.
    """
    digest = hashlib.sha256(repr((list(documents), guidelines.ontology.names, recipe)).encode()).hexdigest()[:16]
    found: list[list[Span]] = [[] for _ in documents]
    for fold in range(FOLDS):
        folder = scratch / f"{digest}-{fold}"
        result = folder.with_suffix(".json")
        if not result.is_file():
            others = [document for position, document in enumerate(documents) if position % FOLDS != fold]
            train(others, [], guidelines, recipe, folder, _FoldProgress(progress, fold))
            written = folder / result.name
            written.write_bytes(_CANDIDATES.dump_json(load_tagger(folder, "").candidates(documents[fold::FOLDS])))
            written.replace(result)
            shutil.rmtree(folder)
        found[fold::FOLDS] = _CANDIDATES.validate_json(result.read_bytes())
    return found
