"""Each annotator's project: Label Studio Community has no other way to assign work."""

from collections.abc import Sequence

from annotation.labelstudio.client import Client, Project, Task
from annotation.labelstudio.config import instructions_html, label_config
from workbench.guidelines.versions import record_current
from workbench.store.annotators import Annotator, update_annotator
from workbench.store.rounds import Assignment
from workbench.workspace import Workspace


def find_project(workspace: Workspace, annotator: Annotator, projects: Sequence[Project]) -> Project | None:
    """By its stored id, or by the mark in its description if we were stopped before storing that."""
    stored = (annotator.project_id, annotator.project_created_at)
    mark = _mark(workspace, annotator)
    by_id = (project for project in projects if (project.id, project.created_at) == stored)
    by_mark = (project for project in projects if mark in project.description)
    return next(by_id, None) or next(by_mark, None)


def ready_project(workspace: Workspace, client: Client, annotator: Annotator, project: Project | None) -> Project:
    """The annotator's project, made if it is missing, showing today's labels and guidelines."""
    guidelines = workspace.guidelines
    if project is None:
        description = f"The abstracts assigned to {annotator.name}. {_mark(workspace, annotator)}"
        title = f"{annotator.name}: {workspace.root.name}"
        project = client.create_project(title, description, label_config(guidelines.ontology))
    shown = {
        "project_id": project.id,
        "project_created_at": project.created_at,
        "guideline_version": record_current(workspace),
    }
    if any(getattr(annotator, column) != value for column, value in shown.items()):
        config = label_config(guidelines.ontology, project.label_config)
        client.configure(project, config, instructions_html(guidelines.text))
        update_annotator(workspace.db, annotator.name, **shown)
    return project


def task_data(assignment: Assignment) -> dict[str, object]:
    return {
        "text": assignment.text,
        "title": assignment.title or "",
        "document": assignment.id,
        "round": assignment.round,
        "assignment": assignment.key,
    }


def assignment_behind(task: Task, assignments: dict[int, Assignment]) -> Assignment | None:
    """None for a task that someone added or whose text they changed: its offsets would fit no stored text."""
    key = task.data.get("assignment")
    assignment = assignments.get(key) if isinstance(key, int) else None
    return assignment if assignment and assignment.text == task.data.get("text") else None


def _mark(workspace: Workspace, annotator: Annotator) -> str:
    (uid,) = workspace.db.execute("select uid from identity").fetchone()
    return f"[workbench {uid} {annotator.email}]"
