"""Teaching `fast` to tag as a larger model does, over the unlabelled corpus."""

import random
from collections.abc import Iterator
from itertools import islice

from annotation.documents import Document, LabelledDocument
from annotation.progress import Progress
from guidelines.errors import UserError
from training.cards import Card
from training.duplicates import NearDuplicates, fingerprint, save_fingerprints
from training.recipes import FAST, recipe_for
from training.splitting import DEV, TRAIN
from workbench.jobs.lock import heavy_work
from workbench.models.current import MODELS_FOLDER, current_model, model_folder, named_model, open_registered
from workbench.models.data import TRAINED_ON_FILE, LabelledData, labelled_data, unseen
from workbench.models.registry import Registration, register, unfinished_folder
from workbench.models.tagging import tag_in_batches
from workbench.models.train import describe_data
from workbench.records.filters import open_filter
from workbench.store.splits import stored_splits
from workbench.workspace import Workspace

EPOCHS = 4
LABELLED_SHARE = 0.4
"""Of an epoch. People's labels are repeated to make it up, a few times at most."""
MOST_REPEATS = 3
OFF_TOPIC_SHARE = 0.15


def distil_model(
    workspace: Workspace, progress: Progress, teacher: str | None = None, abstracts: int = 3000, seed: int = 0
) -> Registration:
    """The student is registered beside its teacher, and does not take its place."""
    from training.trainer import train

    with heavy_work(workspace, "distilling"):
        model = named_model(workspace, teacher) if teacher else current_model(workspace)
        if not model:
            raise UserError("There is no model to learn from. Make one with `workbench train --encoder compact`.")
        if model.card.recipe and not model.card.recipe.has_transformer:
            raise UserError(f"{model.name} is a `fast` model already. Name a larger one with --teacher.")
        data, home = labelled_data(workspace), model_folder(workspace, model.name)
        texts = list(islice(_unlabelled(workspace, data, abstracts, seed), abstracts))
        if not texts:
            raise UserError("The corpus has no unlabelled abstract to learn from. Add some with `workbench import`.")
        progress.stage(f"Tagging with {model.name}", len(texts))
        spans = tag_in_batches(open_registered(workspace, model), texts, progress)
        taught = [LabelledDocument(one.id, one.text, tuple(found)) for one, found in zip(texts, spans, strict=True)]
        labelled = list(data.split.on(TRAIN).values())
        wanted = len(taught) * LABELLED_SHARE / (1 - LABELLED_SHARE)
        repeats = min(max(round(wanted / max(len(labelled), 1)), 1), MOST_REPEATS)
        recipe = recipe_for(FAST, seed=seed, epochs=EPOCHS if len(taught) > len(labelled) else None)
        folder = unfinished_folder(workspace.root / MODELS_FOLDER, "student")
        validation = list(unseen(data.split.on(DEV), home).values())
        report = train(labelled * repeats + taught, validation, workspace.guidelines, recipe, folder, progress)
        # What the teacher has learnt reaches the student, so neither is validated on it.
        save_fingerprints(folder / TRAINED_ON_FILE, (one.text for one in labelled + taught), home / TRAINED_ON_FILE)
        card = Card(
            origin=f"distilled from {model.name}, over {len(taught):,} abstracts that it labelled",
            encoder=FAST,
            labels={label: label for label in workspace.guidelines.ontology.names},
            recipe=recipe,
            data=describe_data(workspace, data) if model.card.data else None,
            best_epoch=report.best_epoch,
            training_seconds=report.seconds,
            calibration_error=report.calibration_error,
        )
        return register(workspace, folder, card, data, progress, trained_here=True, teacher=model)


def _unlabelled(workspace: Workspace, data: LabelledData, wanted: int, seed: int) -> Iterator[Document]:
    """At random: those that the filter keeps, and a few others, from which the student learns to find nothing."""
    db, relevant = workspace.db, open_filter(workspace)
    sides = {**stored_splits(db), **data.split.sides}
    known = NearDuplicates({key: fingerprint(db.table("documents").get(key)["text"]) for key in sides})
    keys = [key for (key,) in db.execute("select key from corpus order by key") if key not in sides]
    random.Random(seed).shuffle(keys)
    others = round(OFF_TOPIC_SHARE * wanted)
    for key in keys:
        document = Document(*db.execute("select id, text from documents where key = ?", (key,)).fetchone())
        (kept,) = relevant.keeps([document.text])
        if (kept or others) and not known.of(fingerprint(document.text)):
            others -= not kept
            yield document
