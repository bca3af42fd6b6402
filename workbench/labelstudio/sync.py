"""Bringing the store and Label Studio into step. Safe to repeat, and to interrupt at any point."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from annotation.labelstudio.client import Client
from annotation.progress import Progress
from workbench.labelstudio.connection import label_studio
from workbench.labelstudio.projects import find_project, ready_project
from workbench.labelstudio.pull import Puller
from workbench.labelstudio.push import push
from workbench.locks import hold
from workbench.store.annotators import all_annotators
from workbench.workspace import Workspace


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
    with hold(workspace.runtime / "sync.lock", refusal, wait=300), label_studio(workspace, progress) as client:
        yield client


def synchronise(workspace: Workspace, progress: Progress) -> SyncReport:
    with exclusive_label_studio(workspace, progress) as client:
        return exchange(workspace, client, progress)


def exchange(workspace: Workspace, client: Client, progress: Progress) -> SyncReport:
    """Pulls before it pushes, so that work is stamped with the guidelines that were on show when it was done."""
    annotators = all_annotators(workspace.db)
    progress.stage("Exchanging work with Label Studio", 2 * len(annotators))
    by_email = {annotator.email: annotator.name for annotator in annotators}
    names = {user: by_email.get(email, email) for user, email in client.emails().items()}
    projects = client.projects()
    puller = Puller(workspace, names)
    found = []
    for annotator in annotators:
        project = find_project(workspace, annotator, projects)
        tasks = client.tasks(project) if project else []
        puller.pull(annotator, tasks)
        found.append((annotator, project, tasks))
        progress.advance()
    for problem in puller.problems:
        progress.note(problem)

    sent = 0
    for annotator, project, tasks in found:
        if annotator.active and annotator.project_id and not project:
            progress.note(
                f"{annotator.name}'s project is gone from Label Studio. The labels pulled from it are kept. "
                "A new project holds their unfinished work; `workbench annotators list` shows its link."
            )
        if annotator.active or project:
            sent += push(
                workspace, client, annotator, ready_project(workspace, client, annotator, project), tasks, names
            )
        progress.advance()
    return SyncReport(puller.submitted, puller.skipped, puller.deleted, sent, puller.problems)
