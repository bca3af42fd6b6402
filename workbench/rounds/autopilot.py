"""What the server does by itself: pull from Label Studio, renew suggestions and, if asked to, finish rounds."""

import logging
import threading
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from annotation.labelstudio.client import Pulse
from annotation.progress import SILENT
from guidelines.errors import UserError
from workbench.faults import explain
from workbench.jobs.control import resume_jobs, start_job
from workbench.jobs.lock import heavy_work_is_running
from workbench.labelstudio.contact import record_contact, record_failure
from workbench.labelstudio.projects import find_project
from workbench.labelstudio.server import running_url
from workbench.labelstudio.sync import exchange, exclusive_label_studio, is_exchanging
from workbench.models.current import chosen_model
from workbench.rounds.checks import objection
from workbench.rounds.stages import STOPPED, broken_stage, is_busy
from workbench.rounds.suggestions import outdated
from workbench.settings import RoundSettings
from workbench.store.annotators import all_annotators
from workbench.store.models import promotions
from workbench.store.rounds import Round, all_rounds, open_labelling_round, open_rounds, rounds_under_way, task_counts
from workbench.workspace import Workspace

IDLE_SLOWDOWN = 4
AGAIN_AFTER_SECONDS = 300


class Autopilot:
    """Anything that needs a model runs as a job, so that the server stays small and its pages quick."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen: object = None
        self._tried: dict[object, float] = {}

    def run(self, stopping: threading.Event) -> None:
        resumed = False
        for turn in count():
            pause = RoundSettings().pull_seconds
            try:
                # Opened afresh, so that a change of the settings or the guidelines needs no restart.
                with closing(Workspace(self._root, look_for_damage=False)) as workspace:
                    pause = workspace.settings.rounds.pull_seconds
                    if not resumed:
                        resumed = True
                        resume_jobs(workspace)
                    if turn % IDLE_SLOWDOWN == 0 or rounds_under_way(workspace.db):
                        self.tick(workspace)
            except Exception as error:
                cause = explain(error)
                logging.getLogger(__name__).error("Looking after rounds failed. %s", cause or "", exc_info=not cause)
            if stopping.wait(pause):
                return

    def tick(self, workspace: Workspace) -> None:
        reachable = workspace.settings.label_studio.url or running_url(workspace)
        if not reachable or not all_rounds(workspace.db) or is_exchanging(workspace):
            return
        try:
            self._pull(workspace)
        except Exception as error:
            self._seen, cause = None, explain(error)
            record_failure(workspace, cause or f"Pulling from Label Studio failed: {type(error).__name__}: {error}")
            if not cause:
                raise
            return
        if ready := _ready_to_finish(workspace):
            if not _must_wait(workspace) and self._first_try(tuple(ready)):
                title = f"Finishing round {' and '.join(map(str, ready))}"
                _start(workspace, title, "workbench.rounds.finish:finish_round", numbers=ready)
            return
        model = chosen_model(workspace) if outdated(workspace) and not _any_busy(workspace) else None
        # A task with a draft stays outdated, so this is not tried at every turn.
        if model and self._first_try((model.name, len(promotions(workspace.db))), 12 * AGAIN_AFTER_SECONDS):
            _start(workspace, "Renewing suggestions", "workbench.rounds.suggestions:fetch_and_refresh")

    def _pull(self, workspace: Workspace) -> None:
        with exclusive_label_studio(workspace, SILENT) as client:
            projects = client.projects()
            pulses: list[Pulse | None] = [
                client.pulse(project) if (project := find_project(workspace, annotator, projects)) else None
                for annotator in all_annotators(workspace.db)
            ]
            ours = workspace.db.execute("select state, count(*) from assignments group by state").fetchall()
            state = (client.url, pulses, ours, workspace.guidelines.version)
            if state == self._seen:
                record_contact(workspace)
            else:
                exchange(workspace, client, SILENT)
                self._seen = state

    def _first_try(self, what: object, again_after: float = AGAIN_AFTER_SECONDS) -> bool:
        if what in self._tried and time.monotonic() < self._tried[what] + again_after:
            return False
        self._tried[what] = time.monotonic()
        return True


def _ready_to_finish(workspace: Workspace) -> list[int]:
    """A relabelling waits for the round beside it, so that one training serves both."""
    ready = [round.number for round in open_rounds(workspace.db) if _may_finish(workspace, round)]
    main = open_labelling_round(workspace.db)
    return [] if main and main.number not in ready and task_counts(workspace.db, main.number) else ready


def _may_finish(workspace: Workspace, round: Round) -> bool:
    counts = task_counts(workspace.db, round.number)
    if workspace.settings.rounds.automatic == "off" or counts["waiting"] or not counts["submitted"]:
        return False
    # A failed pull has just been made good. Any other failure, or an operator's Cancel, is the operator's to follow up.
    broken = broken_stage(workspace, round)
    if is_busy(workspace, round.number) or (broken and (broken.name != "annotate" or broken.outcome == STOPPED)):
        return False
    return objection(workspace, round.number) is None


def _any_busy(workspace: Workspace) -> bool:
    return any(is_busy(workspace, round.number) for round in all_rounds(workspace.db))


def _must_wait(workspace: Workspace) -> bool:
    """An earlier round's extraction gives way to training. Other heavy work does not."""
    return heavy_work_is_running(workspace) and not any(
        round.finished_at and is_busy(workspace, round.number) for round in all_rounds(workspace.db)
    )


def _start(workspace: Workspace, title: str, operation: str, **arguments: object) -> None:
    with suppress(UserError):  # somebody has just started the same
        start_job(workspace, title, operation, alongside=True, **arguments)
