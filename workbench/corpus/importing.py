"""Files in, documents out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlite_utils import Database

from annotation.progress import SILENT, Progress
from guidelines.errors import UserError
from workbench.corpus.cleaning import FOREIGN, clean, plain_text
from workbench.corpus.identity import normalise_doi
from workbench.corpus.limits import DOCUMENT_CHARACTERS
from workbench.corpus.notices import is_notice, is_placeholder
from workbench.corpus.readers import read_entries
from workbench.corpus.readers.entries import Entry
from workbench.store.database import transaction
from workbench.store.documents import Paper, add_paper
from workbench.store.dropped import Dropped, note_dropped
from workbench.workspace import Workspace

# Each batch is one transaction, prepared before it takes the lock: others can write meanwhile, and a crash loses one.
BATCH_ROWS = 5000
BATCH_CHARACTERS = 10_000_000
# Fingerprints land all over their index, which would otherwise be read and written again for each row.
CACHE_KILOBYTES = 40_000
LONGEST_TITLE = 2000
LISTED_ROWS = 20


@dataclass
class ImportReport:
    added: int = 0
    duplicates: int = 0
    skipped_by_reason: Counter[str] = field(default_factory=Counter)
    passages_removed: Counter[str] = field(default_factory=Counter)
    first_skipped: list[Dropped] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """For each file that could not be read to its end, what is wrong and what to do."""

    @property
    def skipped(self) -> int:
        return self.skipped_by_reason.total()

    @property
    def summary(self) -> str:
        lines = [f"Added {self.added:,}, duplicates {self.duplicates:,}, skipped {self.skipped:,}."]
        for name, counts in (("Skipped", self.skipped_by_reason), ("Passages removed", self.passages_removed)):
            if counts:
                lines.append(f"{name}: {', '.join(f'{reason} ({count:,})' for reason, count in counts.most_common())}.")
        return "\n".join(lines)


@dataclass(frozen=True, slots=True)
class Prepared:
    paper: Paper | None
    dropped: list[Dropped]


class _Tally(Progress):
    """Bytes count as progress once they are stored. Reading comes in quick bursts, which would skew the time left."""

    def __init__(self) -> None:
        self._steps = 0.0

    def advance(self, steps: float = 1) -> None:
        self._steps += steps

    def take(self) -> float:
        steps, self._steps = self._steps, 0
        return steps


def import_files(
    workspace: Workspace, paths: Sequence[Path], progress: Progress = SILENT, text_column: str | None = None
) -> ImportReport:
    """Import files and folders. A file that cannot be read does not stop the others: see the report's `refused`."""
    workspace.db.execute(f"pragma cache_size = -{CACHE_KILOBYTES}")
    report = ImportReport()
    for path in paths:
        if path.is_dir():
            _import_folder(workspace, path, text_column, progress, report)
            continue
        progress.stage(f"Importing {path.name}", path.stat().st_size)
        if fault := _import_file(workspace.db, path, path.name, text_column, progress, report):
            report.refused.append(f"{path.name}: {fault}")
    return report


def _import_folder(
    workspace: Workspace, folder: Path, text_column: str | None, progress: Progress, report: ImportReport
) -> None:
    """A folder holds other things too, so a file that cannot be read is skipped and listed."""
    folder = folder.resolve()
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
        and not (path.is_relative_to(workspace.root) and workspace.root.is_relative_to(folder))
    )
    if not files:
        report.refused.append(f"{folder.name}: the folder holds no files to import.")
    progress.stage(f"Importing {folder.name}", len(files))
    for path in files:
        source = path.relative_to(folder.parent).as_posix()
        if fault := _import_file(workspace.db, path, source, text_column, SILENT, report):
            unread = Dropped(source, "file", "", True, "unreadable file", fault)
            store_prepared(workspace.db, [Prepared(None, [unread])], source, report)
        progress.advance()


def _import_file(
    db: Database, path: Path, source: str, text_column: str | None, progress: Progress, report: ImportReport
) -> str | None:
    """What is wrong with the file, if anything."""
    stored, read = 0, _Tally()
    try:
        for batch in _batches(read_entries(path, text_column, read)):
            store_prepared(db, [prepare(entry, source) for entry in batch], source, report)
            stored += len(batch)
            progress.advance(read.take())
    except UserError as error:
        return f"{error} Its first {stored:,} rows were taken, and will not be doubled." if stored else str(error)
    return None


def _batches(entries: Iterator[Entry]) -> Iterator[list[Entry]]:
    batch, characters = [], 0
    for entry in entries:
        batch.append(entry)
        characters += len(entry.text) + len(entry.title)
        if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def prepare(entry: Entry, source: str) -> Prepared:
    title = plain_text(entry.title[:LONGEST_TITLE])

    def skip(reason: str, text: str = entry.text) -> Prepared:
        return Prepared(None, [Dropped(source, entry.place, title, True, reason, text)])

    if entry.fault:
        return skip(entry.fault)
    if len(entry.text) > DOCUMENT_CHARACTERS:
        return skip(f"longer than {DOCUMENT_CHARACTERS:,} characters")
    text, removed = clean(entry.text)
    if is_notice(title, entry.types):
        return skip("notice or erratum", text)
    if not text:
        return skip(FOREIGN if FOREIGN in removed else "no abstract")
    if is_placeholder(text):
        return skip("placeholder for an abstract")
    id = entry.id.encode(errors="replace").decode()
    paper = Paper(text, id or None, normalise_doi(entry.doi), title or None, entry.year)
    return Prepared(paper, [Dropped(source, entry.place, title, False, *passage) for passage in removed.items()])


def store_prepared(db: Database, batch: Sequence[Prepared], source: str, report: ImportReport) -> None:
    with transaction(db):
        for row in batch:
            if row.paper and not add_paper(db, row.paper, source):
                report.duplicates += 1
                continue
            report.added += row.paper is not None
            for dropped in row.dropped:
                note_dropped(db, dropped)
                (report.skipped_by_reason if dropped.whole else report.passages_removed)[dropped.reason] += 1
                if dropped.whole and len(report.first_skipped) < LISTED_ROWS:
                    report.first_skipped.append(dropped)
