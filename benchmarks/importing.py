"""Times `workbench import` as a whole process, at two sizes: python -m benchmarks.importing DATA"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

TARGET = 3000
WORKBENCH = (sys.executable, "-m", "workbench")


def write_corpus(source: Path, target: Path, size: int) -> None:
    """Real abstracts, repeated as often as needed, each with a sentence and a DOI that make it a paper of its own."""
    with gzip.open(source, "rt", encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        for number, line in enumerate(islice(cycle(lines), size)):
            row = json.loads(line)
            row |= {
                "id": number,
                "doi": f"{row['doi']}.{number}",
                "abstract": f"This is copy {number}. {row['abstract']}",
            }
            print(json.dumps(row), file=output)


def measure(corpus: Path, workspace: Path) -> str:
    subprocess.run([*WORKBENCH, "init", workspace, "--encoder", "fast"], check=True, capture_output=True)
    started = time.perf_counter()
    with subprocess.Popen([*WORKBENCH, "-w", workspace, "import", corpus, "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        report = json.load(process.stdout)
        *_, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    rows = report["added"] + report["duplicates"] + report["skipped"]
    return (
        f"{rows:,} abstracts ({report['added']:,} added): {rows / seconds:,.0f} a second (target {TARGET:,}), "
        f"{rows / (usage.ru_utime + usage.ru_stime):,.0f} a CPU second, {usage.ru_maxrss / 1024:.0f} MB at most"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[65_000, 650_000])
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            corpus = Path(scratch, "corpus.jsonl")
            write_corpus(arguments.data / "unlabelled" / "arxiv-cond-mat.jsonl.gz", corpus, size)
            print(measure(corpus, Path(scratch, "workspace")))


if __name__ == "__main__":
    main()
