"""How the last contact with Label Studio went. The server pulls unattended, so pages must be able to tell."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel, ValidationError

from workbench.files import write_atomically
from workbench.store.database import now
from workbench.workspace import Workspace

CONTACT_FILE = "label-studio.contact"
NOTICES_STAY = timedelta(days=3)


class Contact(BaseModel):
    in_step_at: str | None = None
    error: str = ""
    """Why the latest attempt failed, if it did."""
    problems: list[str] = []
    """Work that could not be stored."""
    notices: dict[str, str] = {}
    """Things that happened once, each with its time."""

    @property
    def warnings(self) -> list[str]:
        recent = [text for text, at in self.notices.items() if _age(at) < NOTICES_STAY]
        return [*filter(None, [self.error]), *recent, *self.problems]


def last_contact(workspace: Workspace) -> Contact:
    try:
        return Contact.model_validate_json((workspace.runtime / CONTACT_FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Contact()


def record_contact(workspace: Workspace, problems: Sequence[str] | None = None, notices: Sequence[str] = ()) -> None:
    """Without `problems`, nothing had changed, and the earlier ones stand."""
    last = last_contact(workspace)
    standing = last.problems if problems is None else list(problems)
    _save(workspace, Contact(in_step_at=now(), problems=standing, notices=last.notices | dict.fromkeys(notices, now())))


def record_failure(workspace: Workspace, error: str) -> None:
    _save(workspace, last_contact(workspace).model_copy(update={"error": error}))


def _save(workspace: Workspace, contact: Contact) -> None:
    write_atomically(workspace.runtime / CONTACT_FILE, contact.model_dump_json())


def _age(moment: str) -> timedelta:
    return datetime.now(UTC) - datetime.fromisoformat(moment)
