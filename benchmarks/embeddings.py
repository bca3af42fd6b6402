"""Trains word vectors on the unlabelled abstracts and scores analogies: python benchmarks/embeddings.py DATA DIR"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from annotation.formulae import find_formulae
from workbench.workspace import Workspace

FILES = ("arxiv-cond-mat.jsonl.gz", "biomaterials.jsonl", "materials-misc.jsonl")


def workbench(*arguments: object) -> None:
    subprocess.run([sys.executable, "-P", "-m", "workbench", *map(str, arguments)], check=True)


def imported(root: Path, *files: Path) -> Path:
    workbench("init", root)
    workbench("-w", root, "import", *files)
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
    started = time.monotonic()
    workbench("-w", root, "embeddings", "train", "--workers", 1)
    print(f"Training took {time.monotonic() - started:.0f} s on one thread.", flush=True)
    workbench("-w", root, "embeddings", "analogies", arguments.data / "analogies" / "analogies.txt")


if __name__ == "__main__":
    main()
