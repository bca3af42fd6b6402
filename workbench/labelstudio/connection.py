"""Reaching the workspace's Label Studio, whichever it is."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from annotation.labelstudio.client import Client
from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.addresses import LOOPBACK, Address, free_port
from workbench.labelstudio import server
from workbench.secrets import own_secret, read_secret, save_secret
from workbench.settings import change_setting
from workbench.workspace import Workspace

TOKEN_VARIABLE = "LABEL_STUDIO_API_KEY"


@contextmanager
def label_studio(workspace: Workspace, progress: Progress) -> Iterator[Client]:
    """The team's server if the settings name one, else the workspace's own, started for the occasion if need be."""
    if url := workspace.settings.label_studio.url.rstrip("/"):
        token = os.environ.get(TOKEN_VARIABLE) or read_secret(workspace, _token_name(url))
        if not token:
            raise UserError(f"There is no access token for {url}. Run `workbench connect {url}`.")
        yield Client(url, token)
        return
    with ExitStack() as stack:
        process = None
        if not (running := server.running_url(workspace)):
            address = Address(LOOPBACK, free_port(), public_url="")
            process = stack.enter_context(server.run_server(workspace, address, progress))
        url = running or address.local_url
        server.wait_until_ready(workspace, url, progress, process)
        yield Client(url, own_secret(workspace, server.TOKEN_SECRET), direct=True)


def connect(workspace: Workspace, url: str, token: str) -> None:
    """Use a team's server from now on, once it has accepted the token."""
    url = url.rstrip("/")
    if not url.startswith(("http://", "https://")):
        raise UserError(f"{url} is not an address. Give it as it stands in the browser, with http:// or https://.")
    Client(url, token.strip()).emails()
    save_secret(workspace, _token_name(url), token.strip())
    change_setting(workspace.root, "label_studio", "url", url)


def _token_name(url: str) -> str:
    """By address, so that a changed setting never sends a token to another server."""
    return f"token for {url}"
