"""The Label Studio server that belongs to a workspace."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.addresses import Address, require_free
from workbench.files import replacing, write_atomically
from workbench.labelstudio.install import DATABASE_FILE, Installation, environment, install
from workbench.locks import hold, is_held
from workbench.secrets import own_secret
from workbench.workspace import Workspace

DATA_FOLDER = "label-studio"
ADMIN_EMAIL = "admin@workbench.local"
TOKEN_SECRET = "label studio token"
PASSWORD_SECRET = "label studio password"
START_SECONDS = 300
LAUNCHER = Path(__file__).with_name("launcher.py")


@contextmanager
def run_server(workspace: Workspace, address: Address, progress: Progress) -> Iterator["subprocess.Popen[bytes]"]:
    """Start the server without waiting for it, and stop it on leaving."""
    installation = install(progress)
    with hold(_lock(workspace), "Label Studio is already running for this workspace. Stop the other command first."):
        write_atomically(_url_file(workspace), address.local_url)
        # On a busy port Label Studio would quietly take the next one.
        require_free(address, "--label-studio-port")
        start = ["start", "--no-browser", "--internal-host", address.host, "--port", str(address.port)]
        with _launch(workspace, installation, start, _log(workspace), **_behind_tls(address)) as process:
            yield process


def running_url(workspace: Workspace) -> str | None:
    """Where this workspace's server is, if any process is running it."""
    if is_held(_lock(workspace)) and _url_file(workspace).exists():
        return _url_file(workspace).read_text("utf-8")
    return None


def wait_until_ready(
    workspace: Workspace, url: str, progress: Progress, process: "subprocess.Popen[bytes] | None" = None
) -> None:
    if _is_healthy(url):
        return
    progress.stage("Starting Label Studio")
    deadline = time.monotonic() + START_SECONDS
    while not _is_healthy(url):
        stopped = process.poll() is not None if process else running_url(workspace) != url
        if stopped or time.monotonic() > deadline:
            raise UserError(f"Label Studio did not start. {log_tail(workspace)}")
        time.sleep(0.25)


def set_account_password(workspace: Workspace, email: str, password: str, progress: Progress) -> None:
    command = ["reset_password", "--username", email, "--password", password]
    log = _log(workspace).with_name("password.log")
    log.unlink(missing_ok=True)
    with _launch(workspace, install(progress), command, log) as process:
        process.wait()
    if b"Password successfully changed" not in log.read_bytes():
        raise UserError(f"Label Studio did not change the password of {email}. {_tail(log)}")


def log_tail(workspace: Workspace) -> str:
    return _tail(_log(workspace))


def _behind_tls(address: Address) -> dict[str, str]:
    """It sees plain HTTP, and would otherwise take its own forms for another site's."""
    return {"CSRF_TRUSTED_ORIGINS": address.public_url, "SESSION_COOKIE_SECURE": "1"} if address.is_secure else {}


def _tail(log: Path) -> str:
    lines = log.read_bytes()[-4000:].decode(errors="replace").splitlines()[1:]
    return "\n".join([f"The end of {log}:", *[line for line in lines if "token=" not in line][-12:]])


@contextmanager
def _launch(
    workspace: Workspace, installation: Installation, arguments: list[str], log_file: Path, **settings: str
) -> Iterator["subprocess.Popen[bytes]"]:
    data = workspace.root / DATA_FOLDER
    data.mkdir(mode=0o700, exist_ok=True)
    if not (data / DATABASE_FILE).exists():
        with replacing(data / DATABASE_FILE) as database:
            database.write(installation.empty_database.read_bytes())
    env = environment(
        data,
        USERNAME=ADMIN_EMAIL,
        PASSWORD=own_secret(workspace, PASSWORD_SECRET),
        USER_TOKEN=own_secret(workspace, TOKEN_SECRET),
        **settings,
    )
    with (
        log_file.open("ab") as log,
        subprocess.Popen(
            [installation.python, "-I", "-u", LAUNCHER],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=data,
            env=env,
            start_new_session=True,
        ) as process,
    ):
        assert process.stdin
        process.stdin.write(json.dumps(arguments).encode() + b"\n")
        process.stdin.flush()
        try:
            yield process
        finally:
            process.terminate()


def _is_healthy(url: str) -> bool:
    try:
        return httpx.get(f"{url}/health", timeout=5, trust_env=False).is_success
    except httpx.HTTPError:
        return False


def _lock(workspace: Workspace) -> Path:
    return workspace.runtime / "label-studio.lock"


def _url_file(workspace: Workspace) -> Path:
    return workspace.runtime / "label-studio.url"


def _log(workspace: Workspace) -> Path:
    # In the owner-only folder, because request lines hold the invitation token.
    return workspace.root / DATA_FOLDER / "server.log"
