"""Opening a model's folder in the fastest form that this computer can run."""

import shutil
from pathlib import Path

from annotation.tagger import Tagger
from guidelines.errors import UserError
from training.optimised.report import OPTIMISED_FOLDER, Optimisation
from training.recipes import Recipe


def runs_on_gpu(recipe: Recipe | None) -> bool:
    """A model without a transformer spends most of its time outside the network, so it does better on all cores."""
    # Asking torch takes seconds, and without NVIDIA's driver the answer is known.
    if (recipe and not recipe.has_transformer) or not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()


def open_tagger(folder: Path, name: str, recipe: Recipe | None, threads: int = 0) -> Tagger:
    """Without a recipe, the folder holds an adopted checkpoint. With no number of threads, it may take all cores."""
    optimisation = Optimisation.of(folder)
    if optimisation and optimisation.precision and not runs_on_gpu(recipe):
        from training.optimised.runtime import open_graphs

        try:
            return open_graphs(folder, folder / OPTIMISED_FOLDER, name, threads)
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            raise UserError(
                f"{folder} does not hold a complete model: {error}. Copy it again, or run `workbench models optimise`."
            ) from error
    if recipe:
        from training.loading import load_tagger

        return load_tagger(folder, name)
    from training.adoption import Checkpoint

    return Checkpoint(str(folder)).calibrated(folder, name)
