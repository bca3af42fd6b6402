"""Writing the stored labels in forms that other tools, and `labels import`, read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from annotation.documents import Annotation
from annotation.formats import LabelledText
from annotation.formats.conll import conll_lines
from annotation.formats.dataset import write_dataset
from annotation.formats.rows import span_lines
from annotation.formats.tasks import task_lines
from guidelines.errors import UserError
from workbench.files import filling, write_whole
from workbench.store.labels import AnnotatedDocument, annotated_documents
from workbench.store.splits import stored_splits
from workbench.workspace import Workspace

DATASET = "huggingface"
TEXT_FORMATS: dict[str, Callable[[Iterable[LabelledText]], Iterator[str]]] = {
    "jsonl": span_lines,
    "conll": conll_lines,
    "label-studio": task_lines,
}
_FORMAT_OF_SUFFIX = {".conll": "conll", ".json": "label-studio"}


def labels_to_export(
    workspace: Workspace, per_annotator: bool = False, annotator: str | None = None, split: str | None = None
) -> list[LabelledText]:
    """The settled labels; or everyone's current versions, final ones included; or one annotator's."""
    db = workspace.db
    splits = stored_splits(db)
    documents = list(annotated_documents(db, workspace.guidelines.ontology))
    texts = []
    for found in documents:
        versions = _versions(found, per_annotator, annotator)
        if versions and split in (None, splits.get(found.key)):
            details = next(db.query("select id, doi, title, year from documents where key = ?", (found.key,)))
            texts.append(LabelledText(found.document.text, versions, split=splits.get(found.key), **details))
    if not texts:
        raise UserError(_why_nothing(documents, annotator, split))
    return texts


def _versions(found: AnnotatedDocument, per_annotator: bool, annotator: str | None) -> tuple[Annotation, ...]:
    if annotator is not None:
        return tuple(one for one in found.annotations if one.annotator and one.annotator.lower() == annotator.lower())
    if per_annotator and not found.edits_since_final:
        return found.annotations
    settled, remarks = found.settled, found.final or Annotation(None, ())
    # The old decision on a reopened document would, read back, overrule the work that came after it.
    people = [one for one in found.annotations if per_annotator and one.annotator]
    return (Annotation(None, settled.spans, remarks.unsure, remarks.note, disputed=settled.disputed), *people)


def _why_nothing(documents: Sequence[AnnotatedDocument], annotator: str | None, split: str | None) -> str:
    if not documents:
        return "There are no labels to export yet. Finish a round, or add some with `workbench labels import`."
    names = sorted({one.annotator for found in documents for one in found.annotations if one.annotator})
    if annotator is not None and annotator.lower() not in map(str.lower, names):
        return f"There are no labels by {annotator}. The annotators are: {', '.join(names) or 'none'}."
    return f"None of these labels is in the {split} split. Export without --split."


def labels_as_text(texts: Iterable[LabelledText], format: str) -> str:
    if format == DATASET:
        raise UserError("A Hugging Face dataset is a folder. Name a new one with -o.")
    return "".join(TEXT_FORMATS[format](texts))


def write_labels(workspace: Workspace, texts: Sequence[LabelledText], output: Path, format: str | None = None) -> None:
    """Without a format, the output's suffix chooses one."""
    if format == DATASET:
        if output.exists() and (output.is_file() or any(output.iterdir())):
            raise UserError(f"{output} exists already. Name a new or empty folder for the dataset.")
        with filling(output, last="dataset_dict.json") as draft:
            write_dataset(texts, workspace.guidelines.ontology.names, draft)
        return
    content = labels_as_text(texts, format or _FORMAT_OF_SUFFIX.get(output.suffix.lower(), "jsonl"))
    if output.resolve().parent == workspace.root and output.name.lower().startswith("workbench."):
        raise UserError(f"{output} is a name that the workspace itself uses. Choose another.")
    write_whole(output, content.encode())
