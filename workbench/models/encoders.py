"""Encoders that were pretrained further in this workspace. They go by name, so the workspace can move."""

from pathlib import Path

from training.recipes import COMPACT, FAST, Recipe, recipe_for
from workbench.workspace import Workspace

ENCODERS_FOLDER = "encoders"
BASE_FILE = "base.txt"
"""Names the encoder that pretraining started from."""


def locate_encoder(workspace: Workspace, encoder: str) -> tuple[str, str]:
    """What to load, and the encoder whose recipe suits it. A folder may be named from the workspace."""
    for folder in (workspace.root / ENCODERS_FOLDER / encoder, workspace.root / encoder, Path(encoder)):
        if (folder / BASE_FILE).is_file():
            return str(folder.resolve()), (folder / BASE_FILE).read_text("utf-8").strip()
    inside = workspace.root / encoder
    return (str(inside) if (inside / "config.json").is_file() else encoder), encoder


def encoder_choices(workspace: Workspace) -> list[str]:
    """The one in the settings first."""
    pretrained = sorted(path.parent.name for path in (workspace.root / ENCODERS_FOLDER).glob(f"[!.]*/{BASE_FILE}"))
    return list(dict.fromkeys([workspace.settings.training.encoder, COMPACT, FAST, *pretrained]))


def workspace_recipe(workspace: Workspace, encoder: str, head: str | None, seed: int, epochs: int | None) -> Recipe:
    source, base = locate_encoder(workspace, encoder)
    return recipe_for(base, head, seed, epochs).model_copy(update={"encoder": source})
