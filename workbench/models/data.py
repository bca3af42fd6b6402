"""Today's labelled documents, each on its side."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from annotation.documents import LabelledDocument
from training.duplicates import NearDuplicates, fingerprint, load_fingerprints
from training.splitting import DEV, TRAIN, Split, split_documents
from workbench.guidelines.unchecked import as_far_as_checked, masked, unchecked_labels
from workbench.models.current import current_model, model_folder
from workbench.store.labels import AnnotatedDocument, annotated_documents
from workbench.store.picks import picked_on_purpose
from workbench.store.splits import stored_splits
from workbench.workspace import Workspace

TRAINED_ON_FILE = "trained-on.json"


@dataclass(frozen=True)
class LabelledData:
    split: Split
    sources: Mapping[int, AnnotatedDocument]


def labelled_data(workspace: Workspace) -> LabelledData:
    """New documents get a side here. It is stored only once a model relies on it."""
    sources = _sources(workspace)
    documents = {key: found.settled for key, found in sources.items()}
    # A model from another workspace may have been trained on documents that are new here.
    current = current_model(workspace)
    new = unseen(documents, model_folder(workspace, current.name)) if current else documents
    # What a strategy picked is no fair sample of the corpus, so a score on it would mislead.
    split = guarded_split(workspace, documents, drawable=new.keys() - picked_on_purpose(workspace.db))
    return LabelledData(as_far_as_checked(split, unchecked_labels(workspace)), sources)


def guarded_split(workspace: Workspace, documents: Mapping[int, LabelledDocument], drawable: Collection[int]) -> Split:
    """A held-out document whose labels were withdrawn still keeps its near-duplicates out of training."""
    known = stored_splits(workspace.db)
    guards = {
        key: LabelledDocument(row["id"], row["text"], ())
        for key, side in known.items()
        if side != TRAIN and key not in documents and (row := workspace.db.table("documents").get(key))
    }
    split = split_documents({**documents, **guards}, known, drawable)
    sides = {key: side for key, side in split.sides.items() if key not in guards}
    return replace(split, sides=sides)


def validation_documents(workspace: Workspace) -> dict[int, LabelledDocument]:
    """Those whose side is stored, with today's labels."""
    keys = {key for key, side in stored_splits(workspace.db).items() if side == DEV}
    unchecked = unchecked_labels(workspace)
    # The other documents matter only for the wordings of a label that was added later.
    sources = _sources(workspace, None if any(unchecked.values()) else keys)
    documents = masked({key: found.settled for key, found in sources.items()}, unchecked)
    return {key: document for key, document in documents.items() if key in keys}


def _sources(workspace: Workspace, keys: Collection[int] | None = None) -> dict[int, AnnotatedDocument]:
    return {found.key: found for found in annotated_documents(workspace.db, workspace.guidelines.ontology, keys)}


def unseen(documents: Mapping[int, LabelledDocument], folder: Path) -> dict[int, LabelledDocument]:
    """Those that the model in the folder is not known to have been trained on, in any spelling."""
    path = folder / TRAINED_ON_FILE
    seen = load_fingerprints(path) if path.is_file() else NearDuplicates[int]({})
    return {key: document for key, document in documents.items() if not seen.of(fingerprint(document.text))}
