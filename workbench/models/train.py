"""Training a model on the workspace's settled labels."""

import hashlib
from collections import Counter
from pathlib import Path

from annotation.progress import Progress
from guidelines.errors import UserError
from training.cards import CARD_FILE, Card, TrainingData
from training.data_checks import check_data
from training.duplicates import save_fingerprints
from training.splitting import DEV, TEST, TRAIN
from workbench.guidelines.versions import record_current
from workbench.jobs.lock import heavy_work
from workbench.models.current import MODELS_FOLDER
from workbench.models.data import TRAINED_ON_FILE, LabelledData, labelled_data
from workbench.models.encoders import workspace_recipe
from workbench.models.registry import Registration, register, unfinished_folder
from workbench.workspace import Workspace


def train_model(
    workspace: Workspace,
    progress: Progress,
    encoder: str | None = None,
    head: str | None = None,
    seed: int = 0,
    epochs: int | None = None,
) -> Registration:
    """Train, register, and promote unless the model is significantly worse than the current one."""
    encoder = encoder or workspace.settings.training.encoder
    recipe = workspace_recipe(workspace, encoder, head, seed, epochs)
    ontology = workspace.guidelines.ontology
    with heavy_work(workspace, "training"):
        data = labelled_data(workspace)
        warnings = check_data(data.split, ontology)
        training, validation, test = (list(data.split.on(side).values()) for side in (TRAIN, DEV, TEST))
        progress.note(
            f"Documents: {len(training):,} to train on, {len(validation):,} to validate, {len(test):,} to test."
        )
        for warning in warnings:
            progress.note(f"Warning: {warning}")
        folder = unfinished_folder(workspace.root / MODELS_FOLDER, encoder)
        described = describe_data(workspace, data)
        card = _finished_card(folder)
        if card is None or (card.recipe, card.data) != (recipe, described):
            from training.trainer import train

            (folder / CARD_FILE).unlink(missing_ok=True)
            report = train(training, validation, workspace.guidelines, recipe, folder, progress)
            save_fingerprints(folder / TRAINED_ON_FILE, (document.text for document in training))
            card = Card(
                origin="trained here",
                encoder=encoder,
                labels={label: label for label in ontology.names},
                recipe=recipe,
                data=described,
                best_epoch=report.best_epoch,
                training_seconds=report.seconds,
                calibration_error=report.calibration_error,
                warnings=warnings,
            )
            card.save(folder)
        return register(workspace, folder, card, data, progress, trained_here=True)


def _finished_card(folder: Path) -> Card | None:
    """The card of a whole model, left by a run that was interrupted after its last epoch."""
    from training.loading import load_tagger

    try:
        if card := Card.load(folder):
            load_tagger(folder, folder.name)  # the weights themselves, of which the graphs are made again
    except UserError:
        return None
    return card


def describe_data(workspace: Workspace, data: LabelledData) -> TrainingData:
    training = data.split.on(TRAIN)
    annotators = {version.annotator for key in training for version in data.sources[key].annotations}
    return TrainingData(
        documents=len(training),
        spans=Counter(span.label for document in training.values() for span in document.spans),
        annotators=sorted(filter(None, annotators)),
        guideline_version=record_current(workspace),
        digest=hashlib.sha256(repr((training, data.split.on(DEV))).encode()).hexdigest()[:16],
    )
