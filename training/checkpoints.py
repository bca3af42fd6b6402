"""A run's state after its last whole epoch, in one safetensors file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from training.learner import Learner

CHECKPOINT_FILE = "checkpoint.safetensors"


class Epoch(BaseModel):
    number: int
    validation_f1: float | None
    """In percent; None without validation documents."""
    seconds: float


class History(BaseModel):
    fingerprint: str
    """Of the data and the recipe. A checkpoint with another one is not resumed."""
    epochs: list[Epoch] = []

    @property
    def best(self) -> Epoch:
        """The latest of those with the highest F1."""
        return max(self.epochs, key=lambda epoch: (epoch.validation_f1 or 0, epoch.number))


def save_tensors(tensors: Mapping[str, Tensor], path: Path, **metadata: str) -> None:
    # On a GPU an LSTM's weights are views of one block, which safetensors refuses.
    save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, path, metadata or None)


def save_checkpoint(folder: Path, history: History, learners: Sequence[Learner], best: Sequence[Tensor]) -> None:
    tensors = {f"best/{index}": weight for index, weight in enumerate(best)}
    for index, learner in enumerate(learners):
        tensors |= {f"{index}/{name}": tensor for name, tensor in learner.state().items()}
    unfinished = folder / f"{CHECKPOINT_FILE}.part"
    save_tensors(tensors, unfinished, history=history.model_dump_json())
    unfinished.replace(folder / CHECKPOINT_FILE)


def resume(folder: Path, fingerprint: str, learners: Sequence[Learner]) -> tuple[History, list[Tensor]]:
    """The epochs so far and the best one's weights, with the learners as they were then. Empty for a new run."""
    try:
        with safe_open(folder / CHECKPOINT_FILE, "pt") as file:
            history = History.model_validate_json(file.metadata()["history"])
    except (FileNotFoundError, SafetensorError):
        return History(fingerprint=fingerprint), []
    if history.fingerprint != fingerprint:
        return History(fingerprint=fingerprint), []
    tensors = load_file(folder / CHECKPOINT_FILE)

    def part(owner: object) -> dict[str, Tensor]:
        return {name.partition("/")[2]: tensor for name, tensor in tensors.items() if name.startswith(f"{owner}/")}

    for index, learner in enumerate(learners):
        learner.restore(part(index))
    best = part("best")
    return history, [best[str(index)].clone() for index in range(len(best))]
