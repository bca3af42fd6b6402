"""Times the site on 5,000 abstracts that five annotators all labelled: python -m benchmarks.pages DATA"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from flask.testing import FlaskClient

from annotation.documents import Annotation, LabelledDocument
from annotation.formats.reading import read_labels
from annotation.progress import SILENT
from annotation.simulation import simulate_annotator
from workbench.adjudication.worksheet import open_worksheet
from workbench.guidelines.drafts import current_draft, save_text
from workbench.guidelines.examples import add_example
from workbench.guidelines.labels import add_label
from workbench.guidelines.publishing import publish
from workbench.records.extract import extract_records
from workbench.secrets import new_password
from workbench.site.app import create_app
from workbench.store.database import transaction
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, Served, annotated_documents, append_annotation
from workbench.store.rounds import close_round, create_round
from workbench.store.users import add_user
from workbench.workspace import Workspace

ABSTRACTS, ANNOTATORS, ROUNDS = 5000, "abcde", 10
EXAMPLES = 20


def fill(data: Path, workspace: Workspace) -> int:
    """Simulated annotators all label each abstract. Returns the number of spans."""
    db, labels = workspace.db, workspace.guidelines.ontology.names
    originals = read_labels(data / "polymer-abstracts" / "train.jsonl", workspace.guidelines.ontology)
    drawn = 0
    with transaction(db):
        for _ in range(ROUNDS):
            close_round(db, create_round(db, "label", "benchmark", ""))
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


def commonest_conflict(workspace: Workspace) -> tuple[int, tuple[int, int]]:
    """Among the first hundred documents: a document's key, and where it has the wording most often in dispute."""
    sheets = [open_worksheet(workspace, key) for key in range(1, 101)]
    places = [(sheet.found, stretch) for sheet in sheets for stretch in sheet.work.disputed]
    counts = Counter(found.document.text[slice(*stretch)] for found, stretch in places)
    found, stretch = max(places, key=lambda place: counts[place[0].document.text[slice(*place[1])]])
    return found.key, stretch


def draft_a_large_change(workspace: Workspace) -> None:
    """New examples, a changed rule for every label, and a new label."""
    ontology = workspace.guidelines.ontology
    for found in list(annotated_documents(workspace.db, ontology, range(1, EXAMPLES + 1))):
        add_example(workspace, found.document.text, found.annotations[0].spans[0], "curator")
    draft = current_draft(workspace)
    text = draft.content.text
    for name in ontology.names:
        text = text.replace(f"## {name}\n", f"## {name}\n\nA new rule.\n")
    save_text(workspace, text, draft.key, "curator")
    add_label(workspace, "curator", "NEW")


def time_pages(client: FlaskClient, *addresses: str, body: object = None) -> None:
    for address in addresses:
        started = time.perf_counter()
        status = client.open(address, method="POST" if body else "GET", json=body, follow_redirects=True).status
        print(f"  {time.perf_counter() - started:5.2f} s  {status}  {address}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.create(Path(folder, "large"))
        print(f"{ABSTRACTS:,} abstracts by {len(ANNOTATORS)} simulated annotators, {fill(data, workspace):,} spans")
        print(extract_records(workspace, SILENT, "labels").summary)
        add_user(workspace.db, "curator", password := new_password())
        client = create_app(workspace.root, WTF_CSRF_ENABLED=False).test_client()
        client.post("/sign-in", data={"name": "curator", "password": password})

        print("Targets: under 2 s for the first, with nothing cached, and under 1 s for the rest")
        label = workspace.guidelines.ontology.names[0]
        parts = ("", "", "?round=3", "documents?page=2", f"examples/missed?label={label}", "report.csv", "report.html")
        time_pages(client, *(f"/agreement/{part}" for part in parts))

        key, conflict = commonest_conflict(workspace)
        time_pages(client, "/adjudication/", f"/adjudication/next?after={key}")
        search = {"conflict": conflict, "spans": [], "work": {"stamp": 0, "spans": [], "open": []}}
        time_pages(client, f"/adjudication/documents/{key}/like-cases", body=search)

        # Any new label makes the cached reports stale.
        append_annotation(workspace.db, ABSTRACTS, Annotation(None, ()), Origin("benchmark", ""))
        time_pages(client, "/", "/", "/rounds/", "/models/", "/import/", "/records/", "/records/?q=tensile+poly")

        draft_a_large_change(workspace)
        time_pages(client, *(f"/guidelines/{part}" for part in ("", "draft", "labels", "review", "dictionary")))
        publish(workspace, current_draft(workspace).key, "curator")
        time_pages(client, "/guidelines/versions", "/guidelines/versions/2")


if __name__ == "__main__":
    main()
