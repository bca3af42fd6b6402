"""Models that come from elsewhere or go there: adopted checkpoints, and archives between workspaces."""

import shutil
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.ontology import Ontology
from training.cards import CARD_FILE, Card
from training.design import DESIGN_FILE
from training.relabelling import Relabelled
from training.splitting import DEV
from workbench.corpus.limits import UNPACKED_RATIO, most_unpacked
from workbench.files import replacing
from workbench.jobs.lock import heavy_work
from workbench.models.current import MODELS_FOLDER, model_folder, named_model
from workbench.models.data import labelled_data
from workbench.models.registry import Registration, register, unfinished_folder
from workbench.workspace import Workspace

# Weights, settings and vocabularies. Nothing that could be a pickle or code comes in.
MODEL_SUFFIXES = (".safetensors", ".json", ".txt", ".model")


def adopt_model(workspace: Workspace, source: str, renames: Mapping[str, str], progress: Progress) -> Registration:
    """Register a Hugging Face token-classification checkpoint, given by hub id or folder."""
    from training.adoption import Checkpoint
    from training.calibration import calibrate

    with _arrival(workspace) as folder:
        progress.stage(f"Loading {source}")
        checkpoint = Checkpoint(source)
        tagger = checkpoint.tagger(source)
        labels = _map_labels(tagger.design.labels, renames, workspace.guidelines.ontology, progress)
        data = labelled_data(workspace)
        validation = list(data.split.on(DEV).values())
        progress.stage("Calibrating its confidences")
        calibration, error = calibrate(validation, Relabelled(tagger, labels).tag(validation))
        checkpoint.save(folder, calibration)
        card = Card(origin=f"adopted from {source}", encoder=source, labels=labels, calibration_error=error)
        return register(workspace, folder, card, data, progress, trained_here=False)


def import_model(workspace: Workspace, source: Path, renames: Mapping[str, str], progress: Progress) -> Registration:
    """Register an exported archive or a model's folder."""
    with _arrival(workspace) as folder:
        progress.stage(f"Copying {source}")
        _unpack(source, folder)
        card = Card.load(folder) or _card_for_bare_folder(source, folder)
        names = _map_labels(set(card.labels.values()), renames, workspace.guidelines.ontology, progress)
        there = f", where its validation F1 was {card.validation.f1:.1f}" if card.validation else ""
        card.origin = f"imported from {source.resolve().name}{there}"
        card.labels = {own: names[label] for own, label in card.labels.items() if label in names}
        return register(workspace, folder, card, labelled_data(workspace), progress, trained_here=False)


def export_model(workspace: Workspace, name: str, destination: Path) -> None:
    """One zip file with the weights, the card and hashes of the training texts."""
    folder = model_folder(workspace, named_model(workspace, name).name)
    files = sorted(path for path in folder.iterdir() if path.is_file())
    if destination.exists():
        raise UserError(f"{destination} exists already. Choose another name.")
    with replacing(destination) as output, zipfile.ZipFile(output, "w", strict_timestamps=False) as archive:
        for file in files:
            archive.write(file, file.name)


@contextmanager
def _arrival(workspace: Workspace) -> Iterator[Path]:
    with heavy_work(workspace, "adding a model"):
        folder = unfinished_folder(workspace.root / MODELS_FOLDER, "arrival")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _unpack(source: Path, folder: Path) -> None:
    try:
        if source.is_file():
            with zipfile.ZipFile(source) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > most_unpacked(source.stat().st_size):
                    raise UserError(f"{source} unpacks to over {UNPACKED_RATIO} times its size, as no model does.")
        for file in (source if source.is_dir() else zipfile.Path(source)).iterdir():
            if file.is_file() and file.suffix in MODEL_SUFFIXES:
                with file.open("rb") as original, (folder / Path(file.name).name).open("wb") as copy:
                    shutil.copyfileobj(original, copy)
    except zipfile.BadZipFile as error:
        raise UserError(f"{source} is not a whole zip file. Make one with `workbench models export`.") from error


def _card_for_bare_folder(source: Path, folder: Path) -> Card:
    """A folder that `training.trainer.train` wrote outside any workspace has no card."""
    from training.loading import load_tagger

    if not (folder / DESIGN_FILE).is_file():
        raise UserError(
            f"{source} holds neither {CARD_FILE} nor {DESIGN_FILE}, so it is not a workbench model. "
            "For a Hugging Face checkpoint, use `workbench models adopt`."
        )
    design = load_tagger(folder, source.name).design
    labels = {label: label for label in design.labels}
    return Card(origin="", encoder=design.recipe.encoder, labels=labels, recipe=design.recipe)


def _map_labels(
    labels: Collection[str], renames: Mapping[str, str], ontology: Ontology, progress: Progress
) -> dict[str, str]:
    """Each label goes to the one that `renames` gives, else to the one of which it is the name or an alias."""
    theirs, ours = ", ".join(sorted(labels)), ", ".join(ontology.names)
    for label, wanted in renames.items():
        if label not in labels:
            raise UserError(f"The model has no label {label}. Its labels are {theirs}.")
        if not ontology.resolve(wanted):
            raise UserError(f"The ontology has no label {wanted}. Its labels are {ours}.")
    mapped = {label: name for label in sorted(labels) if (name := ontology.resolve(renames.get(label, label)))}
    if not mapped:
        raise UserError(
            f"None of the model's labels ({theirs}) is in the ontology ({ours}). Pair them with --map THEIRS=OURS."
        )
    if dropped := sorted(set(labels) - mapped.keys()):
        progress.note(f"Dropping labels that the ontology lacks: {', '.join(dropped)}. --map THEIRS=OURS keeps one.")
    if absent := [name for name in ontology.names if name not in mapped.values()]:
        progress.note(f"This model will never find {', '.join(absent)}.")
    return mapped
