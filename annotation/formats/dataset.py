"""A Hugging Face dataset, in the folder that `save_to_disk` writes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from annotation.formats.checking import Checker
from annotation.formats.conll import tokens_and_tags
from annotation.formats.json_files import read_entry
from annotation.formats.rows import span_row
from annotation.formats.tagged import UNDECIDED
from annotation.formats.texts import LabelledText
from annotation.tokens import OUTSIDE

UNDECIDED_NUMBER = -1
_SPLIT_NAMES = {None: "train", "train": "train", "dev": "validation", "test": "test"}


def is_dataset(path: Path) -> bool:
    return (path / "dataset_dict.json").is_file() or (path / "dataset_info.json").is_file()


def read_dataset(folder: Path, checker: Checker) -> Iterator[LabelledText]:
    import datasets

    try:
        loaded = datasets.load_from_disk(str(folder))
    except (OSError, ValueError, KeyError) as error:
        checker.fault(str(folder), f"the dataset cannot be loaded ({error})")
        return
    for split, part in loaded.items() if isinstance(loaded, datasets.DatasetDict) else [("", loaded)]:
        tag_names = {
            column: dict(enumerate(kind.feature.names))
            for column, kind in part.features.items()
            if isinstance(getattr(kind, "feature", None), datasets.ClassLabel)
        }
        for number, row in enumerate(part, 1):
            tags = {
                column: [names.get(tag, UNDECIDED) for tag in row[column] or []] for column, names in tag_names.items()
            }
            yield from read_entry(f"{folder / split}, row {number}", {"split": split, **row, **tags}, checker)


def write_dataset(texts: Iterable[LabelledText], labels: Sequence[str], folder: Path) -> None:
    import datasets

    tag_names = [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in "BI")]
    numbers = {UNDECIDED: UNDECIDED_NUMBER} | {tag: number for number, tag in enumerate(tag_names)}
    string, whole = datasets.Value("string"), datasets.Value("int32")
    features = datasets.Features(
        {
            **dict.fromkeys(("id", "doi", "title", "split", "annotator", "text", "note"), string),
            "year": whole,
            "unsure": datasets.Value("bool"),
            "seconds": datasets.Value("float64"),
            "spans": datasets.List({"start": whole, "end": whole, "label": string}),
            "disputed": datasets.List(datasets.List(whole)),
            "tokens": datasets.List(string),
            "ner_tags": datasets.List(datasets.ClassLabel(names=tag_names)),
        }
    )
    blank: dict[str, Any] = dict.fromkeys(features) | {"note": "", "unsure": False, "disputed": []}
    parts = defaultdict(list)
    for labelled in texts:
        for annotation in labelled.annotations:
            tokens, tags, _ = tokens_and_tags(labelled.text, annotation)
            tagged = {
                "tokens": [labelled.text[start:end] for start, end in tokens],
                "ner_tags": [numbers[tag] for tag in tags],
            }
            parts[_SPLIT_NAMES[labelled.split]].append(blank | span_row(labelled, annotation) | tagged)
    built = {split: datasets.Dataset.from_list(rows, features) for split, rows in parts.items()}
    datasets.disable_progress_bars()
    datasets.DatasetDict(built).save_to_disk(str(folder))
