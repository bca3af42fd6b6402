"""Times the Review and Prediction pages on a million records: python -m benchmarks.curation DATA

The records are those that benchmarks/search.py makes up. One in a hundred gets a decision.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from annotation.progress import SILENT
from benchmarks.search import build
from workbench.curation.applying import apply_decisions
from workbench.curation.audits import start_audit
from workbench.curation.deciding import decide, record_stamp
from workbench.curation.doubts import find_doubts
from workbench.curation.queue import open_doubts
from workbench.curation.releases import make_release
from workbench.roles import Role
from workbench.secrets import new_password
from workbench.site.app import create_app
from workbench.store.audits import add_verdict
from workbench.store.corrections import Action
from workbench.store.database import transaction
from workbench.store.records import count_records, decoded
from workbench.store.users import add_user
from workbench.workspace import Workspace

ACTIONS: tuple[Action, ...] = ("confirmed", "rejected")
TARGET_SECONDS = 1


def measure(folder: Path, clock: Callable[[], float]) -> None:
    workspace, name, password = Workspace(folder), f"benchmark-{time.time_ns()}", new_password()
    db = workspace.db

    def timed(what: str, work: Callable[[], object]) -> None:
        started = clock()
        said = work()
        print(f"{what:46} {clock() - started:6.2f} s  {said if isinstance(said, str) else ''}", flush=True)

    def decide_on(rows: list[dict[str, object]]) -> str:
        with transaction(db):
            for row, action in zip(map(decoded, rows), cycle(ACTIONS)):
                decide(workspace, row["document"], row["value_start"], record_stamp(row), action, name)
        return f"{len(rows):,} decisions"

    def apply_again() -> None:
        with transaction(db):
            apply_decisions(workspace, db.execute("select run from published_run").fetchone()[0])

    def show(address: str) -> None:
        if (status := site.get(address).status_code) != 200:
            raise SystemExit(f"{address} answered {status}")

    print(f"{count_records(db):,} records")
    timed(
        "Deciding", lambda: decide_on(list(db.query("select * from published where key % 100 = 0 and review is null")))
    )
    timed("At the end of a run: checking the decisions", apply_again)
    timed("At the end of a run: filling the queue", lambda: find_doubts(workspace))
    audit = start_audit(workspace, name, 200)
    add_verdict(db, audit, 1, "right", name)
    add_user(db, name, password, Role.CURATOR)
    site = create_app(folder, WTF_CSRF_ENABLED=False).test_client()
    site.post("/sign-in", data={"name": name, "password": password})
    review = ("/", "/?page=100", "/decisions", f"/audits/{audit.number}", f"/audits/{audit.number}/2", "/releases")
    addresses = [*(f"/review{page}" for page in review), "/prediction/", "/prediction/structures"]
    for address in addresses:
        show(address)
    print(f"Pages, each just after a decision (target: under {TARGET_SECONDS} s)")
    for address in addresses:
        decide_on(list(db.query("select * from published where key = ?", [open_doubts(db, 1)[0].record["key"]])))
        timed(address, lambda address=address: show(address))  # type: ignore[misc]
    timed("The table for machine learning", lambda: show("/prediction/table"))
    timed("Making a release", lambda: make_release(workspace, SILENT, name, name).splitlines()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a folder for the made-up workspace, which is built only once")
    parser.add_argument("--cpu", action="store_true", help="CPU time rather than the clock, for a busy machine")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        if not (folder / "workbench.db").exists():
            build(folder, arguments.data, arguments.records)
        measure(folder, time.process_time if arguments.cpu else time.perf_counter)


if __name__ == "__main__":
    main()
