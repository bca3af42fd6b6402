"""Which model is in use, opening it, and changing it."""

from collections.abc import Mapping
from pathlib import Path

from annotation.tagger import Tagger
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from training.cards import Card
from training.opening import open_tagger
from training.optimised.report import Optimisation
from training.relabelling import Relabelled
from workbench.store.database import transaction
from workbench.store.models import ModelInfo, add_promotion, all_models, find_model, promotions, repeat_promotion
from workbench.workspace import Workspace

MODELS_FOLDER = "models"


def model_folder(workspace: Workspace, name: str) -> Path:
    return workspace.root / MODELS_FOLDER / name


def named_model(workspace: Workspace, name: str) -> ModelInfo:
    if model := find_model(workspace.db, name):
        return model
    names = ", ".join(model.name for model in all_models(workspace.db))
    advice = f"Choose one of {names}." if names else "Make one with `workbench train`."
    raise UserError(f"There is no model called {name!r}. {advice}")


def model_facts(workspace: Workspace, model: ModelInfo) -> list[tuple[str, str]]:
    optimisation = Optimisation.of(model_folder(workspace, model.name))
    return [*model.card.facts, ("Optimised", optimisation.summary if optimisation else "not yet")]


def current_model(workspace: Workspace) -> ModelInfo | None:
    """The model that was promoted last."""
    history = promotions(workspace.db)
    return find_model(workspace.db, history[0].model) if history else None


def chosen_model(workspace: Workspace, name: str | None = None) -> ModelInfo | None:
    """The named model, else the one in the settings, else the current one."""
    name = name or workspace.settings.training.model
    return named_model(workspace, name) if name else current_model(workspace)


def load_model(workspace: Workspace, name: str | None = None) -> Tagger | None:
    """The chosen model, ready to tag. None when the workspace has none."""
    model = chosen_model(workspace, name)
    return open_registered(workspace, model) if model else None


def open_registered(workspace: Workspace, model: ModelInfo) -> Relabelled:
    return open_model(model_folder(workspace, model.name), model.name, model.card, workspace.guidelines.ontology)


def open_model(folder: Path, name: str, card: Card, ontology: Ontology, threads: int = 0) -> Relabelled:
    """A tagger that speaks today's ontology, whatever has been renamed, merged or removed since it was trained."""
    tagger = open_tagger(existing_folder(folder), name, card.recipe, threads)
    return Relabelled(tagger, present_names(card.labels, ontology))


def existing_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise UserError(
            f"The folder {folder} is missing. Restore it, or choose another with `workbench models promote`."
        )
    return folder


def present_names(labels: Mapping[str, str], ontology: Ontology) -> dict[str, str]:
    return {own: present for own, label in labels.items() if (present := ontology.resolve(label))}


def promote(workspace: Workspace, name: str) -> str:
    """Make a model the current one, whatever its scores."""
    with transaction(workspace.db):
        if named_model(workspace, name) != current_model(workspace):
            add_promotion(workspace.db, name, "Chosen by an operator.")
    return now_current(workspace, name)


def roll_back(workspace: Workspace) -> str:
    """Go back to the model that was current before this one."""
    with transaction(workspace.db):
        history = promotions(workspace.db)
        if not history or history[0].previous is None:
            raise UserError("There is no earlier model to go back to. `workbench models list` shows all of them.")
        repeat_promotion(workspace.db, history[0].previous, f"Rolled back from {history[0].model}.")
        return now_current(workspace, promotions(workspace.db)[0].model)


def now_current(workspace: Workspace, name: str) -> str:
    pinned = workspace.settings.training.model
    but = f", but the setting training.model keeps {pinned} in use" if pinned not in ("", name) else ""
    return f"{name} is now the current model{but}."
