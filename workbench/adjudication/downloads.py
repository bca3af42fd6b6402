"""The exported labels as one file for a browser."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.labels.exporting import DATASET, labels_to_export, write_labels
from workbench.workspace import Workspace

# Each format's title, and the suffix by which `labels import` knows it.
DOWNLOADS = {
    "jsonl": ("Span JSONL", ".jsonl"),
    "conll": ("CoNLL", ".conll"),
    "label-studio": ("Label Studio JSON", ".json"),
    DATASET: ("Hugging Face dataset, zipped", ""),
}


def labels_file(workspace: Workspace, format: str, per_annotator: bool) -> tuple[str, bytes]:
    """Its name and its content."""
    _, suffix = DOWNLOADS[format]
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"{'annotators' if per_annotator else 'settled'}-labels{suffix}")
        write_labels(workspace, labels_to_export(workspace, per_annotator), path, format)
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        return path.name, path.read_bytes()
