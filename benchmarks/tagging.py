"""Trains taggers and scores them on dev: python -m benchmarks.tagging DATA [--encoder NAME] [--set NAME]"""

import argparse
import time
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from annotation.documents import LabelledDocument
from annotation.formats.reading import label_names, read_labels
from annotation.progress import Progress
from guidelines.loader import ONTOLOGY_FILE, Guidelines
from training.loading import load_tagger
from training.recipes import COMPACT, FAST, recipe_for
from training.scoring import score
from training.trainer import train

POLYMERS = "polymer-abstracts"
ENDINGS = {POLYMERS: ".jsonl", "matscholar": ".txt", "synthesis-procedures": "", "chemrxn": ".txt"}
PUBLISHED = {POLYMERS: 66.4, "matscholar": 86.0, "synthesis-procedures": 68.6, "chemrxn": 71.4}
TARGETS = {FAST: "F1 61.5 in 120 s", COMPACT: "F1 64 in 1,800 s"}


class Printed(Progress):
    def note(self, message: str) -> None:
        print(f"  {message}", flush=True)


def guidelines_from_labels(path: Path, folder: Path) -> Guidelines:
    """Names alone: no roles and no dictionaries."""
    labels = "".join(f'[[labels]]\nname = "{name}"\n' for name in label_names(path))
    (folder / ONTOLOGY_FILE).write_text(f'name = "benchmark"\n{labels}', "utf-8")
    return Guidelines(folder)


def documents(path: Path, guidelines: Guidelines) -> list[LabelledDocument]:
    texts = read_labels(path, guidelines.ontology)
    return [LabelledDocument(str(index), one.text, one.annotations[0].spans) for index, one in enumerate(texts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", choices=ENDINGS, default=POLYMERS)
    parser.add_argument("--encoder", default=FAST)
    parser.add_argument("--head")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--first", type=int, help="train on only this many documents")
    parser.add_argument("--keep", type=Path, help="a folder for the models, in which an interrupted run resumes")
    options = parser.parse_args()
    paths = {split: options.data / options.set / f"{split}{ENDINGS[options.set]}" for split in ("train", "dev", "test")}

    with TemporaryDirectory() as scratch:
        polymers = options.set == POLYMERS
        guidelines = (
            Guidelines.starter("polymer") if polymers else guidelines_from_labels(paths["train"], Path(scratch))
        )
        splits = {split: documents(path, guidelines) for split, path in paths.items() if path.exists()}
        training = splits.pop("train")[: options.first]
        results = []
        for seed in options.seeds:
            folder = (options.keep or Path(scratch)) / f"seed-{seed}"
            started = time.process_time()
            recipe = recipe_for(options.encoder, options.head, seed)
            report = train(training, splits["dev"], guidelines, recipe, folder, Printed())
            print(
                f"seed {seed}: {report.seconds:.0f} s ({time.process_time() - started:.0f} CPU s) on {report.device}, "
                f"epoch {report.best_epoch} picked on dev, calibration error {report.calibration_error or 0:.3f}"
            )
            tagger = load_tagger(folder, options.encoder)
            scores = {split: score(gold, tagger.tag(gold)) for split, gold in splits.items()}
            for split, found in scores.items():
                print(f"  {split}: precision {found.precision:.1f}, recall {found.recall:.1f}, F1 {found.f1:.1f}")
                print(
                    "   ", ", ".join(f"{label} {counts.f1:.1f}" for label, counts in found.labels.items()), flush=True
                )
            results.append(scores["dev"].f1)

    target = f"; target {TARGETS[options.encoder]}" if polymers and options.encoder in TARGETS else ""
    print(f"mean dev F1 {fmean(results):.1f}{target}; MaterialsBERT's published test F1 {PUBLISHED[options.set]}")


if __name__ == "__main__":
    main()
