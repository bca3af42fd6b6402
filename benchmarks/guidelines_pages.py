"""Times the guidelines pages on the agreement benchmark's workspace: python benchmarks/guidelines_pages.py DATA"""

import argparse
import tempfile
import time
from pathlib import Path

from agreement import ABSTRACTS, ANNOTATORS, PASSWORD, fill

from workbench.guidelines.drafts import current_draft, save_text
from workbench.guidelines.examples import add_example
from workbench.guidelines.labels import add_label
from workbench.guidelines.publishing import publish
from workbench.site.app import create_app
from workbench.store.labels import annotated_documents
from workbench.store.users import add_user
from workbench.workspace import Workspace

TARGET_SECONDS = 1
EXAMPLES = 20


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.create(Path(folder, "large"))
        print(f"{ABSTRACTS:,} abstracts by {len(ANNOTATORS)} simulated annotators, {fill(data, workspace):,} spans")
        add_user(workspace.db, "curator", PASSWORD)
        client = create_app(workspace.root, WTF_CSRF_ENABLED=False).test_client()
        client.post("/sign-in", data={"name": "curator", "password": PASSWORD})

        def time_pages(*addresses: str) -> None:
            for address in addresses:
                wall, processor = time.perf_counter(), time.process_time()
                status = client.get(f"/guidelines{address}").status
                wall, processor = time.perf_counter() - wall, time.process_time() - processor
                print(
                    f"  {address}: {status}, {wall:.2f} s ({processor:.2f} s of CPU; target under {TARGET_SECONDS} s)"
                )

        draft_a_large_change(workspace)
        time_pages("/", "/draft", "/labels", "/review")
        publish(workspace, current_draft(workspace).key, "curator")
        time_pages("/versions", "/versions/2")


if __name__ == "__main__":
    main()
