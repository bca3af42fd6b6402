"""What a strategy would have saved on a set of labelled abstracts."""

import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil
from joblib import cpu_count

from annotation.documents import Document, LabelledDocument
from annotation.formats import read_labels
from annotation.progress import SILENT, Progress
from annotation.settling import settle
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from training.cues import Dictionaries
from training.recipes import FAST
from training.selection.curves import MeanPoint, Saving, mean_curve
from training.selection.names import DEFAULT, RANDOM, known_strategy
from training.selection.repeats import Repeats
from workbench.corpus.importing import prepare
from workbench.corpus.readers import read_entries
from workbench.jobs.lock import heavy_work
from workbench.models.encoders import workspace_recipe
from workbench.records.filters import open_filter
from workbench.workspace import Workspace

SCRATCH_FOLDER = "simulation"
USUAL_ROUNDS = 6
WORKER_BYTES = 1_500_000_000


@dataclass(frozen=True)
class Simulation:
    curves: dict[str, list[MeanPoint]]
    """By strategy, the random baseline first."""
    seeds: int
    encoder: str
    pool: int
    off_topic: int
    evaluation: int
    edits_unaided: float
    edits_with_dictionaries: float

    @property
    def savings(self) -> dict[str, Saving]:
        return {name: Saving.of(curve, self.curves[RANDOM]) for name, curve in self.curves.items() if name != RANDOM}

    @property
    def findings(self) -> list[str]:
        last = self.curves[RANDOM][-1]
        lines = [f"Random selection has F1 {last.f1:.1f} at {last.abstracts:,} abstracts and {last.words:,.0f} words."]
        for name, saving in self.savings.items():
            if saving.share_of_words is None:
                line = f"The {name} strategy does not reach that."
            else:
                line = f"The {name} strategy reaches that with {saving.share_of_words:.0%} of the words."
            behind = ", ".join(f"{abstracts:,}" for abstracts in saving.behind_at)
            lines.append(line + (f" For as many words, random is ahead at {behind} abstracts." if behind else ""))
        return [
            *lines,
            f"An abstract needs {self.edits_unaided:.1f} span edits with no suggestions, and "
            f"{self.edits_with_dictionaries:.1f} with those of the dictionaries.",
        ]

    def as_json(self) -> dict[str, object]:
        curves = {name: [point.model_dump() for point in curve] for name, curve in self.curves.items()}
        about = {name: value for name, value in vars(self).items() if name != "curves"}
        return {**curves, "summary": about | {name: saving.model_dump() for name, saving in self.savings.items()}}


def simulate(
    workspace: Workspace,
    progress: Progress,
    path: Path,
    evaluation_path: Path,
    *,
    seeds: int = 3,
    step: int | None = None,
    budget: int | None = None,
    strategies: Sequence[str] = (),
    off_topic: Path | None = None,
    off_topic_share: float = 0.5,
    encoder: str = FAST,
    epochs: int | None = None,
    workers: int | None = None,
) -> Simulation:
    """The workspace gives its ontology, dictionaries and relevance filter, and is left as it was."""
    if not 0 <= off_topic_share < 1:
        raise UserError(f"The off-topic share must be at least 0 and below 1, not {off_topic_share}.")
    names = list(dict.fromkeys([RANDOM, DEFAULT, *map(known_strategy, strategies)]))
    recipe = workspace_recipe(workspace, encoder, None, 0, epochs)
    ontology, relevance = workspace.guidelines.ontology, open_filter(workspace)
    evaluation, labelled = _labelled(evaluation_path, ontology), _labelled(path, ontology)
    repeats = Repeats(document.text for document in evaluation)
    pool: list[Document] = [document for document in labelled if repeats.admit(document.text)]
    if not pool:
        raise UserError(
            f"Every abstract of {path} is in {evaluation_path} too. Score on abstracts that are kept apart."
        )
    if repeated := len(labelled) - len(pool):
        progress.note(f"Left out, as near-duplicates of evaluation abstracts or of each other: {repeated:,}.")
    wanted = round(len(pool) * off_topic_share / (1 - off_topic_share)) if off_topic else 0
    pool += _off_topic(off_topic, wanted, repeats) if off_topic else []
    step = step or workspace.settings.rounds.size
    if budget and budget > len(pool):
        progress.note(f"There are only {len(pool):,} abstracts to choose from, so the replay ends there.")
    budget = min(budget or USUAL_ROUNDS * step, len(pool))

    from training.selection.simulation import Replay, mean_edits, replay_rounds

    kept = relevance.keeps([document.text for document in pool])
    replay = Replay(pool, kept, evaluation, workspace.guidelines, recipe, min(step, budget), budget)
    # A transformer's training takes all cores by itself.
    workers = workers or (1 if recipe.has_transformer else _usual_workers())
    with heavy_work(workspace, "the simulation"):
        runs = replay_rounds(replay, names, seeds, workspace.runtime / SCRATCH_FOLDER, workers, progress)
        shutil.rmtree(workspace.runtime / SCRATCH_FOLDER)
    return Simulation(
        curves={name: mean_curve(points) for name, points in runs.items()},
        seeds=seeds,
        encoder=encoder,
        pool=len(pool),
        off_topic=wanted,
        evaluation=len(evaluation),
        edits_unaided=mean_edits(evaluation, None),
        edits_with_dictionaries=mean_edits(evaluation, Dictionaries.of(workspace.guidelines).tagger()),
    )


def _usual_workers() -> int:
    return max(1, min(int(cpu_count()), int(psutil.virtual_memory().available // WORKER_BYTES)))


def _labelled(path: Path, ontology: Ontology) -> list[LabelledDocument]:
    found = [settle(Document(text.id or "", text.text), text.annotations) for text in read_labels(path, ontology)]
    if not any(document.spans for document in found):
        raise UserError(f"{path} holds no labelled span. Give a file of labels.")
    return found


def _off_topic(path: Path, wanted: int, repeats: Repeats) -> list[Document]:
    """The same sample every time, cleaned as import would."""
    try:
        entries = list(read_entries(path, None, SILENT))
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    random.Random(0).shuffle(entries)
    papers = (prepare(entry, path.name).paper for entry in entries)
    texts: Iterator[str] = (paper.text for paper in papers if paper and repeats.admit(paper.text))
    documents = [Document("", text) for text in islice(texts, min(wanted, len(entries)))]
    if len(documents) < wanted:
        raise UserError(
            f"That share needs {wanted:,} off-topic abstracts, and {path} has {len(documents):,}. Lower it."
        )
    return documents
