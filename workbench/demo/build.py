"""Filling the demo's workspace. Every step can be repeated, so a stopped demo starts again where it was."""

from dataclasses import replace
from pathlib import Path

from annotation.documents import Annotation, Document
from annotation.formats import read_labels
from annotation.progress import Progress
from annotation.settling import settle
from annotation.simulation import simulate_annotator
from guidelines.errors import UserError
from workbench.corpus.importing import import_files
from workbench.guidelines.versions import record_current
from workbench.models.current import current_model
from workbench.models.train import train_model
from workbench.records.extract import extract_records
from workbench.rounds.team import Invitation, add_annotator
from workbench.secrets import new_password, read_secret, save_secret
from workbench.settings import SETTINGS_FILE, change_setting
from workbench.store.database import transaction
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, labels_stamp, save_annotation
from workbench.store.users import add_user, password_matches, user_names
from workbench.workspace import Workspace

SAMPLE = Path(__file__).with_name("sample")
NOTICE_FILE = "ABOUT-THIS-DEMO.md"
SIMULATED = ("simulated-a", "simulated-b", "simulated-c")
ANNOTATORS = ("annotator-a", "annotator-b", "annotator-c")
ROUND_SIZE = 12


def demo_workspace(folder: Path) -> Workspace:
    if not (folder / SETTINGS_FILE).exists():
        Workspace.create(folder, encoder="fast").close()
        (folder / NOTICE_FILE).write_bytes((SAMPLE / "README.md").read_bytes())
        change_setting(folder, "rounds", "size", ROUND_SIZE)
    if not (folder / NOTICE_FILE).exists():
        raise UserError(
            f"{folder} is a real workspace, and made-up abstracts must stay out of it. Name another folder."
        )
    return Workspace(folder)


def fill(workspace: Workspace, progress: Progress) -> None:
    if not labels_stamp(workspace.db):
        _add_simulated_work(workspace)
    if refused := import_files(workspace, [SAMPLE / "unlabelled.jsonl"], progress).refused:
        raise UserError(refused[0])
    if current_model(workspace) is None:
        progress.note(train_model(workspace, progress).summary)
    progress.note(extract_records(workspace, progress).summary)


def _add_simulated_work(workspace: Workspace) -> None:
    db, ontology = workspace.db, workspace.guidelines.ontology
    origin = Origin("the demo's model-labelled sample", record_current(workspace))
    with transaction(db):
        for found in read_labels(SAMPLE / "labelled.jsonl", ontology):
            key = add_labelled_text(
                db, found.text, id=found.id, doi=None, title=found.title, year=found.year, source=origin.source
            )
            document = settle(Document(str(found.id), found.text), found.annotations)
            for name in SIMULATED:
                save_annotation(db, key, Annotation(name, simulate_annotator(document, ontology.names, name)), origin)


def demo_annotators(workspace: Workspace, progress: Progress) -> list[Invitation]:
    """The demo alone keeps passwords, so that it can print them at every start."""
    invitations = []
    for name in ANNOTATORS:
        invitation = add_annotator(workspace, progress, name)
        if invitation.password:
            save_secret(workspace, f"demo password of {name}", invitation.password)
        invitations.append(replace(invitation, password=read_secret(workspace, f"demo password of {name}")))
    return invitations


def demo_operator(workspace: Workspace, name: str) -> str:
    """The password, or a word on why it is not known."""
    password = save_secret(workspace, f"demo password of {name}", new_password(), replace=False)
    if name not in user_names(workspace.db):
        add_user(workspace.db, name, password)
    return password if password_matches(workspace.db, name, password) else "that `workbench users password` gave"
