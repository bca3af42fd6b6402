"""Making the draft the current version, and bringing it to the annotators."""

from collections.abc import Sequence
from contextlib import ExitStack

from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.files import read_text
from guidelines.loader import ONTOLOGY_FILE, TEXT_FILE
from workbench.files import put_back_on_failure, write_whole
from workbench.guidelines.drafts import seen_draft
from workbench.guidelines.merging import has_clash
from workbench.guidelines.ontology_file import rewritten
from workbench.guidelines.versions import current_version
from workbench.store.annotators import active_annotators
from workbench.store.database import transaction
from workbench.store.guidelines import Version, add_revision
from workbench.workspace import Workspace


def publish(workspace: Workspace, seen: int, author: str, note: str = "") -> Version:
    """`seen` is the revision that the curator reviewed. Label Studio plays no part here: see `deliver`."""
    folder = workspace.guidelines.folder
    with ExitStack() as undoing, transaction(workspace.db):
        old, new = current_version(workspace).content, seen_draft(workspace, seen).content
        if new == old:
            raise UserError("The draft is the same as the current version, so there is nothing to publish.")
        if has_clash(new.text):
            raise UserError(
                "The draft still has two readings of some lines, between <<<<<<< and >>>>>>>. "
                "Keep what is right and delete the marks."
            )
        files = {TEXT_FILE: new.text}
        if new.ontology != old.ontology:
            files[ONTOLOGY_FILE] = rewritten(read_text(folder / ONTOLOGY_FILE), old.ontology, new.ontology)
        for name, content in files.items():
            undoing.enter_context(put_back_on_failure(folder / name))
            write_whole(folder / name, content.encode())
        version = current_version(workspace, author, " ".join(note.split()))
        add_revision(workspace.db, version.number, version.content)
    return version


def deliver(workspace: Workspace, progress: Progress, documents: Sequence[int] = ()) -> str:
    """Show the current version in Label Studio, and send these documents for relabelling.

    If Label Studio cannot be reached, both happen at the next exchange with it.
    """
    from workbench.labelstudio.sync import exchange, exclusive_label_studio
    from workbench.rounds.relabel import plan_relabelling

    if not documents and not active_annotators(workspace.db):
        return "There are no annotators yet to show it to."
    require_annotators(workspace)
    version, number = current_version(workspace), None
    try:
        with exclusive_label_studio(workspace, progress) as client:
            # Pulling first lets people start from their very latest labels.
            exchange(workspace, client, progress)
            if number := plan_relabelling(workspace, documents):
                exchange(workspace, client, progress)
    except UserError as error:
        number = number or plan_relabelling(workspace, documents)
        planned = f"Round {number} is planned for relabelling. " if number else ""
        raise UserError(
            f"{planned}The guidelines are published, but Label Studio gets the changes only at the next exchange "
            f"(on the Rounds page, or `workbench round sync`), because this one failed: {error}"
        ) from error
    sent = f" Round {number} has the abstracts to relabel, pre-filled with their labels." if number else ""
    return f"Annotators now see version {version.number} in Label Studio.{sent}"


def require_annotators(workspace: Workspace) -> None:
    if not active_annotators(workspace.db):
        raise UserError(
            "Nobody can relabel yet. Add an annotator on the Rounds page or with `workbench annotators add`."
        )
