"""Reading label files and folders, whatever their format."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotation.formats.brat import brat_file, read_brat
from annotation.formats.checking import Checker, Renames
from annotation.formats.conll import is_conll, read_conll
from annotation.formats.dataset import is_dataset, read_dataset
from annotation.formats.json_files import is_json, read_json
from annotation.formats.repeats import merge_repeats
from annotation.formats.texts import LabelledText
from guidelines.errors import UserError
from guidelines.files import text_of
from guidelines.ontology import Ontology

FORMATS = (
    "span JSONL, words with tags, a Label Studio, Prodigy or doccano export, CoNLL with the tag last on each line, "
    "a folder of brat files, or a saved Hugging Face dataset"
)
UNPACKED_BYTES = 500 * 2**20
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


@dataclass(frozen=True)
class LabelFiles:
    texts: list[LabelledText]
    label_counts: Counter[str]
    """Spans by their label as the files write it."""
    left_out: Counter[str]
    """Entries and spans that were not used, by reason."""
    notes: list[str]


def read_labels(path: Path, ontology: Ontology) -> list[LabelledText]:
    """Each distinct text that somebody labelled, under the ontology's label names. Any fault raises UserError."""
    return read_label_files([path], ontology).texts


def label_names(path: Path) -> list[str]:
    """The labels as the file writes them, in alphabetical order."""
    return sorted(read_label_files([path], None).label_counts)


def read_label_files(
    paths: Sequence[Path],
    ontology: Ontology | None,
    renames: Renames | None = None,
    annotator: str | None = None,
    known_annotators: Sequence[str] = (),
) -> LabelFiles:
    """`annotator` is given all the work. A name that differs from a known one only in letter case is that person."""
    spellings = {name.casefold(): name for name in reversed(known_annotators)}
    checker = Checker(ontology, renames or {})
    texts: list[LabelledText] = []
    for path in dict.fromkeys(brat_file(path) or path for path in paths):
        found = [replace(labelled, source=path.resolve().name) for labelled in _read(path, checker)]
        with_text = [labelled for labelled in found if labelled.text.strip()]
        checker.left_out["without text"] += len(found) - len(with_text)
        if annotator is not None:
            _check_one_person(path, with_text, annotator)
        texts += (_credited(labelled, annotator, spellings) for labelled in with_text)
    checker.finish()
    merged = merge_repeats(texts, checker)
    return LabelFiles(merged, checker.label_counts, +checker.left_out, checker.notes)


def _read(path: Path, checker: Checker) -> Iterable[LabelledText]:
    if path.is_dir():
        return read_dataset(path, checker) if is_dataset(path) else _read_brat_folder(path, checker)
    if brat_file(path):
        return read_brat(path, checker)
    content = _content(path)
    if is_json(content):
        return read_json(path, content, checker)
    if is_conll(content):
        return read_conll(path, content, checker)
    problem = "is not a label file" if content.strip() else "is empty"
    raise UserError(f"{path} {problem}. Give {FORMATS}. Abstracts without labels go to `workbench import`.")


def _content(path: Path) -> str:
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(path) as packed:
                content = packed.read(UNPACKED_BYTES + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise UserError(f"{path} is damaged or incomplete ({error}). Download it again.") from error
        if len(content) > UNPACKED_BYTES:
            raise UserError(f"{path} unpacks to more than {UNPACKED_BYTES >> 20} MB. Unpack it first.")
    for start, kind in _NOT_TEXT.items():
        if content.startswith(start):
            raise UserError(f"{path} is {kind}, not a label file. Unpack any archive, and give {FORMATS}.")
    return text_of(path, content)


def _read_brat_folder(folder: Path, checker: Checker) -> Iterator[LabelledText]:
    # Hidden files include the "._NAME.ann" that macOS adds to archives.
    files = sorted(folder.rglob("[!.]*.[aA][nN][nN]"))
    if not files:
        raise UserError(f"{folder} holds neither brat's .ann files nor a saved dataset. Name the label files in it.")
    for path in files:
        yield from read_brat(path, checker)


def _check_one_person(path: Path, texts: Sequence[LabelledText], annotator: str) -> None:
    named = {annotation.annotator or "final labels" for labelled in texts for annotation in labelled.annotations}
    if len(named) > 1:
        raise UserError(
            f"{path} holds several people's work ({', '.join(sorted(named))}), which cannot all be {annotator}'s. "
            "Import it without --annotator."
        )


def _credited(labelled: LabelledText, annotator: str | None, spellings: dict[str, str]) -> LabelledText:
    annotations = []
    for annotation in labelled.annotations:
        name = annotator or annotation.annotator
        annotations.append(replace(annotation, annotator=name and spellings.setdefault(name.casefold(), name)))
    return replace(labelled, annotations=tuple(annotations))
