"""A whole workspace in one zip file, made while people go on working."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import IO

from pydantic import BaseModel

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.files import OWNER_ONLY, UNFINISHED, replacing
from workbench.labelstudio import install, server
from workbench.labelstudio.sync import LOCK_FILE
from workbench.locks import hold
from workbench.store.database import DATABASE_FILE, connect, copy_database, now, require_sound
from workbench.workspace import OWN_NAMES, RUNTIME_FOLDER, Workspace

MANIFEST = ".backup.json"
# Ours first. Label Studio's then holds all that ours knows of, and the next pull takes nothing for deleted.
DATABASES = (DATABASE_FILE, f"{server.DATA_FOLDER}/{install.DATABASE_FILE}")
SIDE_FILES = {name + ending for name in DATABASES for ending in ("-wal", "-shm", "-journal")}
# Weights hardly shrink, and trying takes most of the time.
PACKED_ALREADY = {".safetensors", ".onnx", ".bin", ".gz", ".zip"}
CHUNK_BYTES = 2**20


class Manifest(BaseModel):
    made_at: str
    files: list[str]


@dataclass(frozen=True)
class Backup:
    path: Path
    files: int
    bytes: int
    left_out: list[str]


def back_up(workspace: Workspace, progress: Progress, destination: Path) -> Backup:
    """The destination is a new file, or a folder for one."""
    if destination.is_dir():
        destination /= f"{workspace.root.name}-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    if destination.exists():
        raise UserError(f"{destination} exists already. Choose another name, or name a folder.")
    left_out: list[str] = []
    with (
        replacing(destination, OWNER_ONLY) as output,
        tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=destination.parent) as scratch,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        progress.stage("Copying the databases")
        copies = _copy_databases(workspace, Path(scratch))
        # Listed afterwards, so that every model which the copy knows of is there.
        files = dict(_files(workspace.root, left_out)) | copies
        progress.stage("Packing", sum(path.stat().st_size for path in files.values()))
        for name, path in files.items():
            archive.compression = zipfile.ZIP_STORED if path.suffix in PACKED_ALREADY else zipfile.ZIP_DEFLATED
            with path.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
                copy_bytes(source, target, progress)
        archive.writestr(MANIFEST, Manifest(made_at=now(), files=list(files)).model_dump_json())
    if url := workspace.settings.label_studio.url:
        left_out.append(f"drafts, and work not yet fetched, in Label Studio at {url}")
    return Backup(destination, len(files), destination.stat().st_size, left_out)


def belongs_in_backup(name: PurePosixPath) -> bool:
    """What is under runtime/ or hidden is scratch. It can also name code to run, so restoring refuses it."""
    return (
        name.parts[0].casefold() != RUNTIME_FOLDER
        and not any(part.startswith(".") for part in name.parts)
        and name.as_posix().casefold() not in SIDE_FILES
        and not (name.parts[0] == server.DATA_FOLDER and name.suffix == ".log")
    )


def copy_bytes(source: IO[bytes], target: IO[bytes], progress: Progress) -> None:
    while chunk := source.read(CHUNK_BYTES):
        target.write(chunk)
        progress.advance(len(chunk))


def _copy_databases(workspace: Workspace, scratch: Path) -> dict[str, Path]:
    copies = {name: scratch / Path(name).name for name in DATABASES if (workspace.root / name).exists()}
    refusal = "Work has been going to or from Label Studio for five minutes. Back up when that has ended."
    with hold(workspace.runtime / LOCK_FILE, refusal, wait=300):
        for name, copy in copies.items():
            copy_database(workspace.root / name, copy)
    for name, copy in copies.items():
        with closing(connect(copy)) as connection:
            require_sound(connection, workspace.root / name)
    return copies


def _files(folder: Path, left_out: list[str], within: PurePosixPath | None = None) -> Iterator[tuple[str, Path]]:
    """The team's own files too, but no earlier backup."""
    for path in sorted(folder.iterdir()):
        name = within / path.name if within else PurePosixPath(path.name)
        # Merely opening and closing a database as a file would drop this process's locks on it.
        if not belongs_in_backup(name) or name.as_posix() in DATABASES:
            continue
        if not is_portable(path.name):
            left_out.append(f"{name.as_posix()!a}, whose name other computers cannot take")
        elif path.is_symlink() and (name.parts[0] not in OWN_NAMES or _leads_nowhere(path)):
            left_out.append(f"{name}, a link")
        elif path.is_dir():
            yield from _files(path, left_out, name)
        elif path.is_file() and not _is_backup(path):
            yield name.as_posix(), path


def is_portable(part: str) -> bool:
    return part.isprintable() and not set(part) & set("\\:")


def _leads_nowhere(link: Path) -> bool:
    return not link.exists() or any(parent.samefile(link) for parent in link.parents)


def _is_backup(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except zipfile.BadZipFile:
        return False
