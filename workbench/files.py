"""Writing files that others may be reading."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from guidelines.errors import UserError

OWNER_ONLY = 0o600
UNFINISHED = ".unfinished"


def write_atomically(path: Path, text: str) -> None:
    """Readers see the old content or the new, never a part. Only the owner may read the file."""
    with replacing(path, OWNER_ONLY) as file:
        file.write(text.encode())


def write_whole(path: Path, content: bytes) -> None:
    """On a full disk, the file that was there stays."""
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once all of it is written. By default it keeps its mode."""
    if not path.parent.is_dir():
        raise UserError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.resolve().parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            yield file
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        if mode is not None:
            draft.chmod(mode)
        elif path.exists():
            shutil.copymode(path, draft)
        draft.replace(path.resolve())


@contextmanager
def put_back_on_failure(path: Path) -> Iterator[None]:
    """For a file that changes together with the database. Putting it back takes no room on the disk."""
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.resolve().parent) as folder:
        earlier = Path(shutil.copy2(path, folder))
        try:
            yield
        except BaseException:
            earlier.replace(path.resolve())
            raise


@contextmanager
def filling(folder: Path, last: str) -> Iterator[Path]:
    """A scratch folder, whose entries move into `folder` only once all are written."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=folder) as draft:
            yield Path(draft)
            for entry in sorted(Path(draft).iterdir(), key=lambda entry: entry.name == last):
                entry.rename(folder / entry.name)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
