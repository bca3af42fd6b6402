"""Label Studio's own Python environment, shared by all of a user's workspaces."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.locks import hold

VERSION = "1.23.2"
CONSTRAINTS = Path(__file__).with_name("server-constraints.txt")
DATABASE_FILE = "label_studio.sqlite3"

SETTINGS = {
    "LATEST_VERSION_CHECK": "false",
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "DISABLE_SIGNUP_WITHOUT_LINK": "true",
    "ENABLE_LEGACY_API_TOKEN": "true",
    # Someone who opens a colleague's stream would otherwise lock a task in it for a day.
    "TASK_LOCK_TTL": "120",
    # Label Studio also reads these without its prefix, and shells often set them for other purposes.
    "DEBUG": "false",
    "HOST": "",
}


@dataclass(frozen=True)
class Installation:
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    @property
    def empty_database(self) -> Path:
        """Making one takes Label Studio a minute, so each workspace starts from a copy."""
        return self.folder / DATABASE_FILE

    @property
    def is_complete(self) -> bool:
        return self.empty_database.exists() and self.python.exists()


def installation() -> Installation:
    cache = user_cache_path("materials-workbench", ensure_exists=True)
    return Installation(cache / f"label-studio-{VERSION}-py{sys.version_info.major}.{sys.version_info.minor}")


def environment(data: Path, **settings: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("LABEL_STUDIO_")}
    chosen = {**SETTINGS, "BASE_DATA_DIR": str(data), **settings}
    return inherited | {f"LABEL_STUDIO_{name}": value for name, value in chosen.items()}


def install(progress: Progress) -> Installation:
    """Does nothing once an earlier call has come to its end."""
    found = installation()
    refusal = "Another process has been installing Label Studio for an hour."
    with hold(found.folder.with_name("install.lock"), refusal, wait=3600):
        if not found.is_complete:
            progress.stage(f"Installing Label Studio {VERSION} in {found.folder} (once; 1 GB and a few minutes)")
            _run([sys.executable, "-m", "venv", "--clear", found.folder])
            _run([found.python, "-m", "pip", "install", "--constraint", CONSTRAINTS, f"label-studio=={VERSION}"])
            with tempfile.TemporaryDirectory(dir=found.folder) as data:
                _run([found.python, "-I", "-m", "label_studio.server", "version"], environment(Path(data)))
                shutil.move(Path(data, DATABASE_FILE), found.empty_database)
    return found


def _run(command: list[str | Path], env: dict[str, str] | None = None) -> None:
    finished = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
    if finished.returncode:
        raise UserError(
            f"Label Studio could not be installed:\n{(finished.stdout + finished.stderr)[-1500:]}\n"
            "Check the network and the free disk space and try again, or use a team's server: `workbench connect URL`."
        )
