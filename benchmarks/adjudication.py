"""Times the adjudication pages on the agreement benchmark's workspace: python benchmarks/adjudication.py DATA"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from agreement import ABSTRACTS, ANNOTATORS, PASSWORD, fill

from workbench.adjudication.worksheet import open_worksheet
from workbench.site.app import create_app
from workbench.store.users import add_user
from workbench.workspace import Workspace

TARGET_SECONDS = 1


def commonest_conflict(workspace: Workspace) -> tuple[int, tuple[int, int]]:
    """Among the first hundred documents: a document's key, and where it has the wording most often in dispute."""
    sheets = [open_worksheet(workspace, key) for key in range(1, 101)]
    places = [(sheet.found, stretch) for sheet in sheets for stretch in sheet.work.disputed]
    counts = Counter(found.document.text[slice(*stretch)] for found, stretch in places)
    found, stretch = max(places, key=lambda place: counts[place[0].document.text[slice(*place[1])]])
    return found.key, stretch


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
        key, conflict = commonest_conflict(workspace)
        search = {"conflict": conflict, "spans": [], "work": {"stamp": 0, "spans": [], "open": []}}
        for name, address, body in (
            (f"the queue (target under {TARGET_SECONDS} s)", "/", None),
            ("the next document", f"/next?after={key}", None),
            ("like cases of the commonest conflict", f"/documents/{key}/like-cases", search),
        ):
            wall, processor = time.perf_counter(), time.process_time()
            method = "POST" if body else "GET"
            status = client.open(f"/adjudication{address}", method=method, json=body, follow_redirects=True).status
            wall, processor = time.perf_counter() - wall, time.process_time() - processor
            print(f"  {name}: {status}, {wall:.2f} s ({processor:.2f} s of CPU)")


if __name__ == "__main__":
    main()
