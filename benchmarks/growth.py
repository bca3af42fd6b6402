"""Scores the dictionary tagger on dev before and after it grows from train: python -m benchmarks.growth DATA"""

import argparse
import tempfile
import time
from pathlib import Path

from preannotation import read_labelled

from annotation.preannotation import DictionaryTagger
from guidelines.loader import ONTOLOGY_FILE, STARTERS
from training.scoring import score
from workbench.guidelines.growth import grow_dictionary
from workbench.labels.importing import import_labels
from workbench.workspace import Workspace

STARTS = {"The starter dictionaries": "polymer", "No dictionaries": str(STARTERS / "polymer" / ONTOLOGY_FILE)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data / "polymer-abstracts"
    dev = read_labelled(data / "dev.jsonl")

    def on_dev(workspace: Workspace) -> str:
        scores = score(dev, DictionaryTagger(workspace.guidelines).tag(dev))
        return f"precision {scores.precision:.1f}, recall {scores.recall:.1f}, F1 {scores.f1:.1f}"

    for name, ontology in STARTS.items():
        with tempfile.TemporaryDirectory() as folder:
            workspace = Workspace.create(Path(folder, "workspace"), ontology)
            for split in ("train", "dev"):
                import_labels(workspace, [data / f"{split}.jsonl"], split=split)
            print(f"{name}: {on_dev(workspace)}")
            started = time.process_time()
            print(f"  {grow_dictionary(workspace).summary} ({time.process_time() - started:.1f} s of CPU)")
            print(f"  Grown: {on_dev(workspace)} (target: above the F1 before)")


if __name__ == "__main__":
    main()
