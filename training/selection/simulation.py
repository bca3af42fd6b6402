"""Replaying rounds on abstracts whose labels are known."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from joblib import Parallel, delayed
from pydantic import BaseModel

from annotation.documents import Document, LabelledDocument
from annotation.preannotation import GapFiller
from annotation.progress import SILENT, Progress
from annotation.tagger import Tagger
from guidelines.loader import Guidelines
from training.cues import Dictionaries
from training.loading import load_tagger
from training.recipes import Recipe
from training.scoring import score
from training.selection.curves import Point
from training.selection.edits import edits_needed
from training.selection.names import RANDOM
from training.selection.ranking import Ranking
from training.selection.strategies import count_words
from training.trainer import train


@dataclass(frozen=True)
class Replay:
    pool: Sequence[Document]
    """One without labels is off topic: it costs its words and teaches nothing."""
    kept: Sequence[bool]
    """By the relevance filter, which every strategy but the random baseline obeys."""
    evaluation: Sequence[LabelledDocument]
    guidelines: Guidelines
    recipe: Recipe
    step: int
    budget: int


class _Run(BaseModel):
    """One strategy with one seed, between two rounds."""

    strategy: str
    seed: int
    picked: list[int] = []
    points: list[Point] = []


def replay_rounds(
    replay: Replay, strategies: Sequence[str], seeds: int, scratch: Path, workers: int = 1, progress: Progress = SILENT
) -> dict[str, list[list[Point]]]:
    """For each strategy and seed, a point for each round. An interrupted replay carries on from `scratch`."""
    sizes = [min(size, replay.budget) for size in range(replay.step, replay.budget + replay.step, replay.step)]
    basis = {**vars(replay), "guidelines": Dictionaries.of(replay.guidelines)}
    digest = hashlib.sha256(repr(basis).encode()).hexdigest()[:16]
    runs = {(name, seed): _Run(strategy=name, seed=seed) for seed in range(seeds) for name in strategies}
    progress.stage("Replaying rounds", sum(sizes) * len(runs))
    with Parallel(min(workers, len(runs)), return_as="generator", batch_size=1) as parallel:
        for size in sizes:
            for run in parallel(delayed(_played)(replay, run, size, scratch / digest) for run in list(runs.values())):
                runs[run.strategy, run.seed] = run
                progress.note(f"{run.strategy}, seed {run.seed}: F1 {run.points[-1].f1:.1f} at {size:,} abstracts")
                progress.advance(size)
    return {name: [runs[name, seed].points for seed in range(seeds)] for name in strategies}


def mean_edits(documents: Sequence[LabelledDocument], suggester: Tagger | None) -> float:
    suggestions = suggester.tag(documents) if suggester else [[] for _ in documents]
    return fmean(map(edits_needed, documents, suggestions))


def _played(replay: Replay, run: _Run, size: int, scratch: Path) -> _Run:
    saved = scratch / f"{run.strategy}-{run.seed}-{size}.json"
    if not saved.is_file():
        scratch.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=scratch) as folder:
            draft = Path(folder, saved.name)
            draft.write_text(_play(replay, run, size, Path(folder)).model_dump_json(), "utf-8")
            draft.replace(saved)
    return _Run.model_validate_json(saved.read_bytes())


def _play(replay: Replay, run: _Run, size: int, folder: Path) -> _Run:
    """Train on what was picked, score the model, and pick the next round with it."""
    # A model's own dictionaries lack the terms that a workspace grew from its labels, which would give answers away.
    dictionary = Dictionaries.of(replay.guidelines).tagger()
    picked = run.picked or list(islice(_ranked(replay, run, Ranking(run.strategy, dictionary, None, ())), size))
    documents = [replay.pool[position] for position in picked]
    labelled = [document for document in documents if isinstance(document, LabelledDocument)]
    model = None
    if any(document.spans for document in labelled):
        # With no validation documents the last epoch is kept, so the evaluation documents decide nothing.
        train(labelled, [], replay.guidelines, replay.recipe.model_copy(update={"seed": run.seed}), folder)
        model = load_tagger(folder, "the model")
    point = Point(
        abstracts=len(documents),
        words=sum(count_words(document.text) for document in documents),
        off_topic=len(documents) - len(labelled),
        f1=score(replay.evaluation, model.tag(replay.evaluation)).f1 if model else 0.0,
        edits=mean_edits(replay.evaluation, GapFiller(model, dictionary) if model else dictionary),
    )
    played = _Run(strategy=run.strategy, seed=run.seed, picked=picked, points=[*run.points, point])
    ranked = _ranked(replay, played, Ranking(run.strategy, dictionary, model, labelled))
    played.picked = [*picked, *islice(ranked, min(replay.step, replay.budget - size))]
    return played


def _ranked(replay: Replay, run: _Run, ranking: Ranking) -> Iterator[int]:
    taken, order = set(run.picked), random.Random(run.seed).sample(range(len(replay.pool)), len(replay.pool))
    free = [position for position in order if position not in taken]
    if run.strategy == RANDOM:
        return iter(free)
    choices = ranking.ranked({position: replay.pool[position].text for position in free if replay.kept[position]})
    return chain((choice.candidate.key for choice in choices), (at for at in free if not replay.kept[at]))
