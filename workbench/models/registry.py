"""Admitting a model: scoring it, comparing it with the current one, and recording both."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from annotation.documents import LabelledDocument, Span
from annotation.progress import Progress
from annotation.tagger import Tagger
from guidelines.errors import UserError
from training.cards import Card, Evaluation, evaluate
from training.comparison import FEWEST_FOR_INTERVAL, Comparison, compare
from training.scoring import score_each
from training.splitting import DEV, TEST, TRAIN
from workbench.models.current import current_model, model_folder, now_current, open_model, open_registered
from workbench.models.data import LabelledData, unseen
from workbench.models.optimising import optimise_folder
from workbench.models.tagging import tag_in_batches
from workbench.store.database import transaction
from workbench.store.models import ModelInfo, add_model, add_promotion, next_model_name, save_predictions
from workbench.store.splits import fix_splits
from workbench.workspace import Workspace

Documents = Mapping[int, LabelledDocument]
Predictions = Mapping[int, list[Span]]


@dataclass(frozen=True)
class Registration:
    model: ModelInfo
    promoted: bool
    summary: str


def unfinished_folder(parent: Path, work: str) -> Path:
    """Where work in progress waits, one folder for each kind, so that a quick run does not undo a long one."""
    return parent / f".unfinished-{re.sub(r'[^A-Za-z0-9]+', '-', work)[-100:]}"


def register(
    workspace: Workspace,
    folder: Path,
    card: Card,
    data: LabelledData,
    progress: Progress,
    trained_here: bool,
    teacher: ModelInfo | None = None,
) -> Registration:
    """Move a finished model's folder into the registry. The caller holds the lock on heavy work.

    A student is compared with its teacher, and does not become the current model.
    """
    name = next_model_name(workspace.db)
    validation, test = (unseen(data.split.on(side), folder) for side in (DEV, TEST))
    optimise_folder(workspace, folder, card, validation, progress)
    tagger = open_model(folder, name, card, workspace.guidelines.ontology)
    found = _predict(tagger, {**validation, **test}, progress)
    if teacher:
        comparison = compare_predictions(validation, found, validate_today(workspace, teacher, validation, progress))
        promoted = False
        card.verdict = f"It is {comparison.describe(teacher.name)}." if comparison.documents else "It is a student."
    else:
        promoted, card.verdict = _judge(workspace, validation, found, progress, trained_here)
    scores = (evaluate_predictions(workspace, documents, found) for documents in (validation, test))
    card.validation, card.test = (evaluation if evaluation.gold else None for evaluation in scores)
    card.save(folder)

    used = [*(data.split.on(TRAIN) if trained_here else ()), *validation, *test]
    sides = {key: data.split.sides[key] for key in used}
    relied_on = [(key, sides[key], [version.key for version in data.sources[key].annotations]) for key in used]
    home = model_folder(workspace, name)
    with transaction(workspace.db):
        model = add_model(workspace.db, name, card, relied_on)
        fix_splits(workspace.db, sides)
        save_predictions(workspace.db, name, {key: found[key] for key in validation})
        if promoted:
            add_promotion(workspace.db, name, card.verdict)
        # A crash between the move and the commit leaves a folder that no row names.
        shutil.rmtree(home, ignore_errors=True)
        folder.rename(home)
    scored = f"has validation F1 {card.validation.f1_text}" if card.validation else "has no validation score"
    outcome = now_current(workspace, name) if promoted else f"To use it anyway: workbench models promote {name}"
    if teacher:
        outcome = f"Use it with `workbench extract --model {name}`, or as a screen with `--screen {name}`."
    return Registration(model, promoted, f"{name} ({card.encoder}) {scored}. {card.verdict} {outcome}")


def validate_today(workspace: Workspace, model: ModelInfo, validation: Documents, progress: Progress) -> Predictions:
    """What a registered model finds in those of the documents that it was not trained on."""
    documents = unseen(validation, model_folder(workspace, model.name))
    found = _predict(open_registered(workspace, model), documents, progress) if documents else {}
    with transaction(workspace.db):
        save_predictions(workspace.db, model.name, found)
    return found


def compare_predictions(documents: Documents, ours: Predictions, theirs: Predictions) -> Comparison:
    shared = [key for key in documents if key in ours and key in theirs]
    gold = [documents[key] for key in shared]
    return compare(*(score_each(gold, [found[key] for key in shared]) for found in (ours, theirs)))


def _judge(
    workspace: Workspace, validation: Documents, found: Predictions, progress: Progress, trained_here: bool
) -> tuple[bool, str]:
    """Whether the new model takes over, and why."""
    current = current_model(workspace)
    if current is None:
        return True, "It is the first model."
    try:
        comparison = compare_predictions(validation, found, validate_today(workspace, current, validation, progress))
    except UserError as error:
        progress.note(str(error))
        return True, f"{current.name} could not be opened for a comparison."
    if not comparison.documents:
        return True, f"No validation document is new to both it and {current.name}, so they were not compared."
    verdict = f"It is {comparison.describe(current.name)}."
    # A model trained here has more labels behind it than the last. Nothing speaks for one from elsewhere.
    if not trained_here and comparison.documents < FEWEST_FOR_INTERVAL and comparison.f1 < comparison.other_f1:
        return False, f"{verdict} So few documents cannot show that it is as good."
    if comparison.significantly_worse and current.card.data is None:
        verdict += f" The training data of {current.name} is unknown, and may include these documents."
    return not comparison.significantly_worse, verdict


def _predict(tagger: Tagger, documents: Documents, progress: Progress) -> Predictions:
    progress.stage(f"Scoring {tagger.name}", len(documents))
    return dict(zip(documents, tag_in_batches(tagger, documents.values(), progress), strict=True))


def evaluate_predictions(workspace: Workspace, documents: Documents, found: Predictions) -> Evaluation:
    return evaluate(list(documents.values()), [found[key] for key in documents], workspace.guidelines.ontology.names)
