"""Annotators joining and leaving, and work changing hands."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotation.dealing import next_in_turn
from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.labelstudio.links import work_link
from workbench.labelstudio.projects import find_project, ready_project
from workbench.labelstudio.server import set_account_password
from workbench.labelstudio.sync import exchange, exclusive_label_studio
from workbench.secrets import new_password
from workbench.store.annotators import (
    Annotator,
    active_annotators,
    all_annotators,
    find_annotator,
    require_annotator,
    save_annotator,
    update_annotator,
)
from workbench.store.database import transaction
from workbench.store.labels import stored_spans
from workbench.store.rounds import NewAssignment, assign, assignments_of, set_state
from workbench.workspace import Workspace

LONGEST_NAME = 40


@dataclass(frozen=True)
class Invitation:
    name: str
    email: str
    password: str | None
    """None when the account was there already and keeps its own."""
    link: str | None


def add_annotator(workspace: Workspace, progress: Progress, name: str, email: str | None = None) -> Invitation:
    """Makes whatever is missing of their account and project, so it can be repeated. One who left comes back."""
    annotator = _candidate(workspace, " ".join(name.split()), (email or "").strip().lower())
    with exclusive_label_studio(workspace, progress) as client:
        if (known := find_annotator(workspace.db, annotator.name)) and known.email != annotator.email:
            # Work from the old account must come in while that still stands for this person.
            exchange(workspace, client, progress)
        password = None if annotator.email in client.emails().values() else new_password()
        if password:
            client.create_account(annotator.email, password)
        save_annotator(workspace.db, annotator)
        ready_project(workspace, client, annotator, find_project(workspace, annotator, client.projects()))
    annotator = require_annotator(workspace.db, annotator.name)
    return Invitation(annotator.name, annotator.email, password, work_link(workspace, annotator))


def _candidate(workspace: Workspace, name: str, email: str) -> Annotator:
    if not name or len(name) > LONGEST_NAME:
        raise UserError(f"An annotator's name has 1 to {LONGEST_NAME} characters.")
    known = find_annotator(workspace.db, name)
    # Label Studio wants an address to sign in with, but never writes to it.
    handle = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "annotator"
    email = email or (known.email if known else name.lower() if "@" in name else f"{handle}@annotators.local")
    if other := next((one for one in all_annotators(workspace.db) if one.email == email and one != known), None):
        raise UserError(f"{other.name} signs in as {email} already. Give {name} another e-mail address.")
    return replace(known, email=email, active=True) if known else Annotator(name, email)


def renew_password(workspace: Workspace, progress: Progress, name: str) -> Invitation:
    annotator = require_annotator(workspace.db, name)
    if url := workspace.settings.label_studio.url:
        raise UserError(f"Only the administrator of {url} can change a password there.")
    password = new_password()
    progress.stage("Changing the password")
    set_account_password(workspace, annotator.email, password, progress)
    return Invitation(annotator.name, annotator.email, password, work_link(workspace, annotator))


def move_work(workspace: Workspace, progress: Progress, name: str, to: Sequence[str] = (), leaves: bool = False) -> str:
    """Hand what still waits for one annotator to others, by default everybody else. Submitted work stays theirs."""
    db = workspace.db
    name = require_annotator(db, name).name
    heirs = [require_annotator(db, heir).name for heir in to] or [known.name for known in active_annotators(db)]
    heirs = [heir for heir in heirs if heir != name]
    with exclusive_label_studio(workspace, progress) as client:
        exchange(workspace, client, progress)
        with transaction(db):
            dealt, dropped = _redeal(workspace, name, heirs)
            if leaves:
                update_annotator(db, name, active=False)
        exchange(workspace, client, progress)
    moved = ", ".join(f"{count} to {heir}" for heir, count in dealt.items()) or "nothing"
    return (
        f"Moved from {name}: {moved}."
        + (f" Taken back: {dropped} that the others have already or that were tests." if dropped else "")
        + (f" {name} is in no further round; their labels stay." if leaves else "")
    )


def _redeal(workspace: Workspace, name: str, heirs: Sequence[str]) -> tuple[Counter[str], int]:
    db = workspace.db
    waiting = [assignment for assignment in assignments_of(db, name).values() if assignment.state == "waiting"]
    if waiting and not heirs:
        raise UserError(f"Nobody else can take the {len(waiting)} abstracts of {name}. Add another annotator first.")
    held = {
        heir: {
            (found.round, found.document) for found in assignments_of(db, heir).values() if found.state != "withdrawn"
        }
        for heir in heirs
    }
    dealt: Counter[str] = Counter()
    for assignment in waiting:
        set_state(db, assignment.key, "withdrawn")
        free = {heir: 1.0 for heir in heirs if (assignment.round, assignment.document) not in held[heir]}
        if free and assignment.served != "check":
            heir = next_in_turn(free, dealt)
            suggestions = stored_spans(assignment.suggestions, workspace.guidelines.ontology)
            moved = NewAssignment(assignment.document, heir, assignment.served, suggestions, assignment.model)
            assign(db, assignment.round, [moved])
            dealt[heir] += 1
    return dealt, len(waiting) - dealt.total()
