"""Pre-annotating a round's abstracts, and doing it again when there is a newer model."""

from collections.abc import Collection

from annotation.documents import Document, Span
from annotation.labelstudio.client import Client, Project, Task
from annotation.preannotation import DictionaryTagger, GapFiller
from annotation.progress import Progress
from annotation.tagger import Tagger
from workbench.labelstudio.bookmarks import Bookmark
from workbench.labelstudio.projects import assignment_behind, find_project
from workbench.labelstudio.sync import exchange, exclusive_label_studio
from workbench.models.current import chosen_model, load_model
from workbench.models.tagging import tag_in_batches
from workbench.store.annotators import Annotator, active_annotators
from workbench.store.rounds import Assignment, assignments_of, set_suggestions, with_older_suggestions
from workbench.workspace import Workspace


class Suggester:
    """The model in use, with the dictionaries to fill its gaps; or before there is a model, the dictionaries."""

    def __init__(self, workspace: Workspace) -> None:
        self._db = workspace.db
        dictionaries, model = DictionaryTagger(workspace.guidelines), load_model(workspace)
        self.tagger: Tagger = GapFiller(model, dictionaries) if model else dictionaries
        self.model = model.name if model else None

    def suggest(self, keys: Collection[int], progress: Progress) -> dict[int, list[Span]]:
        progress.stage("Making suggestions", len(keys))
        rows = (self._db.execute("select id, text from documents where key = ?", (key,)).fetchone() for key in keys)
        return dict(zip(keys, tag_in_batches(self.tagger, (Document(*row) for row in rows), progress), strict=True))


def outdated(workspace: Workspace) -> set[int]:
    model = chosen_model(workspace)
    return with_older_suggestions(workspace.db, model.name) if model else set()


def fetch_and_refresh(workspace: Workspace, progress: Progress, everything: bool = False) -> str:
    """An exchange with Label Studio, after which untouched tasks hold the suggestions of the model in use."""
    with exclusive_label_studio(workspace, progress) as client:
        summary = exchange(workspace, client, progress, everything).summary
        if refreshed := _refresh(workspace, client, progress):
            summary += f" Untouched tasks that got the newest suggestions: {refreshed}."
    return summary


def _refresh(workspace: Workspace, client: Client, progress: Progress) -> int:
    refreshed, suggester = 0, None
    stale = outdated(workspace)
    projects = client.projects() if stale else []
    for owner in active_annotators(workspace.db):
        assignments = {key: found for key, found in assignments_of(workspace.db, owner.name).items() if key in stale}
        project = find_project(workspace, owner, projects)
        if not assignments or not project or not _untouched(client, owner, project, assignments):
            continue
        suggester = suggester or Suggester(workspace)
        suggestions = suggester.suggest({found.document for found in assignments.values()}, progress)
        # People work on while the model does, so look again.
        tasks = _untouched(client, owner, project, assignments)
        progress.stage(f"Renewing the suggestions for {owner.name}", len(tasks))
        for task, assignment in tasks:
            client.replace_suggestions(task, suggestions[assignment.document])
            set_suggestions(workspace.db, assignment.key, suggestions[assignment.document], suggester.model)
            progress.advance()
        if any(suggestions[assignment.document] for _, assignment in tasks):
            client.prefill_suggestions(project)
        refreshed += len(tasks)
    return refreshed


def _untouched(
    client: Client, owner: Annotator, project: Project, assignments: dict[int, Assignment]
) -> list[tuple[Task, Assignment]]:
    tasks = client.tasks(project, Bookmark.of(owner, project).first_open)
    return [(task, found) for task in tasks if task.untouched and (found := assignment_behind(task, assignments))]
