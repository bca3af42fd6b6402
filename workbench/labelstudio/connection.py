"""Reaching the workspace's Label Studio, whichever it is."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from annotation.labelstudio.client import Client, TokenRefusedError
from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.addresses import LOOPBACK, Address, free_port
from workbench.labelstudio import server
from workbench.secrets import own_secret, read_secret
from workbench.settings import SETTINGS_FILE
from workbench.workspace import Workspace

TOKEN_VARIABLE = "LABEL_STUDIO_API_KEY"


@contextmanager
def label_studio(workspace: Workspace, progress: Progress) -> Iterator[Client]:
    """The team's server if the settings name one, else the workspace's own, started for the occasion if need be."""
    if url := workspace.settings.label_studio.url.rstrip("/"):
        token = os.environ.get(TOKEN_VARIABLE) or read_secret(workspace, token_name(url))
        if not token:
            raise UserError(f"There is no access token for {url}. Run `workbench connect {url}`.")
        _refuse_a_copy(workspace, url)
        with closing(Client(url, token)) as client:
            yield client
        return
    with ExitStack() as stack:
        process = None
        if not (running := server.running_url(workspace)):
            address = Address(LOOPBACK, free_port(), public_url="")
            process = stack.enter_context(server.run_server(workspace, address, progress))
        url = running or address.local_url
        server.wait_until_ready(workspace, url, progress, process)
        client = stack.enter_context(closing(Client(url, own_secret(workspace, server.TOKEN_SECRET), direct=True)))
        try:
            client.emails()
        except TokenRefusedError:
            client.allow_legacy_tokens(server.ADMIN_EMAIL, own_secret(workspace, server.PASSWORD_SECRET))
        yield client


def _refuse_a_copy(workspace: Workspace, url: str) -> None:
    """A copy would take back and resend the original's tasks. A moved workspace has no original."""
    if original := original_of(workspace):
        raise UserError(
            f"This is a copy of {original}, and both would work on the same projects at {url}. To carry on here, "
            f"remove the original. To give this copy projects of its own, run `workbench connect {url}`."
        )
    workspace.db.execute("update identity set home = ?1 where home is not ?1", (str(workspace.root),))


def original_of(workspace: Workspace) -> Path | None:
    (home,) = workspace.db.execute("select home from identity").fetchone()
    is_there = home and (Path(home) / SETTINGS_FILE).exists() and not workspace.root.samefile(home)
    return Path(home) if is_there else None


def token_name(url: str) -> str:
    """By address, so that a changed setting never sends a token to another server."""
    return f"token for {url}"
