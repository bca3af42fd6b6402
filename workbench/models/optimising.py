"""Giving a model its fast form, checked on this workspace's documents."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from annotation.documents import Document, LabelledDocument
from annotation.progress import Progress
from guidelines.errors import UserError
from training.cards import Card
from training.optimised.report import Optimisation
from workbench.jobs.lock import heavy_work
from workbench.models.current import chosen_model, existing_folder, model_folder, present_names
from workbench.models.data import unseen, validation_documents
from workbench.store.models import ModelInfo
from workbench.workspace import Workspace

MOST_DOCUMENTS = 100
FEWEST_DOCUMENTS = 30


def optimise_folder(
    workspace: Workspace, folder: Path, card: Card, validation: Mapping[int, LabelledDocument], progress: Progress
) -> Optimisation | None:
    """Other abstracts make up for a lack of validation documents. With no text at all, it is left for later."""
    gold = list(islice(validation.values(), MOST_DOCUMENTS))
    rows = workspace.db.execute("select key, id, text from corpus order by key")
    spare = (Document(id, text) for key, id, text in rows if key not in validation)
    others = list(islice(spare, max(FEWEST_DOCUMENTS - len(gold), 0)))
    rows.close()
    if not gold and not others:
        return None
    progress.stage("Optimising the model")
    from training.optimised.building import optimise

    report = optimise(folder, gold, others, present_names(card.labels, workspace.guidelines.ontology))
    if not all(trial.passed for trial in report.trials) or report.error:
        progress.note(report.summary)
    return report


def optimise_registered(workspace: Workspace, model: ModelInfo, progress: Progress) -> Optimisation | None:
    folder = existing_folder(model_folder(workspace, model.name))
    return optimise_folder(workspace, folder, model.card, unseen(validation_documents(workspace), folder), progress)


def optimise_model(workspace: Workspace, progress: Progress, name: str | None = None) -> str:
    with heavy_work(workspace, "optimising"):
        if not (model := chosen_model(workspace, name)):
            raise UserError("There is no model yet. Make one with `workbench train`.")
        if not (report := optimise_registered(workspace, model, progress)):
            raise UserError("There is no text to check the result on. Import some abstracts first.")
        return f"{model.name}: {report.summary}"
