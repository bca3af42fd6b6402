"""Scoring every round's model on the same abstracts: today's validation set, which grows from round to round."""

from annotation.progress import Progress
from guidelines.errors import UserError
from training.scoring import score_each
from workbench.models.current import named_model
from workbench.models.data import validation_documents
from workbench.models.registry import Predictions, compare_predictions, evaluate_predictions, validate_today
from workbench.rounds.learning import Learning, Point
from workbench.rounds.outlook import fit_trend
from workbench.store.stages import figures_by_round
from workbench.workspace import Workspace


def measure_progress(workspace: Workspace, number: int, progress: Progress) -> Learning:
    db, validation = workspace.db, validation_documents(workspace)
    trainings = figures_by_round(db, "train")
    newest, before = trainings[number]["model"], trainings[number]["before"]
    rounds = {training["model"]: round for round, training in trainings.items()}
    found: dict[str, Predictions] = {}
    for name in dict.fromkeys(name for one in trainings.values() for name in (one["before"], one["model"]) if name):
        try:
            found[name] = validate_today(workspace, named_model(workspace, name), validation, progress)
        except UserError as error:
            if name == newest:
                raise
            progress.note(f"{name} is left out of the comparison: {error}")

    # A model from elsewhere has no place on a curve over this team's abstracts.
    sizes = {name: size for name in found if (size := _trained_on(workspace, name))}
    shared = {key: document for key, document in validation.items() if all(key in found[name] for name in sizes)}
    points = [
        Point(
            model=name,
            round=rounds.get(name),
            encoder=named_model(workspace, name).encoder,
            abstracts=size,
            scores=evaluate_predictions(workspace, shared, found[name]),
        )
        for name, size in sizes.items()
        if any(document.spans for document in shared.values())
    ]
    encoder = named_model(workspace, newest).encoder
    counts = {
        point.abstracts: [
            scores.total for scores in score_each(list(shared.values()), [found[point.model][key] for key in shared])
        ]
        for point in points
        if point.encoder == encoder
    }
    return Learning(
        round=number,
        model=newest,
        before=before,
        points=points,
        comparison=compare_predictions(validation, found[newest], found[before]) if before in found else None,
        trend=fit_trend(counts),
    )


def _trained_on(workspace: Workspace, model: str) -> int:
    return workspace.db.table("model_documents").count_where("model = ? and split = 'train'", [model])
