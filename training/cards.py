"""A model's card: how it was made and how it scored. It lies in the model's folder and travels with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from annotation.documents import LabelledDocument, Span
from guidelines.errors import UserError
from training.comparison import f1_interval
from training.recipes import Recipe
from training.scoring import Counts, score_each

CARD_FILE = "card.json"


class Figures(BaseModel):
    """Ratios are in percent."""

    precision: float
    recall: float
    f1: float
    f1_interval: tuple[float, float] | None
    correct: int
    predicted: int
    gold: int

    @classmethod
    def of(cls, by_document: Sequence[Counts]) -> Self:
        total = sum(by_document, Counts())
        interval = f1_interval(by_document)
        return cls(precision=total.precision, recall=total.recall, f1=total.f1, f1_interval=interval, **vars(total))

    @property
    def f1_text(self) -> str:
        if not self.gold + self.predicted:
            return "–"
        return f"{self.f1:.1f}" + (" ({:.1f} to {:.1f})".format(*self.f1_interval) if self.f1_interval else " (rough)")


class Evaluation(Figures):
    documents: int
    labels: dict[str, Figures]


def evaluate(
    gold: Sequence[LabelledDocument], predicted: Sequence[Sequence[Span]], labels: Sequence[str]
) -> Evaluation:
    each = score_each(gold, predicted)
    return Evaluation(
        **dict(Figures.of([scores.total for scores in each])),
        documents=len(each),
        labels={label: Figures.of([scores.of(label) for scores in each]) for label in labels},
    )


class TrainingData(BaseModel):
    documents: int
    spans: dict[str, int]
    annotators: list[str]
    guideline_version: str
    digest: str
    """Of the training and validation documents with their labels."""


class Card(BaseModel):
    origin: str
    encoder: str
    labels: dict[str, str]
    """The model's own labels, each with the workspace's label that it stands for. Any other is dropped."""
    recipe: Recipe | None = None
    """None for an adopted checkpoint."""
    data: TrainingData | None = None
    """None where the training data is unknown."""
    best_epoch: int | None = None
    training_seconds: float | None = None
    calibration_error: float | None = None
    warnings: list[str] = []
    validation: Evaluation | None = None
    test: Evaluation | None = None
    verdict: str = ""
    """Why it did or did not become the current model."""

    @property
    def facts(self) -> list[tuple[str, str]]:
        """What is known of the model, in words."""
        facts = [("Origin", self.origin), ("Encoder", self.encoder)]
        if self.data:
            spans = ", ".join(f"{label} {count:,}" for label, count in sorted(self.data.spans.items()))
            facts += [
                ("Training documents", f"{self.data.documents:,}"),
                ("Training spans", spans),
                ("Annotators", ", ".join(self.data.annotators) or "none named"),
                ("Guideline version", self.data.guideline_version),
            ]
        else:
            facts.append(("Training data", "unknown"))
        if self.recipe:
            settings = self.recipe.model_dump(exclude={"encoder"}).items()
            facts.append(("Settings", ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in settings)))
        if self.training_seconds is not None:
            facts.append(("Training", f"{self.training_seconds / 60:.1f} minutes; epoch {self.best_epoch} was kept"))
        if renamed := [f"{own} as {label}" for own, label in self.labels.items() if own != label]:
            facts.append(("Mapped labels", ", ".join(renamed)))
        if self.calibration_error is not None:
            facts.append(("Calibration error", f"{self.calibration_error:.3f}"))
        return [*facts, ("Verdict", self.verdict), *(("Warning", warning) for warning in self.warnings)]

    def save(self, folder: Path) -> None:
        draft = folder / f"{CARD_FILE}.part"
        draft.write_text(self.model_dump_json(indent=2), "utf-8")
        draft.replace(folder / CARD_FILE)

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        try:
            return cls.model_validate_json((folder / CARD_FILE).read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError as error:
            raise UserError(f"The model's {CARD_FILE} is damaged. Export or copy the model again.") from error
