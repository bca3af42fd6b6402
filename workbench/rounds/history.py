"""What each round cost and what it brought."""

from dataclasses import dataclass

from training.cards import Figures
from workbench.rounds.learning import Learning
from workbench.store.rounds import Round, all_rounds, seconds_worked
from workbench.store.stages import figures_by_round
from workbench.workspace import Workspace

LONGEST_SECONDS_AN_ABSTRACT = 30 * 60


@dataclass(frozen=True)
class RecordChanges:
    run: int
    records: int
    added: int
    lost: int
    altered: int


@dataclass(frozen=True)
class RoundSummary:
    round: Round
    labelled: int
    """Abstracts."""
    hours: float
    kappa: float | None
    model: str | None
    scores: Figures | None
    """On the validation abstracts of the latest comparison, so that rounds can be compared."""
    records: RecordChanges | None


@dataclass(frozen=True)
class LabelScore:
    label: str
    scores: Figures
    change: float | None
    """In F1, from the model before."""


def history(workspace: Workspace, learning: Learning | None) -> list[RoundSummary]:
    db = workspace.db
    seconds = seconds_worked(db, LONGEST_SECONDS_AN_ABSTRACT)
    labelled = dict(
        db.execute(
            """select round, count(distinct document) from assignments
            where state = 'submitted' and served != 'check' group by round"""
        ).fetchall()
    )
    agreement, trainings, extractions = (figures_by_round(db, name) for name in ("agreement", "train", "extract"))
    summaries = []
    for round in all_rounds(db):
        number = round.number
        model = trainings.get(number, {}).get("model")
        point = learning.point(model) if learning else None
        summaries.append(
            RoundSummary(
                round,
                labelled.get(number, 0),
                seconds.get(number, 0) / 3600,
                agreement.get(number, {}).get("kappa"),
                model,
                point.scores if point else None,
                RecordChanges(**extractions[number]) if number in extractions else None,
            )
        )
    return summaries


def label_scores(learning: Learning | None) -> list[LabelScore]:
    """Of the last round's model, weakest first, and at the end those that validation lacks."""
    newest = learning.point(learning.model) if learning else None
    if not learning or not newest:
        return []
    before = point.scores.labels if (point := learning.point(learning.before)) else {}
    found = [
        LabelScore(label, scores, scores.f1 - before[label].f1 if scores.gold and label in before else None)
        for label, scores in newest.scores.labels.items()
    ]
    return sorted(found, key=lambda one: (not one.scores.gold, one.scores.f1))
