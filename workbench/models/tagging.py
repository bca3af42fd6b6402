"""Tagging and scoring files that are not in the workspace. Nothing is stored."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from pathlib import Path

from annotation.documents import Document, Span
from annotation.formats import read_labels
from annotation.formats.checking import BadEntry
from annotation.formats.fields import first_given, lower_keys, storable
from annotation.formats.rows import TEXT_FIELDS, one_line
from annotation.progress import SILENT, Progress
from annotation.settling import settle
from annotation.tagger import Tagger
from guidelines.errors import UserError
from guidelines.files import NOT_UNICODE, decoded
from training.cards import Evaluation, evaluate
from workbench.models.current import chosen_model, load_model, model_folder
from workbench.models.data import unseen
from workbench.workspace import Workspace

DICTIONARY = "dictionary"
BATCH = 64


class FileEvaluation(Evaluation):
    model: str
    trained_on: int | None
    """How many of the documents the model was trained on; None where its training data is unknown."""


def choose_tagger(workspace: Workspace, name: str | None, progress: Progress) -> Tagger:
    if name != DICTIONARY:
        if model := load_model(workspace, name):
            return model
        progress.note("There is no model yet, so this uses the dictionaries.")
    from annotation.preannotation import DictionaryTagger

    return DictionaryTagger(workspace.guidelines)


def tag_in_batches(tagger: Tagger, documents: Iterable[Document], progress: Progress = SILENT) -> Iterator[list[Span]]:
    remaining = iter(documents)
    while batch := list(islice(remaining, BATCH)):
        yield from tagger.tag(batch)
        progress.advance(len(batch))


def evaluate_file(workspace: Workspace, path: Path, name: str | None, progress: Progress) -> FileEvaluation:
    ontology = workspace.guidelines.ontology
    gold = [settle(Document(found.id or "", found.text), found.annotations) for found in read_labels(path, ontology)]
    if not any(document.spans for document in gold):
        raise UserError(f"{path} holds no labelled span to score against. Give a file of labels.")
    tagger = choose_tagger(workspace, name, progress)
    trained_on: int | None = 0
    if name != DICTIONARY and (model := chosen_model(workspace, name)):
        if model.card.data is None:
            trained_on = None
            progress.note(f"The training data of {model.name} is unknown, and may include these documents.")
        elif trained_on := len(gold) - len(unseen(dict(enumerate(gold)), model_folder(workspace, model.name))):
            progress.note(
                f"Warning: {model.name} was trained on {trained_on} of these {len(gold)} documents or on "
                "near-duplicates of them, so it scores higher here than it will on new text."
            )
    progress.stage(f"Tagging with {tagger.name}", len(gold))
    evaluation = evaluate(gold, list(tag_in_batches(tagger, gold, progress)), ontology.names)
    return FileEvaluation(**dict(evaluation), model=tagger.name, trained_on=trained_on)


def tag_file(workspace: Workspace, path: Path, name: str | None, progress: Progress) -> Iterator[str]:
    """A line of span JSONL for each line of the file, with its id and text exactly as given."""
    tagger = choose_tagger(workspace, name, progress)
    progress.stage(f"Tagging with {tagger.name}")
    rows, ahead = tee(_read_texts(path))
    tagged = tag_in_batches(tagger, (Document(str(id), text) for id, text in ahead), progress)
    for (id, text), spans in zip(rows, tagged, strict=True):
        found = [{"start": s.start, "end": s.end, "label": s.label, "score": round(s.score, 4)} for s in spans]
        yield one_line({"id": id, "text": text, "spans": found})


def _read_texts(path: Path) -> Iterator[tuple[object, str]]:
    try:
        with path.open("rb") as stream, decoded(stream, stream.peek()) as lines:
            for number, line in enumerate(lines, start=1):
                if line.strip():
                    yield _id_and_text(path, number, line)
    except UnicodeError as error:
        raise UserError(f"{path}: {NOT_UNICODE}") from error


def _id_and_text(path: Path, number: int, line: str) -> tuple[object, str]:
    try:
        row = lower_keys(json.loads(line))
        id, text = row.get("id", str(number)), first_given(row, *TEXT_FIELDS)
        if not isinstance(text, str):
            raise BadEntry("there is no `text`")
        storable(one_line([id, text]))
    except (ValueError, BadEntry) as error:
        raise UserError(f'{path}, line {number}: {error}. Give lines like {{"id": "1", "text": "…"}}.') from error
    return id, text
