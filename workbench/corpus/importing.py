"""Files in, documents out."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from annotation.progress import SILENT, Progress
from guidelines.files import read_table, read_text
from workbench.corpus.cleaning import clean
from workbench.corpus.identity import normalise_doi
from workbench.store.database import transaction
from workbench.store.documents import Paper, add_paper
from workbench.workspace import Workspace


@dataclass
class ImportReport:
    added: int = 0
    duplicates: int = 0
    skipped: int = 0


def import_files(workspace: Workspace, paths: Sequence[Path], progress: Progress = SILENT) -> ImportReport:
    report = ImportReport()
    for path in paths:
        progress.stage(f"Importing {path.name}")
        if path.suffix == ".csv":
            rows = [row for _, row in read_table(path, [])]
        else:
            rows = [json.loads(line) for line in read_text(path).split("\n") if line.strip()]
        with transaction(workspace.db):
            for row in rows:
                text = clean(row.get("abstract") or row.get("text") or "")
                id = None if row.get("id") is None else str(row["id"])
                paper = Paper(
                    text, id, normalise_doi(row.get("doi")), row.get("title"), int(row.get("year") or 0) or None
                )
                if not text:
                    report.skipped += 1
                elif add_paper(workspace.db, paper, path.name):
                    report.added += 1
                else:
                    report.duplicates += 1
    return report
