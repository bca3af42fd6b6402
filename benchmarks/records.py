"""Scores and times extraction: python -m benchmarks.records DATA SCORER

SCORER is the path of score_records.py. Records come from the `workbench` command, as a user's would.
"""

import argparse
import json
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from annotation.documents import Span
from annotation.quantities import find_quantities
from extraction.extractor import Extractor
from guidelines.loader import Guidelines
from guidelines.ontology import Role

CASES = Path(__file__).parents[1] / "tests" / "extraction" / "cases.jsonl"
Rows = list[dict[str, Any]]


def extract(reference: Path, documents: Rows, tagger: str, model: Path | None, ontology: str = "polymer") -> Rows:
    with tempfile.TemporaryDirectory() as folder:

        def workbench(*arguments: object) -> str:
            command = [sys.executable, "-m", "workbench", "-w", f"{folder}/workspace", *map(str, arguments)]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

        workbench("init", f"{folder}/workspace", "--encoder", "fast", "--ontology", ontology)
        if tagger == "labels":
            workbench("labels", "import", reference)
        else:
            texts = Path(folder, "texts.jsonl")
            texts.write_text("".join(json.dumps({"id": d["id"], "text": d["text"]}) + "\n" for d in documents), "utf-8")
            workbench("import", texts)
        if tagger == "model":
            workbench("models", "import", model)
        workbench("extract", "--tagger", tagger, "--filter", "none")
        return [json.loads(line) for line in workbench("export", "--format", "jsonl").split("\n") if line]


def ranking(score: Callable[..., Any], documents: Rows, records: Rows, labelled_only: bool) -> str:
    """The precision of the more and the less confident half of the records."""
    ranked = sorted(records, key=lambda record: -record["confidence"])
    halves = ranked[: len(ranked) // 2], ranked[len(ranked) // 2 :]
    return " and ".join(str(score(documents, half, labelled_only)["precision"]) for half in halves)


def parsed_share(documents: Rows, label: str | None) -> float:
    values = [d["text"][s["start"] : s["end"]] for d in documents for s in d["spans"] if s["label"] == label]
    values = [value for value in values if any(character.isdigit() for character in value)]
    return 100 * sum(any(not found.fault for found in find_quantities(value)) for value in values) / len(values)


def speeds(guidelines: Guidelines, documents: Rows) -> list[float]:
    """Abstracts a second of CPU time in three passes. The first also fills the caches of names and units."""
    extractor = Extractor(guidelines)
    inputs = [(d["text"], [Span(s["start"], s["end"], s["label"]) for s in d["spans"]]) for d in documents]
    found = []
    for _ in range(3):
        start = time.process_time()
        for text, spans in inputs:
            extractor.extract(text, spans)
        found.append(len(inputs) / (time.process_time() - start))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--model", type=Path, help="also score this trained model's folder, from raw text")
    arguments = parser.parse_args()
    scorer = runpy.run_path(str(arguments.scorer))
    read, score = scorer["read"], scorer["score"]
    abstracts = arguments.data / "polymer-abstracts"
    for reference, tagger, labelled_only, target in (
        (CASES, "labels", False, "F1 100"),
        (abstracts / "records-train.jsonl", "labels", True, "F1 88, precision 90"),
        (abstracts / "records-dev.jsonl", "labels", True, "F1 88, precision 90"),
        (arguments.data / "polyie" / "dev.jsonl", "labels", False, "F1 70"),
        (abstracts / "records-dev.jsonl", "dictionary", False, "F1 50, precision 70"),
        (abstracts / "records-dev.jsonl", "model", False, "F1 72, precision 80 for compact"),
    ):
        if tagger == "model" and not arguments.model:
            continue
        documents = read(reference)
        records = extract(reference, documents, tagger, arguments.model)
        result = score(documents, records, labelled_only)
        print(
            f"{reference.parent.name}/{reference.name} from {tagger}: F1 {result['f1']}, "
            f"precision {result['precision']}, recall {result['recall']} (target {target}); "
            f"precision by confidence {ranking(score, documents, records, labelled_only)}"
        )
    guidelines, train = Guidelines.starter("polymer"), read(abstracts / "train.jsonl")
    share = parsed_share(train, guidelines.ontology.label_for(Role.VALUE))
    print(f"value spans with a digit that parse: {share:.1f}% (target 97%)")
    print(f"abstracts a second: {', '.join(f'{speed:,.0f}' for speed in speeds(guidelines, train))} (target 1,000)")


if __name__ == "__main__":
    main()
