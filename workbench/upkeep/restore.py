"""From a backup to a workspace, in a folder of its own."""

import shutil
import zipfile
import zlib
from contextlib import closing
from pathlib import Path, PurePosixPath

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.corpus.limits import MEGABYTE, UNPACKED_RATIO, most_unpacked
from workbench.files import OWNER_ONLY, UNFINISHED, filling
from workbench.settings import SETTINGS_FILE
from workbench.store.database import DATABASE_FILE, DamagedError, connect, known_format, require_sound
from workbench.upkeep.backup import DATABASES, MANIFEST, Manifest, belongs_in_backup, copy_bytes, is_portable

MANIFEST_BYTES = 16 * MEGABYTE
# What zipfile raises for garbled content, an unknown method or encryption, and for one name as both file and folder.
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, FileExistsError, NotADirectoryError)


def restore(backup: Path, folder: Path, progress: Progress) -> str:
    """All of it or, if anything is wrong, nothing. Returns when the backup was made."""
    if folder.exists() and any(not entry.name.startswith(UNFINISHED) for entry in folder.iterdir()):
        raise UserError(
            f"{folder} is not empty, and restoring overwrites nothing. Name a new folder, or move this one."
        )
    try:
        with zipfile.ZipFile(backup) as archive:
            manifest = _checked_manifest(archive, backup.stat().st_size)
            with filling(folder, last=SETTINGS_FILE) as draft:
                _unpack(archive, manifest, draft, progress)
                progress.stage("Checking the databases")
                _check_databases(draft, backup)
    except UNREADABLE as error:
        reason = str(error).partition("\n")[0] or "it ends too early"
        raise UserError(
            f"{backup} is damaged, or `workbench backup` did not make it: {reason}. Nothing is restored. Try another."
        ) from error
    return manifest.made_at


def _checked_manifest(archive: zipfile.ZipFile, packed_bytes: int) -> Manifest:
    entries = archive.infolist()
    if MANIFEST not in archive.namelist() or archive.getinfo(MANIFEST).file_size > MANIFEST_BYTES:
        raise ValueError("it has no list of its files")
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise ValueError("it is packed in another way")
    if sum(entry.file_size for entry in entries) > most_unpacked(packed_bytes):
        raise ValueError(f"it unpacks to over {UNPACKED_RATIO} times its size")
    with archive.open(MANIFEST) as listing:
        manifest = Manifest.model_validate_json(listing.read(MANIFEST_BYTES))
    if sorted(archive.namelist()) != sorted({*manifest.files, MANIFEST}):
        raise ValueError("its files differ from its list of them")
    for name in manifest.files:
        parts = name.split("/")
        if not (all(parts) and all(map(is_portable, parts)) and name != "." and belongs_in_backup(PurePosixPath(name))):
            raise ValueError(f"it holds {name!a}")
    if missing := {SETTINGS_FILE, DATABASE_FILE} - set(manifest.files):
        raise ValueError(f"it lacks {min(missing)}")
    return manifest


def _unpack(archive: zipfile.ZipFile, manifest: Manifest, draft: Path, progress: Progress) -> None:
    """Only as plain files, and only for their owner, whatever the archive says they are."""
    needed, free = sum(entry.file_size for entry in archive.infolist()), shutil.disk_usage(draft).free
    if needed > free:
        raise UserError(
            f"Make room first: restoring takes {needed / MEGABYTE:,.1f} MB, and {free / MEGABYTE:,.1f} MB are free."
        )
    progress.stage("Unpacking", needed)
    for name in manifest.files:
        for parent in reversed(PurePosixPath(name).parents):
            (draft / parent).mkdir(0o700, exist_ok=True)
        (draft / name).touch(OWNER_ONLY, exist_ok=False)
        with archive.open(name) as source, (draft / name).open("wb") as target:
            copy_bytes(source, target, progress)


def _check_databases(draft: Path, backup: Path) -> None:
    for name in DATABASES:
        if (draft / name).exists():
            try:
                with closing(connect(draft / name)) as connection:
                    if name == DATABASE_FILE:
                        known_format(connection, backup)
                    require_sound(connection, name)
            except DamagedError as error:
                raise ValueError(f"its {name} fails the integrity check") from error
