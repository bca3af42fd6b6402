"""Takes PolymerAbstracts through three rounds in Label Studio: python -m benchmarks.rounds DATA

`workbench serve` runs as it would for a team, and finishes each round by itself. Three simulated annotators submit
noisy versions of the published labels through Label Studio's API.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from annotation.documents import Annotation, Document, LabelledDocument
from annotation.formats import read_labels
from annotation.labelstudio.results import to_result
from annotation.progress import SILENT
from annotation.settling import settle
from annotation.simulation import simulate_annotator
from workbench.addresses import free_port
from workbench.cli.round_reports import print_report
from workbench.jobs.state import active_jobs, latest_job
from workbench.labelstudio.server import running_url
from workbench.models.tagging import evaluate_file
from workbench.records.extract import extract_records
from workbench.rounds.requests import set_automatic
from workbench.rounds.stages import broken_stage
from workbench.rounds.start import start_round
from workbench.rounds.team import Invitation, add_annotator
from workbench.settings import RoundSettings, change_setting
from workbench.store.annotators import require_annotator
from workbench.store.database import transaction
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, append_annotation
from workbench.store.rounds import all_rounds
from workbench.store.stages import figures_by_round
from workbench.workspace import Workspace

ANNOTATORS = ("annotator-a", "annotator-b", "annotator-c")
ROUNDS = 3
TARGET_SECONDS = 180
PATIENCE_SECONDS = 1800
SIMULATED_SECONDS_A_WORD = 0.6


@dataclass(frozen=True)
class Result:
    round: int
    seconds: float
    """From the last submission until the next batch waited in Label Studio."""
    f1: float
    """On the file that was held out."""
    records: int
    right: int
    """The records that the published labels give too."""


def prepare(folder: Path, pool: Path) -> tuple[Workspace, dict[str, LabelledDocument]]:
    """A workspace that has the abstracts without their labels, and the labels by text."""
    Workspace.create(folder, encoder="fast").close()
    workspace, answers = Workspace(folder), {}
    with transaction(workspace.db):
        for found in read_labels(pool, workspace.guidelines.ontology):
            add_labelled_text(workspace.db, found.text, id=found.id, title=found.title, source=pool.name)
            answers[found.text] = settle(Document(str(found.id), found.text), found.annotations)
    return workspace, answers


def reference_records(pool: Path) -> Counter[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        workspace, answers = prepare(Path(folder, "reference"), pool)
        with transaction(workspace.db):
            for key, text in workspace.db.execute("select key, text from documents").fetchall():
                append_annotation(workspace.db, key, Annotation(None, answers[text].spans), Origin(pool.name, ""))
        extract_records(workspace, SILENT, "labels")
        return records_in(workspace)


def records_in(workspace: Workspace) -> Counter[tuple[str, ...]]:
    return Counter(workspace.db.execute("select document, material, property, value_text from records"))


@contextmanager
def serving(workspace: Workspace) -> Iterator[None]:
    ports = "--port", str(free_port()), "--label-studio-port", str(free_port())
    command = [sys.executable, "-m", "workbench", "-w", str(workspace.root), "serve", *ports]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("Ctrl+C" in line for line in server.stdout or ()):
                raise RuntimeError("The server did not start.")
            yield
        finally:
            server.terminate()


@contextmanager
def signed_in(workspace: Workspace, invitation: Invitation) -> Iterator[httpx.Client]:
    with httpx.Client(base_url=str(running_url(workspace)), timeout=60, trust_env=False) as api:
        token = api.get("/user/login/").cookies["csrftoken"]
        form = {"email": invitation.email, "password": invitation.password, "csrfmiddlewaretoken": token}
        api.post("/user/login/", data=form)
        yield api


def annotate(workspace: Workspace, name: str, api: httpx.Client, answers: Mapping[str, LabelledDocument]) -> None:
    wanted = {"project": require_annotator(workspace.db, name).project_id, "page_size": 10_000}
    for task in api.get("/api/tasks/", params=wanted).raise_for_status().json()["tasks"]:
        if not task["total_annotations"]:
            text = task["data"]["text"]
            spans = simulate_annotator(answers[text], workspace.guidelines.ontology.names, name)
            work = {"result": to_result(text, spans), "lead_time": SIMULATED_SECONDS_A_WORD * len(text.split())}
            api.post(f"/api/tasks/{task['id']}/annotations/", json=work).raise_for_status()


def wait_until(workspace: Workspace, reached: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not reached():
        for round in all_rounds(workspace.db):
            if stage := broken_stage(workspace, round):
                raise RuntimeError(f"Round {round.number}, {stage.name}: {stage.outcome}")
        if (job := latest_job(workspace)) and job.state == "failed":
            raise RuntimeError(f"{job.title}: {job.outcome}")
        if time.monotonic() > deadline:
            raise TimeoutError("The server did not finish the round.")
        time.sleep(0.5)


def run_rounds(folder: Path, pool: Path, held_out: Path, sizes: Sequence[int], pull_seconds: float) -> Iterator[Result]:
    """Gives each round's result as soon as its extraction has ended."""
    workspace, answers = prepare(folder, pool)
    change_setting(folder, "rounds", "pull_seconds", pull_seconds)
    db, reference = workspace.db, reference_records(pool)
    set_automatic(workspace, "continue")
    with serving(workspace), ExitStack() as sessions:
        invitations = [add_annotator(workspace, SILENT, name) for name in ANNOTATORS]
        team = {invited.name: sessions.enter_context(signed_in(workspace, invited)) for invited in invitations}
        change_setting(workspace.root, "rounds", "size", sizes[0])
        start_round(Workspace(workspace.root), SILENT)
        for number, next_size in enumerate([*sizes[1:], sizes[-1]], 1):
            change_setting(workspace.root, "rounds", "size", next_size)
            for name, api in team.items():
                annotate(workspace, name, api, answers)
            submitted_at = time.monotonic()
            wait_until(workspace, lambda number=number: number + 1 in figures_by_round(db, "select"))
            seconds = time.monotonic() - submitted_at
            # People take longer over a round than an extraction of this corpus does.
            wait_until(workspace, lambda number=number: number in figures_by_round(db, "extract"))
            wait_until(workspace, lambda: not active_jobs(workspace))
            model, records = figures_by_round(db, "train")[number]["model"], records_in(workspace)
            f1 = evaluate_file(workspace, held_out, model, SILENT).f1
            yield Result(number, seconds, f1, records.total(), (records & reference).total())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=60, help="abstracts in a round")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the workspace here, and leave it")
    options = parser.parse_args()
    data = options.data / "polymer-abstracts"
    with tempfile.TemporaryDirectory() as folder:
        root = options.keep or Path(folder, "rounds")
        results = run_rounds(
            root, data / "train.jsonl", data / "dev.jsonl", [options.size] * ROUNDS, RoundSettings().pull_seconds
        )
        print(f"{options.size} abstracts a round. Targets: F1 and records grow; under {TARGET_SECONDS} s", flush=True)
        for result in results:
            print(
                f"  Round {result.round}: dev F1 {result.f1:.1f}, {result.records:,} records, of which "
                f"{result.right:,} are as from the published labels; "
                f"next batch {result.seconds:.0f} s after the last submission",
                flush=True,
            )
        print("\nThe operator's report, with simulated hours:")
        print_report(Workspace(root), as_json=False)


if __name__ == "__main__":
    main()
