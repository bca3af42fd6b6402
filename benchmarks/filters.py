"""What each filter keeps of abstracts with records and drops of physics: python -m benchmarks.filters DATA"""

import argparse
import gzip
import json
import tempfile
import time
from pathlib import Path

from workbench.corpus.cleaning import clean
from workbench.records.filters import PAPER, TOPIC, open_filter
from workbench.workspace import Workspace

CASES = Path(__file__).parents[1] / "tests" / "extraction" / "cases.jsonl"


def with_records(*paths: Path) -> list[str]:
    rows = [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]
    return [row["text"] for row in rows if any(not record.get("optional") for record in row["records"])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    wanted = {
        "reference abstracts (target 99%)": with_records(*(data / "polymer-abstracts").glob("records-*.jsonl")),
        "cases (target 90%)": with_records(CASES),
        "PolyIE dev passages": with_records(data / "polyie" / "dev.jsonl"),
    }
    with gzip.open(data / "unlabelled" / "arxiv-cond-mat.jsonl.gz", "rt", encoding="utf-8") as lines:
        physics = [clean(json.loads(line)["abstract"]).text for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace.create(Path(scratch, "workspace"), encoder="fast")
        filters = [open_filter(workspace, name) for name in (TOPIC, PAPER)]
        workspace.close()
    for chosen in filters:
        print(chosen.name)
        for name, texts in wanted.items():
            kept = sum(chosen.keeps(texts))
            print(f"  keeps {kept} of {len(texts)} {name}: {kept / len(texts):.1%}")
        started = time.process_time()
        dropped = chosen.keeps(physics).count(False)
        speed = len(physics) / (time.process_time() - started)
        print(f"  drops {dropped:,} of {len(physics):,} cond-mat abstracts (target 85%): {dropped / len(physics):.1%}")
        print(f"  {speed:,.0f} abstracts a CPU second")


if __name__ == "__main__":
    main()
