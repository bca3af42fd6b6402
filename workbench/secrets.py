"""Keys and tokens, kept apart from the settings in a file that only its owner can read."""

import json
import secrets

from guidelines.errors import UserError
from workbench.files import write_atomically
from workbench.locks import hold
from workbench.workspace import Workspace

SECRETS_FILE = "secrets.json"
# No look-alike characters: people copy these by eye.
PASSWORD_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def new_password() -> str:
    return "-".join("".join(secrets.choice(PASSWORD_ALPHABET) for _ in range(4)) for _ in range(4))


def read_secret(workspace: Workspace, name: str) -> str | None:
    return _read_all(workspace).get(name)


def save_secret(workspace: Workspace, name: str, value: str, *, replace: bool = True) -> str:
    """Returns the value now stored, which without `replace` may be an earlier one."""
    with hold(workspace.runtime / "secrets.lock", f"{SECRETS_FILE} is busy. Try again.", wait=10):
        stored = _read_all(workspace)
        if replace or name not in stored:
            stored[name] = value
            write_atomically(workspace.root / SECRETS_FILE, json.dumps(stored, indent=2))
        return stored[name]


def own_secret(workspace: Workspace, name: str) -> str:
    """A random key of this workspace, made on first use."""
    return save_secret(workspace, name, secrets.token_hex(20), replace=False)


def _read_all(workspace: Workspace) -> dict[str, str]:
    path = workspace.root / SECRETS_FILE
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Put back the one from a backup, which is a zip file.") from None
