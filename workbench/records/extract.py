"""Extracting the corpus. A run repeats only what has changed, and one that was killed carries on where it was."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

from annotation.documents import Document, LabelledDocument
from annotation.preannotation import DictionaryTagger
from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.jobs.lock import heavy_work
from workbench.models.current import chosen_model, open_registered
from workbench.records.filters import DEFAULT_FILTER
from workbench.records.reading import Pending, Reader, Source
from workbench.records.usual_units import convert_to_usual_units
from workbench.store import extractions as store
from workbench.store.database import transaction
from workbench.store.labels import settled_documents, stored_spans
from workbench.store.records import count_records
from workbench.workspace import Workspace

BATCH = 128
FAILURES_NAMED = 10
LABELS, DICTIONARY, MODEL = "labels", "dictionary", "model"


@dataclass(frozen=True)
class ExtractionReport:
    tagger: str
    records: int
    documents: int
    """In the corpus. Each is read, filtered out, unlabelled where only labels are wanted, or failed."""
    read: int
    filtered: int
    unlabelled: int
    failed: int
    unchanged: int
    """Taken over from an earlier run."""

    @property
    def summary(self) -> str:
        remarks = {
            "filtered out": self.filtered,
            "without labels": self.unlabelled,
            "failed": self.failed,
            "unchanged since the last run": self.unchanged,
        }
        said = ", ".join(f"{count:,} {what}" for what, count in remarks.items() if count)
        return f"Extracted {self.records:,} records from {self.read:,} abstracts with {self.tagger}" + (
            f" ({said})." if said else "."
        )


def extract_records(
    workspace: Workspace,
    progress: Progress,
    tagger: str | None = None,
    model: str | None = None,
    filter: str = DEFAULT_FILTER,
) -> ExtractionReport:
    db, guidelines = workspace.db, workspace.guidelines
    if model and tagger in (LABELS, DICTIONARY):
        raise UserError(f"--model has no use with --tagger {tagger}. Leave one of them out.")
    with heavy_work(workspace, "extraction"):
        chosen = chosen_model(workspace, model) if tagger in (None, MODEL) else None
        if tagger == MODEL and not chosen:
            raise UserError("There is no model yet. Run `workbench train`, or extract with --tagger dictionary.")
        labels = _labels(workspace, tagger)
        rules = _rules_stamp(workspace)
        if chosen:
            source = Source(chosen.name, _digest(chosen.name, guidelines.ontology.model_dump_json()))
            reader = Reader(guidelines, partial(open_registered, workspace, chosen), filter, f"{rules} {filter}")
        else:
            source = Source(DICTIONARY, rules)
            reader = Reader(guidelines, partial(DictionaryTagger, guidelines), filter, f"{rules} {filter}")
        name = LABELS if tagger == LABELS else f"{LABELS} and {source.name}" if labels else source.name

        sources = _Sources(labels, None if tagger == LABELS else source)
        stale = _stale_documents(workspace, sources, reader.rules)
        run = store.begin_run(db, name, filter)
        progress.stage(f"Extracting with {name}", len(stale))
        for first in range(0, len(stale), BATCH):
            readings = reader.read(list(_pending(workspace, stale[first : first + BATCH], sources)))
            with transaction(db):
                store.save_readings(db, run, readings)
            progress.advance(len(readings))
        with transaction(db):
            convert_to_usual_units(workspace, run)
            store.finish_run(db, run)
        for id, error in store.failures(db, FAILURES_NAMED):
            progress.note(f"Skipped {id}: {error}")
        counts = store.outcomes(db)
        return ExtractionReport(
            name,
            count_records(db),
            counts.total(),
            read=counts["read"],
            filtered=counts["filtered"],
            unlabelled=counts["unlabelled"],
            failed=counts["failed"],
            unchanged=max(counts.total() - len(stale), 0),
        )


@dataclass(frozen=True)
class _Sources:
    labels: Mapping[int, LabelledDocument]
    otherwise: Source | None

    def of(self, key: int) -> Source | None:
        return Source(LABELS, _digest(repr(self.labels[key].spans))) if key in self.labels else self.otherwise


def _labels(workspace: Workspace, tagger: str | None) -> dict[int, LabelledDocument]:
    if tagger in (DICTIONARY, MODEL):
        return {}
    settled = settled_documents(workspace.db, workspace.guidelines.ontology)
    if tagger == LABELS and not settled:
        raise UserError("No document has labels yet. Run `workbench labels import`, or extract with another tagger.")
    # With a span in dispute, the value beside it would be linked to the wrong name, so a tagger reads those.
    return {key: found for key, found in settled.items() if tagger == LABELS or not found.disputed}


def _stale_documents(workspace: Workspace, sources: _Sources, rules: str) -> list[int]:
    rows = workspace.db.execute(
        "select key, tagger, rules, outcome from corpus left join readings on document = key order by key"
    )
    return [
        key
        for key, tagger, read_by, outcome in rows
        if outcome == "failed" or (tagger, read_by) != (source.stamp if (source := sources.of(key)) else "", rules)
    ]


def _pending(workspace: Workspace, keys: list[int], sources: _Sources) -> Iterator[Pending]:
    for key in keys:
        id, text, tagger, earlier = workspace.db.execute(
            "select id, text, tagger, spans from documents left join readings on document = key where key = ?", (key,)
        ).fetchone()
        source = sources.of(key)
        spans = None
        if key in sources.labels:
            spans = sources.labels[key].spans
        elif source and tagger == source.stamp and earlier is not None:
            spans = stored_spans(earlier, workspace.guidelines.ontology)
        yield Pending(key, Document(id, text), source, spans)


def _rules_stamp(workspace: Workspace) -> str:
    """Covers the team's tables and dictionaries, and the code that applies them."""
    tables = [path for path in workspace.guidelines.folder.rglob("*") if path.is_file() and path.suffix != ".md"]
    code = [
        path for name in ("extraction", "annotation", "guidelines") for path in Path(str(files(name))).rglob("*.py")
    ]
    return _digest(*(path.name + path.read_bytes().hex() for path in [*sorted(tables), *sorted(code)]))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
