"""What the rounds have taught the model, as the latest comparison found it."""

from pydantic import BaseModel
from sqlite_utils import Database

from training.cards import Evaluation
from training.comparison import SIGNIFICANCE, Comparison
from workbench.rounds.outlook import Outlook, Trend, outlook
from workbench.store.stages import figures_by_round
from workbench.workspace import Workspace


class Point(BaseModel):
    model: str
    round: int | None
    """None for a model that was trained outside a round."""
    encoder: str
    abstracts: int
    """That it was trained on."""
    scores: Evaluation


class Learning(BaseModel):
    round: int
    model: str
    before: str | None
    points: list[Point]
    """Oldest first, and all scored on the same abstracts."""
    comparison: Comparison | None
    trend: Trend | None

    def point(self, model: str | None) -> Point | None:
        return next((point for point in self.points if point.model == model), None)

    @property
    def verdict(self) -> str:
        """Did the round help?"""
        comparison, newest = self.comparison, self.point(self.model)
        if not newest:
            return f"Whether round {self.round} helped cannot be told: no validation abstract has an entity yet."
        if not self.before:
            return f"Round {self.round} gave the first model, with F1 {newest.scores.f1_text}."
        if not comparison or not comparison.documents:
            return (
                f"Round {self.round} gave F1 {newest.scores.f1_text}, which could not be compared with {self.before}."
            )
        if comparison.p_value >= SIGNIFICANCE:
            answer = "may have helped" if comparison.f1 > comparison.other_f1 else "did not measurably help"
        else:
            answer = "made the model worse" if comparison.significantly_worse else "helped"
        return f"Round {self.round} {answer}: {self.model} is {comparison.describe(self.before)}."


def latest_learning(db: Database) -> Learning | None:
    found = list(figures_by_round(db, "compare").values())
    return Learning.model_validate(found[-1]) if found else None


def current_outlook(workspace: Workspace) -> Outlook:
    learning, settings = latest_learning(workspace.db), workspace.settings.rounds
    return outlook(learning.trend if learning else None, settings.size, settings.worthwhile_gain)
