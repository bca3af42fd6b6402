"""The addresses that people are given for Label Studio."""

from workbench.addresses import LABEL_STUDIO_PORT, LOOPBACK
from workbench.files import write_atomically
from workbench.store.annotators import Annotator
from workbench.workspace import Workspace

PUBLIC_URL_FILE = "label-studio.public-url"


def remember_public_url(workspace: Workspace, url: str) -> None:
    write_atomically(workspace.runtime / PUBLIC_URL_FILE, url)


def public_url(workspace: Workspace) -> str:
    """The team's server, or wherever `serve` last offered the workspace's own."""
    if url := workspace.settings.label_studio.url:
        return url.rstrip("/")
    served = workspace.runtime / PUBLIC_URL_FILE
    return served.read_text("utf-8") if served.exists() else f"http://{LOOPBACK}:{LABEL_STUDIO_PORT}"


def work_link(workspace: Workspace, annotator: Annotator) -> str | None:
    """Leads to the label stream, which hides colleagues' work, by way of signing in."""
    return f"{public_url(workspace)}/projects/{annotator.project_id}/data?labeling=1" if annotator.project_id else None
