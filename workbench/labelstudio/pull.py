"""Bringing people's work from Label Studio into the store, each change exactly once."""

import hashlib
import json
from dataclasses import dataclass, field

from annotation.documents import Annotation
from annotation.labelstudio.client import Task
from annotation.labelstudio.results import Json, author, from_result, is_skip, latest_by_author, note_in, relevance_in
from workbench.guidelines.versions import record_current
from workbench.labelstudio.projects import assignment_behind
from workbench.store.annotators import Annotator
from workbench.store.database import transaction
from workbench.store.labels import Origin, append_annotation, withdraw_annotation
from workbench.store.relevance import add_mark
from workbench.store.rounds import Assignment, State, assignments_of, set_state
from workbench.workspace import Workspace

DELETED = "deleted"


@dataclass
class Puller:
    workspace: Workspace
    names: dict[int, str]
    """For each of Label Studio's users, their name as an annotator, or else their e-mail address."""
    submitted: int = 0
    skipped: int = 0
    deleted: int = 0
    problems: list[str] = field(default_factory=list)

    def pull(self, owner: Annotator, tasks: list[Task]) -> set[int]:
        """Only tasks that are there are looked at, so a vanished task or project takes no label with it.

        Returns the ids of those that are not done with: unanswered, or holding work that could not be stored.
        """
        unsettled = set()
        with transaction(self.workspace.db):
            assignments = assignments_of(self.workspace.db, owner.name)
            for task in tasks:
                problems = len(self.problems)
                if assignment := assignment_behind(task, assignments):
                    self._pull_task(owner, task, assignment)
                elif not all(map(is_skip, task.annotations)):
                    self.problems.append(
                        f"Task {task.id} in {owner.name}'s project is not one that this workspace sent, so its labels "
                        "were not pulled. To keep them, export the task and run `workbench labels import`."
                    )
                if len(self.problems) > problems or (assignment and not self._is_answered(task, owner)):
                    unsettled.add(task.id)
        return unsettled

    def _is_answered(self, task: Task, owner: Annotator) -> bool:
        return any(self._name(author(found) or 0) == owner.name or not is_skip(found) for found in task.annotations)

    def _pull_task(self, owner: Annotator, task: Task, assignment: Assignment) -> None:
        db = self.workspace.db
        source = f"Label Studio task {task.id} of {task.created_at}"
        before = {
            user: (name, fingerprint)
            for user, name, fingerprint in db.execute(
                "select user, annotator, fingerprint from pulled where task = ?", (source,)
            )
        }
        work = {user or 0: found for user, found in latest_by_author(task.annotations).items()}
        for user in sorted(work.keys() | before.keys()):
            found = work.get(user)
            name, known = before.get(user, (self._name(user), None))
            fingerprint = _fingerprint(found)
            if fingerprint == known:
                continue
            editor = found.get("updated_by") if found else None
            origin = Origin(
                source,
                owner.guideline_version or record_current(self.workspace),
                assignment.round,
                self._name(editor) if isinstance(editor, int) and editor != user else None,
                assignment.served,
            )
            if self._store(name, found, owner, assignment, origin):
                db.execute("insert or replace into pulled values (?, ?, ?, ?)", (source, user, name, fingerprint))
                relevant = relevance_in(found["result"] or []) if found else None
                # Silence on a task that is new, as in relabelling, leaves an earlier answer standing.
                if assignment.served != "check" and (relevant is not None or known):
                    add_mark(db, assignment.document, relevant, annotator=name, source=f"round {assignment.round}")

    def _store(self, name: str, found: Json | None, owner: Annotator, assignment: Assignment, origin: Origin) -> bool:
        db = self.workspace.db
        state: State
        note = ""
        if found is None or is_skip(found):
            withdraw_annotation(db, assignment.document, name, origin)
            if found is None:
                # A round must not wait for somebody who has left, and whose work can no longer be moved.
                state = "waiting" if owner.active else "withdrawn"
                self.deleted += 1
            else:
                state, note = "skipped", note_in(found["result"] or [])
                self.skipped += 1
        else:
            result = from_result(assignment.text, found["result"] or [], self.workspace.guidelines.ontology)
            if result.faults:
                self.problems.append(
                    f"{name}'s work on {assignment.id} ({origin.source}) was not pulled: {'; '.join(result.faults)}. "
                    "Mend it in Label Studio."
                )
                return False
            annotation = Annotation(name, result.spans, result.unsure, result.note, found.get("lead_time"))
            append_annotation(db, assignment.document, annotation, origin)
            state = "submitted"
            self.submitted += 1
        # A visitor's work counts as theirs, and leaves the owner's still to do.
        if name == assignment.annotator:
            set_state(db, assignment.key, state, note)
        return True

    def _name(self, user: int) -> str:
        return self.names.get(user, f"Label Studio user {user}")


def _fingerprint(found: Json | None) -> str:
    if found is None:
        return DELETED
    return hashlib.sha256(json.dumps([is_skip(found), found["result"]], sort_keys=True).encode()).hexdigest()[:16]
