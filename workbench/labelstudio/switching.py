"""Changing to a team's Label Studio."""

import re

from annotation.labelstudio.client import Client
from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.labelstudio.connection import original_of, token_name
from workbench.labelstudio.sync import synchronise
from workbench.secrets import save_secret
from workbench.settings import change_setting
from workbench.store.database import transaction
from workbench.store.rounds import rounds_under_way
from workbench.workspace import Workspace

_PAGE = re.compile(r"(/(projects|user|organization|api)\b.*|/?[?#].*|/)$")


def connect_to(workspace: Workspace, progress: Progress, url: str, token: str) -> str:
    """Use the server from now on, once it has accepted the token. `url` may be any of its pages; returns its own."""
    if not (address := re.fullmatch(r"(https?://[^/\s]+)(\S*)", url.strip())):
        raise UserError(f"{url} is not an address. Give it as it stands in the browser, with http:// or https://.")
    url = address[1] + _PAGE.sub("", address[2])
    # Pasting brings spaces and invisible characters with it.
    token = re.sub(r"[^!-~]", "", token)
    Client(url, token).emails()
    if original_of(workspace):
        with transaction(workspace.db):
            workspace.db.execute("update identity set uid = lower(hex(randomblob(6))), home = null")
            workspace.db.execute("update annotators set project_id = null, project_created_at = null")
    elif url != workspace.settings.label_studio.url.rstrip("/") and rounds_under_way(workspace.db):
        try:
            progress.note(synchronise(workspace, progress).summary)
        except UserError as error:
            progress.note(f"Work that was not yet pulled stays on the former server: {error}")
    save_secret(workspace, token_name(url), token)
    change_setting(workspace.root, "label_studio", "url", url)
    return url
