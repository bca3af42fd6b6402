"""Labelled documents in, a model folder out."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import ExitStack
from math import ceil
from pathlib import Path

import numpy as np
import torch
from datasets import Dataset
from pydantic import BaseModel

from annotation.documents import LabelledDocument
from annotation.progress import SILENT, Progress
from guidelines.loader import Guidelines
from training.calibration import calibrate
from training.checkpoints import CHECKPOINT_FILE, Epoch, resume, save_checkpoint
from training.cues import Dictionaries
from training.design import Design
from training.encoders import load_encoder, load_subword_vectors
from training.examples import check_examples, example_table, shuffled_batches
from training.features import common_features
from training.learner import Learner
from training.model import NetworkTagger
from training.networks import Network
from training.recipes import COMPACT, Recipe
from training.scoring import score
from training.trust import measure_trust

FEWEST_STEPS_AN_EPOCH = 30
MOST_REPEATS = 4
PLENTY_OF_STEPS = 150
ABSTRACT_WORDS = 250
CORE_FLOPS = 4e10
"""What one CPU core sustains while training a transformer, roughly."""
LONG_RUN_HOURS = 1


class TrainingReport(BaseModel):
    epochs: list[Epoch]
    best_epoch: int
    """Counted from 1."""
    calibration_error: float | None
    """From 0 to 1; None when no span was found in the validation documents."""
    seconds: float
    device: str


def train(
    train: Sequence[LabelledDocument],
    validation: Sequence[LabelledDocument],
    guidelines: Guidelines,
    recipe: Recipe,
    folder: Path,
    progress: Progress = SILENT,
) -> TrainingReport:
    """Save the epoch with the best validation F1 in `folder`, going on from an interrupted run that is there."""
    started = time.monotonic()
    progress.stage(f"Preparing {recipe.encoder}")
    check_examples(train, guidelines.ontology.names)
    tagger = _untrained(train, guidelines, recipe, progress)
    table = example_table(train, tagger.design.labels, tagger.read_cues)
    batches = ceil(len(table) / _batch_size(table, recipe))
    # A few dozen abstracts give too few steps to learn anything, unless an epoch reads them several times.
    repeats = min(ceil(FEWEST_STEPS_AN_EPOCH / batches), MOST_REPEATS)
    passes = [repeats * (1 if network.encoder else recipe.light_passes) for network in tagger.committee.members]
    learners = [
        Learner(network, recipe, recipe.epochs * count * batches)
        for network, count in zip(tagger.committee.members, passes, strict=True)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    history, best = resume(folder, _fingerprint(train, validation, tagger), learners)
    earlier = sum(epoch.seconds for epoch in history.epochs)
    if history.epochs:
        progress.note(f"Resuming after epoch {len(history.epochs)} of {recipe.epochs}.")

    words = sum(table["length"][:]) * (recipe.epochs - len(history.epochs))
    work = sum(words * count * _flops_a_word(learner.network) for learner, count in zip(learners, passes, strict=True))
    _warn_if_long(work, tagger, progress)
    progress.stage(f"Training {recipe.encoder}", work)
    for number in range(len(history.epochs) + 1, recipe.epochs + 1):
        began = time.monotonic()
        # Seeded by epoch, so that a resumed run ends as an undisturbed one would.
        random = np.random.default_rng([recipe.seed, number])
        torch.manual_seed(int(random.integers(2**31)))
        for learner, count in zip(learners, passes, strict=True):
            for _ in range(count):
                _read_through(table, learner, tagger, random, progress)
        f1 = _validate(tagger, learners, validation)
        history.epochs.append(Epoch(number=number, validation_f1=f1, seconds=time.monotonic() - began))
        if history.best.number == number:
            best = [average.to("cpu", copy=True) for learner in learners for average in learner.averages]
        save_checkpoint(folder, history, learners, best)
        if f1 is not None:
            progress.note(f"Epoch {number} of {recipe.epochs}: validation F1 {f1:.1f}")

    progress.stage("Saving the model")
    with torch.no_grad():
        for weight, value in zip((weight for learner in learners for weight in learner.weights), best, strict=True):
            weight.copy_(value)
    tagger.design.calibration, error = calibrate(validation, tagger.tag(validation))
    tagger.save(folder)
    (folder / CHECKPOINT_FILE).unlink()
    return TrainingReport(
        epochs=history.epochs,
        best_epoch=history.best.number,
        calibration_error=error,
        seconds=earlier + time.monotonic() - started,
        device=tagger.device.type,
    )


def _untrained(
    train: Sequence[LabelledDocument], guidelines: Guidelines, recipe: Recipe, progress: Progress
) -> NetworkTagger:
    torch.manual_seed(recipe.seed)
    labels, dictionaries, plain = guidelines.ontology.names, Dictionaries.of(guidelines), recipe.head == "linear"
    design = Design(
        recipe=recipe,
        labels=labels,
        window=0,
        features=[] if plain else common_features(document.text for document in train),
        dictionaries=dictionaries,
        trust=[0.0] * len(labels) if plain else measure_trust(train, dictionaries.tagger(), labels),
    )
    if recipe.has_transformer:
        encoder, tokenizer, design.window = load_encoder(recipe.source)
        return NetworkTagger(recipe.encoder, design, tokenizer, encoder)
    vectors, tokenizer = load_subword_vectors(recipe.source, progress)
    return NetworkTagger(recipe.encoder, design, tokenizer, vectors)


def _fingerprint(
    train: Sequence[LabelledDocument], validation: Sequence[LabelledDocument], tagger: NetworkTagger
) -> str:
    # An encoder's folder may have been filled anew under the same name.
    pretrained = tagger.committee.subword_vectors[::100].tolist()
    return hashlib.sha256(repr((list(train), list(validation), tagger.design, pretrained)).encode()).hexdigest()


def _read_through(
    table: Dataset, learner: Learner, tagger: NetworkTagger, random: np.random.Generator, progress: Progress
) -> None:
    cost = _flops_a_word(learner.network)
    threads = torch.get_num_threads()
    # A network without an encoder takes steps so small that threads wait for each other, worst on a busy computer.
    torch.set_num_threads(threads if learner.network.encoder else 1)
    try:
        for batch, tags in shuffled_batches(table, _batch_size(table, tagger.design.recipe), random):
            learner.learn(tagger.inputs(batch, learner.network.encoder is not None), tags)
            progress.advance(cost * sum(len(passage["words"]) for passage in batch))
    finally:
        torch.set_num_threads(threads)


def _batch_size(table: Dataset, recipe: Recipe) -> int:
    """A recipe counts in abstracts. A batch holds more of shorter texts, such as sentences, if there are plenty."""
    like_abstracts = recipe.batch_size * ABSTRACT_WORDS * len(table) // sum(table["length"][:])
    return int(max(recipe.batch_size, min(like_abstracts, len(table) // PLENTY_OF_STEPS)))


def _validate(
    tagger: NetworkTagger, learners: Sequence[Learner], documents: Sequence[LabelledDocument]
) -> float | None:
    if not documents:
        return None
    with ExitStack() as stack:
        for learner in learners:
            stack.enter_context(learner.averaged())
        return score(documents, tagger.tag(documents)).f1


def _flops_a_word(network: Network) -> int:
    """Six for each weight outside the tables, and a third more since some words are several subwords."""
    layers = (module for module in network.modules() if isinstance(module, torch.nn.Linear | torch.nn.LSTM))
    return 8 * sum(weight.numel() for layer in layers for weight in layer.parameters())


def _warn_if_long(flops: float, tagger: NetworkTagger, progress: Progress) -> None:
    hours = flops / (CORE_FLOPS * torch.get_num_threads()) / 3600
    if tagger.device.type == "cpu" and hours >= LONG_RUN_HOURS:
        recipe = tagger.design.recipe
        quicker = "fast" if recipe.encoder == COMPACT else "compact"
        advice = f" --encoder {quicker} takes a fraction of that." if recipe.has_transformer else ""
        progress.note(
            f"There is no GPU, so training {recipe.encoder} will take about {hours:.1f} hours.{advice} "
            "An interrupted run resumes from its last epoch."
        )
