"""Trains word vectors on unlabelled abstracts and scores analogies: python -m benchmarks.embeddings DATA DIR"""

import argparse
import json
from pathlib import Path

from annotation.formulae import find_formulae
from benchmarks.processes import workbench
from workbench.workspace import Workspace

FILES = ("arxiv-cond-mat.jsonl.gz", "biomaterials.jsonl", "materials-misc.jsonl")


def imported(root: Path, *files: Path) -> Path:
    workbench(root, "init", root)
    workbench(root, "import", *files)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder, which keeps the workspace")
    parser.add_argument("--with-formulae", action="store_true", help="use only the abstracts that hold a formula")
    arguments = parser.parse_args()
    root = imported(arguments.folder / "all", *(arguments.data / "unlabelled" / name for name in FILES))
    if arguments.with_formulae:
        chosen = arguments.folder / "with-formulae.jsonl"
        rows = Workspace(root).db.query("select id, text from corpus")
        chosen.write_text("".join(json.dumps(row) + "\n" for row in rows if any(find_formulae(row["text"]))), "utf-8")
        root = imported(arguments.folder / "with-formulae", chosen)
    training = workbench(root, "embeddings", "train", "--workers", 1)
    print(f"{training.output}It took {training.cpu_seconds:.0f} CPU s and {training.megabytes:.0f} MB.")
    print(workbench(root, "embeddings", "analogies", arguments.data / "analogies" / "analogies.txt").output)


if __name__ == "__main__":
    main()
