"""Searching the settled labels for likely mistakes, and listing those that still stand."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.adjudication.decisions import spans_at
from annotation.documents import LabelledDocument, Span
from annotation.progress import Progress
from guidelines.errors import UserError
from training.splitting import TRAIN
from training.suspects import SEARCH_RECIPE, rank_suspects
from workbench.jobs.lock import heavy_work
from workbench.models.data import labelled_data
from workbench.store.database import transaction
from workbench.store.labels import annotated_documents
from workbench.store.splits import fix_splits
from workbench.store.suspects import StoredSuspect, replace_suspects, undismissed_suspects
from workbench.workspace import Workspace

FEWEST_DOCUMENTS = 10
MOST_KEPT = 1000
SCRATCH_FOLDER = "suspects"


@dataclass(frozen=True)
class OpenSuspect:
    suspect: StoredSuspect
    document: LabelledDocument

    def spelled(self, spans: Sequence[Span]) -> str:
        return ", ".join(f"“{self.document.text[span.start : span.end]}” {span.label}" for span in spans) or "no label"

    def as_json(self) -> dict[str, object]:
        def listed(spans: Sequence[Span]) -> list[dict[str, object]]:
            return [{"start": span.start, "end": span.end, "label": span.label} for span in spans]

        suspect = self.suspect
        return {
            "document": self.document.id,
            "start": suspect.start,
            "end": suspect.end,
            "text": self.document.text[suspect.start : suspect.end],
            "labelled": listed(suspect.labelled),
            "suggested": listed(suspect.suggested),
            "score": round(suspect.score, 3),
            "evidence": suspect.evidence,
        }


def search_for_suspects(workspace: Workspace, progress: Progress) -> str:
    """Validation and test documents are left alone: labels mended on a model's advice would flatter models."""
    with heavy_work(workspace, "the search for suspect labels"):
        split = labelled_data(workspace).split
        searched = dict(sorted(split.on(TRAIN).items()))
        documents = list(searched.values())
        if (labelled := sum(bool(document.spans) for document in documents)) < FEWEST_DOCUMENTS:
            raise UserError(
                f"The search needs {FEWEST_DOCUMENTS} training documents with settled labels to learn from, "
                f"and there are {labelled}. Label or import more first."
            )
        from training.cross_validation import held_out_candidates

        scratch = workspace.runtime / SCRATCH_FOLDER
        candidates = held_out_candidates(documents, workspace.guidelines, SEARCH_RECIPE, scratch, progress)
        progress.stage("Ranking")
        with transaction(workspace.db):
            fix_splits(workspace.db, split.sides)
        replace_suspects(workspace.db, rank_suspects(documents, candidates)[:MOST_KEPT], list(searched))
        shutil.rmtree(scratch)
    return f"Searched {len(documents):,} documents. Suspect labels: {len(open_suspects(workspace)):,}."


def open_suspects(workspace: Workspace) -> list[OpenSuspect]:
    """Best first, without those that were dismissed or that a later change or merge of labels has answered."""
    db, ontology = workspace.db, workspace.guidelines.ontology
    suspects = undismissed_suspects(db, ontology)
    keys = {suspect.document for suspect in suspects}
    settled = {found.key: found.settled for found in annotated_documents(db, ontology, keys)}
    return [
        OpenSuspect(suspect, document)
        for suspect in suspects
        if (document := settled.get(suspect.document))
        and spans_at(document.spans, (suspect.start, suspect.end)) == suspect.labelled != suspect.suggested
    ]
