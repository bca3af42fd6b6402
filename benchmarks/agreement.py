"""Times the agreement report, and checks it on PolyIE's annotators: python benchmarks/agreement.py DATA"""

import argparse
import tempfile
import time
from pathlib import Path

from annotation.agreement.measures import Measure
from annotation.documents import Annotation, LabelledDocument
from annotation.formats.reading import read_labels
from annotation.simulation import simulate_annotator
from workbench.agreement.report import agreement_report
from workbench.labels.importing import import_labels
from workbench.site.app import create_app
from workbench.store.database import transaction
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, Served, append_annotation
from workbench.store.rounds import create_round
from workbench.store.users import add_user
from workbench.workspace import Workspace

ABSTRACTS, ANNOTATORS, ROUNDS = 5000, "abcde", 10
TARGET_SECONDS = 2
PASSWORD = "a password for the benchmark"
PAGES = ("/", "/", "/?round=3", "/documents?page=2", "/examples/missed?label={label}", "/report.csv", "/report.html")


def check_polyie(data: Path, workspace: Workspace) -> None:
    for name in ("annotator-a", "annotator-b", "annotator-c"):
        import_labels(workspace, [data / "polyie" / f"{name}.jsonl"], name)
    for tokens in ("whitespace", "words"):
        report = agreement_report(workspace, tokens=tokens)
        print(f"PolyIE, {tokens}: Fleiss kappa {report.fleiss_kappa:.4f}")
        for pair in report.pairs:
            kappa, f1 = (pair.scores[measure].value for measure in (Measure.KAPPA, Measure.SPAN_F1))
            print(f"  {' and '.join(pair.annotators)}: Cohen kappa {kappa:.4f}, span F1 {f1:.4f}")


def fill(data: Path, workspace: Workspace) -> int:
    """Simulated annotators all label each abstract. Returns the number of spans."""
    db, labels = workspace.db, workspace.guidelines.ontology.names
    originals = read_labels(data / "polymer-abstracts" / "train.jsonl", workspace.guidelines.ontology)
    drawn = 0
    with transaction(db):
        for _ in range(ROUNDS):
            create_round(db, "label", "benchmark", "")
        for number in range(ABSTRACTS):
            original = originals[number % len(originals)]
            document = LabelledDocument(str(number), f"{original.text} Copy {number}.", original.annotations[0].spans)
            key = add_labelled_text(db, document.text, id=document.id, source="benchmark")
            served: Served = "blind" if number % 2 else "prefilled"
            origin = Origin("benchmark", "", number * ROUNDS // ABSTRACTS + 1, served=served)
            for letter in ANNOTATORS:
                spans = simulate_annotator(document, labels, letter)
                append_annotation(db, key, Annotation(f"annotator-{letter}", spans), origin)
                drawn += len(spans)
    return drawn


def time_pages(workspace: Workspace) -> None:
    add_user(workspace.db, "curator", PASSWORD)
    app = create_app(workspace.root, WTF_CSRF_ENABLED=False)
    client = app.test_client()
    client.post("/sign-in", data={"name": "curator", "password": PASSWORD})
    for position, page in enumerate(PAGES):
        address = "/agreement" + page.format(label=workspace.guidelines.ontology.names[0])
        wall, processor = time.perf_counter(), time.process_time()
        status = client.get(address).status
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        target = "" if position else f"; nothing cached, target under {TARGET_SECONDS} s"
        print(f"  {address}: {status}, {wall:.2f} s ({processor:.2f} s of CPU){target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        large = Workspace.create(Path(folder, "large"))
        print(f"{ABSTRACTS:,} abstracts by {len(ANNOTATORS)} simulated annotators, {fill(data, large):,} spans")
        time_pages(large)
        check_polyie(data, Workspace.create(Path(folder, "polyie")))


if __name__ == "__main__":
    main()
