"""Bringing the store and Label Studio into step. Safe to repeat, and to interrupt at any point."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from annotation.labelstudio.client import Client
from annotation.progress import Progress
from workbench.guidelines.versions import current_version
from workbench.labelstudio.bookmarks import Bookmark
from workbench.labelstudio.connection import label_studio
from workbench.labelstudio.contact import record_contact
from workbench.labelstudio.projects import find_project, ready_project
from workbench.labelstudio.pull import Puller
from workbench.labelstudio.push import push
from workbench.locks import hold, is_held
from workbench.store.annotators import all_annotators, update_annotator
from workbench.store.stages import mark_delivered
from workbench.workspace import Workspace

LOCK_FILE = "sync.lock"


@dataclass(frozen=True)
class SyncReport:
    submitted: int
    skipped: int
    deleted: int
    sent: int
    problems: list[str]

    @property
    def summary(self) -> str:
        return (
            f"New from Label Studio: {self.submitted} submitted or changed, {self.skipped} skipped, "
            f"{self.deleted} deleted. Sent to it: {self.sent}."
        )


@contextmanager
def exclusive_label_studio(workspace: Workspace, progress: Progress) -> Iterator[Client]:
    """Two processes that pushed at once would each send the tasks that both found missing."""
    refusal = "Another command has been exchanging work with Label Studio for minutes. Try again when it has ended."
    with hold(workspace.runtime / LOCK_FILE, refusal, wait=300), label_studio(workspace, progress) as client:
        yield client


def is_exchanging(workspace: Workspace) -> bool:
    return is_held(workspace.runtime / LOCK_FILE)


def synchronise(workspace: Workspace, progress: Progress, everything: bool = False) -> SyncReport:
    with exclusive_label_studio(workspace, progress) as client:
        return exchange(workspace, client, progress, everything)


def exchange(workspace: Workspace, client: Client, progress: Progress, everything: bool = False) -> SyncReport:
    """Pulls before it pushes, so that work is stamped with the guidelines that were on show when it was done.

    It reads the tasks that are open or have changed, unless it is to read `everything`.
    """
    # Reads the guidelines afresh: after hours of training, those in hand may have been replaced.
    current_version(workspace)
    annotators = all_annotators(workspace.db)
    progress.stage("Exchanging work with Label Studio", 2 * len(annotators))
    by_email = {annotator.email: annotator.name for annotator in annotators}
    names = {user: by_email.get(email, email) for user, email in client.emails().items()}
    projects = client.projects()
    puller = Puller(workspace, names)
    found = []
    for annotator in annotators:
        project = find_project(workspace, annotator, projects)
        tasks = []
        if project:
            pulse = client.pulse(project)
            bookmark = Bookmark.start(project) if everything else Bookmark.of(annotator, project)
            tasks = client.tasks(project, bookmark.first_open, bookmark.changed_since)
            moved_on = bookmark.after(pulse, tasks, puller.pull(annotator, tasks))
            update_annotator(workspace.db, annotator.name, bookmark=moved_on.model_dump_json())
        found.append((annotator, project, tasks))
        progress.advance()
    for problem in puller.problems:
        progress.note(problem)

    sent, notices = 0, []
    for annotator, project, tasks in found:
        if annotator.active and annotator.project_id and not project:
            notices.append(
                f"{annotator.name}'s project is gone from Label Studio. The labels pulled from it are kept. "
                "A new project holds their unfinished work: give them its link, from the Rounds page or "
                "`workbench annotators list`."
            )
            progress.note(notices[-1])
        if annotator.active or project:
            sent += push(
                workspace, client, annotator, ready_project(workspace, client, annotator, project), tasks, names
            )
        progress.advance()
    mark_delivered(workspace.db)
    record_contact(workspace, problems=puller.problems, notices=notices)
    return SyncReport(puller.submitted, puller.skipped, puller.deleted, sent, puller.problems)
