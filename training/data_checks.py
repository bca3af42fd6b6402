"""What to know about labelled data before training on it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from annotation.documents import LabelledDocument
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from training.splitting import DEV, TRAIN, Split

FEW_DOCUMENTS = 50
RARE_LABEL_SPANS = 20
FEW_VALIDATION_SPANS = 200
MUCH_DISPUTED = 0.25
EXAMPLES = 3


def check_data(split: Split, ontology: Ontology) -> list[str]:
    """Warnings about the data. Raises where there is nothing to learn from."""
    if not _span_counts(split.on(TRAIN).values()):
        raise UserError(f"There is nothing to train on: {_why_nothing(split)}")
    return [*_leaks(split), *_training_data(split, ontology), *_validation_data(split)]


def _why_nothing(split: Split) -> str:
    if not split.documents:
        return "no document has labels. Add some with `workbench labels import FILE`, or finish a round."
    if not split.on(TRAIN):
        return (
            "every labelled document is for validation or test, or a near-duplicate of one that is. "
            "Add others with `workbench labels import FILE`."
        )
    return "the training documents hold no settled span. Label more, or settle the annotators' disagreements."


def _span_counts(documents: Iterable[LabelledDocument]) -> Counter[str]:
    return Counter(span.label for document in documents for span in document.spans)


def _leaks(split: Split) -> Iterator[str]:
    if split.leaks:
        pairs = [f"{split.documents[key].id} repeats {split.documents[twin].id}" for key, twin in split.leaks.items()]
        yield (
            f"Left out as near-duplicates of validation or test documents: {len(pairs)} "
            f"({'; '.join(pairs[:EXAMPLES])}{'; …' if len(pairs) > EXAMPLES else ''})."
        )


def _training_data(split: Split, ontology: Ontology) -> Iterator[str]:
    documents = split.on(TRAIN).values()
    counts = _span_counts(documents)
    if len(documents) < FEW_DOCUMENTS:
        yield f"Too little data for a good model: training documents number {len(documents)}, under {FEW_DOCUMENTS}."
    if rare := [f"{label} ({counts[label]})" for label in ontology.names if counts[label] < RARE_LABEL_SPANS]:
        yield f"Rare labels, with under {RARE_LABEL_SPANS} training examples, are learned poorly: {', '.join(rare)}."
    disputed = sum(len(document.disputed) for document in documents)
    if disputed > MUCH_DISPUTED * (disputed + counts.total()):
        yield f"Annotators dispute {disputed} stretches of text, which teach nothing, beside {counts.total()} settled."


def _validation_data(split: Split) -> Iterator[str]:
    spans = _span_counts(split.on(DEV).values()).total()
    if not spans:
        yield (
            "There are no validation spans, so the model cannot be scored, calibrated or compared. "
            "Add some with `workbench labels import FILE --split dev`."
        )
    elif spans < FEW_VALIDATION_SPANS:
        yield f"Validation spans number only {spans}, so scores will be rough."
