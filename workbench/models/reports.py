"""Models against today's validation labels. Their predictions are stored, so looking at them needs no torch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.documents import LabelledDocument, Span
from annotation.progress import Progress
from guidelines.errors import UserError
from training.cards import Evaluation
from training.comparison import Comparison
from training.mistakes import Match, Outcome, match_entities
from training.relabelling import relabel
from workbench.jobs.lock import heavy_work
from workbench.models.current import current_model, named_model, present_names
from workbench.models.data import validation_documents
from workbench.models.registry import Predictions, compare_predictions, evaluate_predictions, validate_today
from workbench.store.models import stored_predictions
from workbench.workspace import Workspace

CONTEXT_CHARACTERS = 45


@dataclass(frozen=True)
class SideBySide:
    """Scores on the validation documents that all the models have tagged."""

    documents: int
    untagged: int
    evaluations: dict[str, Evaluation]
    against_first: dict[str, Comparison]


@dataclass(frozen=True)
class Mistake:
    document: LabelledDocument
    predicted: Sequence[Span]
    match: Match

    @property
    def excerpt(self) -> tuple[int, int]:
        """The mistake and the words around it."""
        text, spans = self.document.text, self.match.spans
        start = text.rfind(" ", 0, max(min(span.start for span in spans) - CONTEXT_CHARACTERS, 0)) + 1
        end = text.find(" ", max(span.end for span in spans) + CONTEXT_CHARACTERS)
        return start, end if end >= 0 else len(text)


@dataclass(frozen=True)
class ErrorReport:
    evaluation: Evaluation
    confusion: Counter[tuple[str, str]]
    """By `Match.labels`."""
    mistakes: list[Mistake]

    def select(self, outcome: str | None, gold: str | None, predicted: str | None) -> list[Mistake]:
        """None stands for any."""
        return [
            mistake
            for mistake in self.mistakes
            if outcome in (None, mistake.match.outcome)
            and gold in (None, mistake.match.labels[0])
            and predicted in (None, mistake.match.labels[1])
        ]


def side_by_side(workspace: Workspace, names: Sequence[str]) -> SideBySide:
    validation = validation_documents(workspace)
    found = {name: _predictions(workspace, name) for name in names}
    shared = {key: document for key, document in validation.items() if all(key in each for each in found.values())}
    return SideBySide(
        len(shared),
        len(validation) - len(shared),
        {name: evaluate_predictions(workspace, shared, each) for name, each in found.items()},
        {name: compare_predictions(shared, found[name], found[names[0]]) for name in names[1:]},
    )


def error_report(workspace: Workspace, name: str) -> ErrorReport:
    found = _predictions(workspace, name)
    documents = {key: document for key, document in validation_documents(workspace).items() if key in found}
    matches = [(key, match) for key, document in documents.items() for match in match_entities(document, found[key])]
    return ErrorReport(
        evaluate_predictions(workspace, documents, found),
        Counter(match.labels for _, match in matches),
        [Mistake(documents[key], found[key], match) for key, match in matches if match.outcome != Outcome.CORRECT],
    )


def compare_models(workspace: Workspace, name: str, other: str | None, progress: Progress) -> str:
    """Run two models on today's validation documents. The other is the current one unless named."""
    if other is None and (current := current_model(workspace)):
        other = current.name
    if other is None or other == name:
        raise UserError(f"Name another model to compare {name} with.")
    rescore(workspace, [name, other], progress)
    comparison = side_by_side(workspace, [other, name]).against_first[name]
    if not comparison.documents:
        raise UserError(f"No validation document is new to both {name} and {other}. Label more documents.")
    return f"{name} is {comparison.describe(other)}."


def rescore(workspace: Workspace, names: Sequence[str], progress: Progress) -> str:
    models = [named_model(workspace, name) for name in names]
    with heavy_work(workspace, "scoring"):
        validation = validation_documents(workspace)
        for model in models:
            validate_today(workspace, model, validation, progress)
    return f"Scored {', '.join(names)} on today's validation documents."


def _predictions(workspace: Workspace, name: str) -> Predictions:
    stored = stored_predictions(workspace.db, named_model(workspace, name).name)
    labels = {span.label: span.label for spans in stored.values() for span in spans}
    present = present_names(labels, workspace.guidelines.ontology)
    return {key: relabel(spans, present) for key, spans in stored.items()}
