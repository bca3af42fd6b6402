"""Files that were sent to the site, which wait in the workspace until a job has imported them."""

import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from werkzeug.utils import secure_filename

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.corpus.importing import ImportReport, import_files
from workbench.workspace import Workspace

LONGEST_NAME = 100
ABANDONED_AFTER_SECONDS = 24 * 3600


def keep_uploads(workspace: Workspace, files: Iterable[tuple[str, IO[bytes]]]) -> Path:
    """A new folder with each file in a numbered folder of its own, because exports often share a name."""
    folder = Path(tempfile.mkdtemp(prefix="upload-", dir=workspace.runtime))
    try:
        for number, (name, content) in enumerate(files):
            stem, dot, suffixes = name[-LONGEST_NAME:].partition(".")
            path = folder / f"{number:06}" / secure_filename(f"{secure_filename(stem) or 'upload'}{dot}{suffixes}")
            path.parent.mkdir()
            with path.open("wb") as kept:
                shutil.copyfileobj(content, kept)
    except OSError:
        shutil.rmtree(folder)
        raise
    return folder


@contextmanager
def uploaded(workspace: Workspace, folder: str) -> Iterator[list[Path]]:
    """The files that `keep_uploads` put in the folder, which goes afterwards."""
    try:
        yield sorted(Path(folder).glob("*/*"))
    finally:
        shutil.rmtree(folder)
    # Only one job runs at a time, so an old folder is what a killed one left.
    for other in workspace.runtime.glob("upload-*"):
        if time.time() - other.stat().st_mtime > ABANDONED_AFTER_SECONDS:
            shutil.rmtree(other)


def import_uploads(workspace: Workspace, progress: Progress, folder: str, text_column: str | None) -> ImportReport:
    with uploaded(workspace, folder) as paths:
        report = import_files(workspace, paths, progress, text_column)
    if report.refused:
        raise UserError("\n".join([*report.refused, report.summary]))
    return report
