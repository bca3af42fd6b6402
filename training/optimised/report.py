"""What became of a model's optimisation. Light to import."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

OPTIMISED_FOLDER = "optimised"
REPORT_FILE = "report.json"
Precision = Literal["int8", "float32"]


class Trial(BaseModel):
    """One form of the model beside the original. Ratios are in percent."""

    precision: Precision
    agreement: float
    """F1, with the original's spans as the truth."""
    f1: float | None
    """On the validation documents; None without any."""
    passed: bool


class Optimisation(BaseModel):
    documents: int
    float_f1: float | None = None
    trials: list[Trial] = []
    error: str = ""
    """Why the model could not be traced."""

    @property
    def precision(self) -> Precision | None:
        """Of the graphs in use. None where the original has to run."""
        return next((trial.precision for trial in self.trials if trial.passed), None)

    @property
    def summary(self) -> str:
        said = [
            f"{trial.precision} {'passed' if trial.passed else 'failed'} its check on {self.documents:,} documents: "
            f"{trial.agreement:.1f}% agreement with the original"
            + ("" if trial.f1 is None else f", F1 {trial.f1:.1f} against {self.float_f1:.1f}")
            for trial in self.trials
        ]
        if self.error:
            said.append(f"ONNX Runtime cannot run it: {self.error}")
        return "; ".join(said) + ("." if self.precision else ". It runs in torch, which is slower.")

    @classmethod
    def of(cls, model_folder: Path) -> Self | None:
        path = model_folder / OPTIMISED_FOLDER / REPORT_FILE
        return cls.model_validate_json(path.read_bytes()) if path.is_file() else None
