"""Making an annotator's project hold one task for each abstract that waits for them."""

from collections import defaultdict

from annotation.labelstudio.client import SUGGESTIONS_VERSION, Client, NewTask, Project, Task
from annotation.labelstudio.results import author, is_skip
from workbench.labelstudio.projects import assignment_behind, task_data
from workbench.store.annotators import Annotator
from workbench.store.labels import stored_spans
from workbench.store.rounds import assignments_of
from workbench.workspace import Workspace


def push(
    workspace: Workspace, client: Client, owner: Annotator, project: Project, tasks: list[Task], names: dict[int, str]
) -> int:
    """Compares with the tasks that are there, so it can be repeated or interrupted. Returns how many it sent."""
    assignments = assignments_of(workspace.db, owner.name)
    tasks_by_assignment = defaultdict(list)
    for task in tasks:
        if assignment := assignment_behind(task, assignments):
            tasks_by_assignment[assignment.key].append(task)

    def is_owners(task: Task) -> bool:
        return any(names.get(author(found) or 0) == owner.name for found in task.annotations)

    missing, serving = [], []
    for assignment in assignments.values():
        present = tasks_by_assignment[assignment.key]
        # Once a visitor has submitted a task, the stream serves it to nobody else.
        unanswered = [task for task in present if not is_owners(task) and all(map(is_skip, task.annotations))]
        unanswered.sort(key=lambda task: not task.has_draft)  # of two copies, the one that was begun is kept
        wanted = assignment.state == "waiting" and not any(map(is_owners, present))
        if wanted and not unanswered:
            suggestions = stored_spans(assignment.suggestions, workspace.guidelines.ontology)
            missing.append(NewTask(task_data(assignment), suggestions))
        serving += unanswered[:1] if wanted else []
        for surplus in unanswered[1:] if wanted else unanswered:
            client.delete_untouched_task(surplus)

    client.add_tasks(project, missing)
    suggested = any(task.suggestions for task in missing) or any(task.suggestions_id for task in serving)
    if suggested and project.model_version != SUGGESTIONS_VERSION:
        client.prefill_suggestions(project)
    return len(missing)
