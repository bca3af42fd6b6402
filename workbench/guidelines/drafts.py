"""The one draft that all curators share. Nothing in it reaches annotators until it is published."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from guidelines.errors import UserError
from guidelines.ontology import Label, Ontology
from workbench.guidelines.merging import has_clash, merge, merge_texts
from workbench.guidelines.versions import current_version, numbered_version
from workbench.store.database import transaction
from workbench.store.guidelines import Content, Revision, Version, add_revision, authors_since, find_revision
from workbench.workspace import Workspace

LONGEST_TEXT = 200_000


class Clash(UserError):
    """A save met somebody else's change to the same lines."""

    def __init__(self, draft: Revision, text: str, others: str) -> None:
        super().__init__(
            f"Not saved yet: while you were editing, the same lines were changed by {others}. Both readings "
            "now stand between <<<<<<< and >>>>>>>. Keep what is right, delete the marks, and save again."
        )
        self.draft, self.text = draft, text


def current_draft(workspace: Workspace) -> Revision:
    """Equal to the current version until somebody changes it. It follows edits made in the folder."""
    db = workspace.db
    if (draft := find_revision(db)) and draft.base == current_version(workspace).number:
        return draft
    with transaction(db):
        version, draft = current_version(workspace), find_revision(db)
        if draft is None:
            return add_revision(db, version.number, version.content)
        return draft if draft.base == version.number else _carried_over(workspace, draft, version)


def change_draft(workspace: Workspace, author: str, summary: str, change: Callable[[Content], Content]) -> Revision:
    with transaction(workspace.db):
        draft = current_draft(workspace)
        content = change(draft.content)
        if content == draft.content:
            return draft
        return add_revision(workspace.db, draft.base, content, author, summary, draft.key)


def save_text(workspace: Workspace, text: str, opened: int, author: str) -> Revision:
    """`opened` is the revision that the editing began from. What others have changed since then is kept."""
    text = checked_text(text)
    with transaction(workspace.db):
        draft, start = current_draft(workspace), find_revision(workspace.db, opened)
        before = start.content.text if start else ""
        others = " or ".join(authors_since(workspace.db, opened)) or "an edit in the folder"
        merged = merge_texts(before, text, draft.content.text, author, others)
        if has_clash(merged) and merged != text:
            raise Clash(draft, merged, others)
        if merged.rstrip("\n") == draft.content.text.rstrip("\n"):
            return draft
        return change_draft(workspace, author, "Edited the text", lambda content: replace(content, text=merged))


def checked_text(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise UserError(f"The guidelines may have {LONGEST_TEXT:,} characters, and these have {len(text):,}.")
    if not text.strip():
        raise UserError("The text is empty. Annotators need guidelines, so write at least a line.")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n") + "\n"


def seen_draft(workspace: Workspace, seen: int) -> Revision:
    """The draft, provided that it is still the revision that the curator was looking at."""
    draft = current_draft(workspace)
    if draft.key != seen:
        raise UserError(f"The draft has changed since you looked at it, so nothing was done. {_latest_step(draft)}")
    return draft


def undo_step(workspace: Workspace, seen: int) -> None:
    with transaction(workspace.db):
        draft = seen_draft(workspace, seen)
        if not draft.parent or not (earlier := find_revision(workspace.db, draft.parent)):
            raise UserError("The draft has no step to undo.")
        add_revision(workspace.db, earlier.base, earlier.content, earlier.author, earlier.summary, earlier.parent)


def discard_draft(workspace: Workspace, seen: int, author: str) -> None:
    """A step like any other, so it can be undone."""
    with transaction(workspace.db):
        seen_draft(workspace, seen)
        change_draft(workspace, author, "Discarded the draft", lambda _: current_version(workspace).content)


def restore_text(workspace: Workspace, number: int, author: str) -> None:
    """Labels stay as they are, since work may use those added since."""
    text = numbered_version(workspace, number).content.text
    change_draft(workspace, author, f"Took the text of version {number}", lambda content: replace(content, text=text))


def _latest_step(draft: Revision) -> str:
    by = f" by {draft.author}" if draft.author else ""
    return f"Its latest step{by}: {draft.summary or 'a new version came out'}. Look it over and try again."


def _carried_over(workspace: Workspace, draft: Revision, version: Version) -> Revision:
    old, mine, theirs = numbered_version(workspace, draft.base).content, draft.content, version.content
    text = merge_texts(old.text, mine.text, theirs.text, "the draft", f"version {version.number}")
    summary = f"Joined the draft with version {version.number}, which was made in the folder"
    ontology = _merged_labels(old.ontology, mine.ontology, theirs.ontology)
    if ontology is None:
        summary += ". Both changed the same labels, so the draft's changes to labels must be made again"
    content = Content(ontology or theirs.ontology, text)
    untouched = content == theirs and ontology is not None
    return add_revision(workspace.db, version.number, content, None, "" if untouched else summary)


def _merged_labels(old: Ontology, mine: Ontology, theirs: Ontology) -> Ontology | None:
    def refuse(_one: list[Label], _other: list[Label]) -> list[Label]:
        raise ValueError

    with suppress(ValueError):
        labels = merge(old.labels, mine.labels, theirs.labels, refuse)
        return Ontology.model_validate({**theirs.model_dump(), "labels": labels})
    return None
