"""Marks in files: any table or JSON that `import` reads, with a column that says whether each row is relevant."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from annotation.progress import SILENT, Progress
from guidelines.cells import yes_or_no
from guidelines.errors import UserError
from workbench.corpus.identity import normalise_doi
from workbench.corpus.importing import LISTED_ROWS, ImportReport, prepare, store_prepared
from workbench.corpus.readers import read_entries
from workbench.corpus.readers.entries import MARK, Entry, NoTextColumnError
from workbench.corpus.uploads import uploaded
from workbench.spreadsheets import as_text
from workbench.store.database import transaction
from workbench.store.documents import Paper, find_paper
from workbench.store.relevance import Abstract, add_mark
from workbench.workspace import Workspace

_WORDS = dict.fromkeys(("relevant", "include", "included", "1.0"), "yes") | dict.fromkeys(
    ("irrelevant", "not relevant", "exclude", "excluded", "0.0"), "no"
)


@dataclass
class MarkImport:
    marked: int = 0
    unchanged: int = 0
    added: int = 0
    """Abstracts that were new to the corpus."""
    skipped: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = (
            f"Marked {self.marked:,}, unchanged {self.unchanged:,}, skipped {len(self.skipped):,}. "
            f"Abstracts added to the corpus: {self.added:,}."
        )
        return "\n".join([counts, *self.skipped[:LISTED_ROWS]])


def read_marks(path: Path, text_column: str | None = None) -> list[tuple[Entry, bool]]:
    """The rows whose mark is filled in, and those that cannot be read, which have a `fault`."""
    try:
        entries = _entries(path, text_column)
        if all(entry.mark is None for entry in entries):
            raise UserError(f"it has no column of marks. Name that column one of {', '.join(MARK)}.")
        marked = [entry for entry in entries if entry.mark or entry.fault]
        return [(entry, not entry.fault and _answer(entry)) for entry in marked]
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from error


def _entries(path: Path, text_column: str | None) -> list[Entry]:
    try:
        return list(read_entries(path, text_column, SILENT))
    except NoTextColumnError:
        # Marks on abstracts that are stored already need only name them.
        for column in () if text_column else ("id", "doi"):
            with suppress(NoTextColumnError):
                return [replace(entry, text="") for entry in read_entries(path, column, SILENT)]
        raise


def _answer(entry: Entry) -> bool:
    written = entry.mark or ""
    return yes_or_no(_WORDS.get(written.lower(), written), False, entry.place)


def import_marks(
    workspace: Workspace,
    paths: Sequence[Path],
    progress: Progress = SILENT,
    annotator: str | None = None,
    text_column: str | None = None,
) -> MarkImport:
    """Adds the abstracts too. Nothing is stored unless every file can be read."""
    db, report, documents = workspace.db, MarkImport(), ImportReport()
    progress.stage("Reading marks")
    rows = [
        (path.name, entry, relevant, prepare(entry, path.name) if entry.text or entry.fault else None)
        for path in paths
        for entry, relevant in read_marks(path, text_column)
    ]
    progress.stage("Storing marks")
    said: dict[int, dict[bool, tuple[str, str]]] = defaultdict(dict)
    with transaction(db):
        for source, entry, relevant, prepared in rows:
            where = f"{source}, {entry.place}"
            paper: Paper | None = Paper("", entry.id.encode(errors="replace").decode(), normalise_doi(entry.doi))
            if prepared:
                store_prepared(db, [prepared], source, documents)
                paper = prepared.paper
            if paper and (key := find_paper(db, paper)):
                said[key][relevant] = source, where
            else:
                reason = prepared.dropped[0].reason if prepared else "no text, and no one document has its id or DOI"
                report.skipped.append(f"{where}: {reason}")
        for key, answers in said.items():
            if len(answers) > 1:
                report.skipped.append(f"{answers[True][1]}: the same paper is not relevant in {answers[False][1]}")
                continue
            ((relevant, (source, _)),) = answers.items()
            is_new = add_mark(db, key, relevant, annotator=annotator, source=source)
            report.marked += is_new
            report.unchanged += not is_new
    report.added = documents.added
    return report


def import_uploaded_marks(workspace: Workspace, progress: Progress, folder: str) -> MarkImport:
    with uploaded(workspace, folder) as paths:
        return import_marks(workspace, paths, progress)


def marks_as_csv(abstracts: Iterable[Abstract]) -> bytes:
    """As `import_marks` reads them, and as Excel opens them."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(("id", "relevant", "title", "abstract", "doi"))
    for found in abstracts:
        answer = {True: "yes", False: "no", None: ""}[found.relevant]
        table.writerow(map(as_text, (found.id, answer, found.title, found.text, found.doi)))
    return text.getvalue().encode("utf-8-sig", errors="replace")
