"""Times `workbench select` on 650,000 abstracts: python -m benchmarks.selection DATA WORKSPACE [--model FOLDER]"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing
from pathlib import Path

WORKBENCH = [sys.executable, "-m", "workbench"]
ABSTRACTS = 650_000
SIZE = 100
CASES: tuple[list[str], ...] = (
    [],
    ["--strategy", "random"],
    ["--property", "elongation at break"],
    ["--label", "MONOMER"],
    ["--search", '"shape memory" polymer'],
)


def build(data: Path, root: Path) -> None:
    """Real abstracts, most of them physics, and then copies of them, which import would refuse."""
    subprocess.run([*WORKBENCH, "init", root, "--encoder", "fast"], check=True)
    subprocess.run([*WORKBENCH, "-w", root, "import", *sorted((data / "unlabelled").glob("*.jsonl*"))], check=True)
    with closing(sqlite3.connect(root / "workbench.db")) as db, db:
        (real,) = db.execute("select count(*) from documents").fetchone()
        for copy in range(1, ABSTRACTS // real + 1):
            db.execute(
                """insert into documents (id, title, text, source, imported_at)
                select id || '/' || ?, title, text, source, imported_at from documents order by key limit ?""",
                (copy, min(real, ABSTRACTS - copy * real)),
            )
    subprocess.run([*WORKBENCH, "-w", root, "labels", "import", data / "polymer-abstracts" / "train.jsonl"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("workspace", type=Path, help="built if it is not there")
    parser.add_argument("--model", type=Path, help="a model's folder, to import before timing")
    arguments = parser.parse_args()
    if not arguments.workspace.is_dir():
        build(arguments.data, arguments.workspace)
    workbench = [*WORKBENCH, "-w", arguments.workspace]
    if arguments.model:
        subprocess.run([*workbench, "models", "import", arguments.model], check=True)
    command = [*workbench, "select", "--json"]
    for options in CASES:
        before = os.times()
        started = time.monotonic()
        done = subprocess.run([*command, "--size", str(SIZE), "--seed", "0", *options], capture_output=True, text=True)
        seconds, cpu = time.monotonic() - started, sum(os.times()[2:4]) - sum(before[2:4])
        outcome = "failed" if done.returncode else f"{len(json.loads(done.stdout))} picks"
        print(f"{' '.join(options) or 'default'}: {seconds:.0f} s (target 60), {cpu:.0f} s of CPU; {outcome}")
        print(textwrap.indent(done.stderr, "    "), end="", flush=True)


if __name__ == "__main__":
    main()
