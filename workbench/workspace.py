"""A workspace: the one folder that holds a project."""

from functools import cached_property
from pathlib import Path

import tomlkit
from sqlite_utils import Database

from guidelines.errors import UserError
from guidelines.files import read_toml
from guidelines.loader import Guidelines, copy_guidelines
from workbench.files import filling
from workbench.settings import DEFAULT_ENCODER, SETTINGS_FILE, Settings, TrainingSettings
from workbench.store.database import DATABASE_FILE, create_database, open_database

GUIDELINES_FOLDER = "guidelines"
RUNTIME_FOLDER = "runtime"
OWN_NAMES = {
    SETTINGS_FILE,
    GUIDELINES_FOLDER,
    *(DATABASE_FILE + ending for ending in ("", "-wal", "-shm")),
    *("secrets.json", "models", "encoders", "embeddings", "label-studio", RUNTIME_FOLDER),
}


class Workspace:
    """Holds one database connection, so each thread opens its own."""

    def __init__(self, root: Path, look_for_damage: bool = True) -> None:
        if not (root / SETTINGS_FILE).is_file():
            raise UserError(
                f"{root.resolve()} is not a workspace. Name one with `workbench -w DIR`, "
                "or make one with `workbench init DIR`."
            )
        self.root = root.resolve()
        self.guidelines = Guidelines(self.root / GUIDELINES_FOLDER)
        self.db: Database = open_database(self.root / DATABASE_FILE, look_for_damage)

    @classmethod
    def create(cls, root: Path, ontology: str = "polymer", encoder: str = DEFAULT_ENCODER) -> "Workspace":
        for name in (SETTINGS_FILE, DATABASE_FILE, GUIDELINES_FOLDER):
            if (root / name).exists():
                raise UserError(f"{root / name} exists already. Choose another folder for the new workspace.")
        if Path(encoder).is_dir():
            folder, home = Path(encoder).resolve(), root.resolve()
            encoder = (folder.relative_to(home) if folder.is_relative_to(home) else folder).as_posix()
        settings = Settings(training=TrainingSettings(encoder=encoder))
        with filling(root, last=SETTINGS_FILE) as draft:
            copy_guidelines(ontology, draft / GUIDELINES_FOLDER)
            create_database(draft / DATABASE_FILE)
            (draft / SETTINGS_FILE).write_text(tomlkit.dumps(settings.model_dump()), "utf-8")
        return cls(root)

    @cached_property
    def settings(self) -> Settings:
        return read_toml(self.root / SETTINGS_FILE, Settings)

    @cached_property
    def runtime(self) -> Path:
        """Locks and job logs: nothing that a backup needs."""
        folder = self.root / RUNTIME_FOLDER
        folder.mkdir(exist_ok=True)
        return folder

    def close(self) -> None:
        self.db.close()


def is_workspace_file(path: Path) -> bool:
    path = path.resolve()
    root = next((folder for folder in path.parents if (folder / SETTINGS_FILE).is_file()), None)
    return root is not None and path.relative_to(root).parts[0] in OWN_NAMES
