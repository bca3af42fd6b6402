"""Where the project stands, and what to do next."""

from dataclasses import dataclass
from typing import Literal

from workbench.adjudication.queue import open_cases
from workbench.agreement.report import agreement_report
from workbench.models.current import chosen_model
from workbench.rounds.status import RoundStatus, current_statuses
from workbench.store.annotators import active_annotators
from workbench.store.models import ModelInfo
from workbench.store.records import count_records
from workbench.workspace import Workspace

Step = Literal["import", "add annotators", "start", "annotate", "adjudicate", "finish"]


@dataclass(frozen=True)
class Overview:
    abstracts: int
    labelled: int
    kappa: float | None
    cases: int
    model: ModelInfo | None
    records: int
    open_rounds: list[RoundStatus]
    next_step: Step


def overview(workspace: Workspace) -> Overview:
    db = workspace.db
    # Counted as a difference, which the indexes answer without reading any text.
    (abstracts,) = db.execute(
        "select (select count(*) from documents) - (select count(*) from documents where variant_of is not null)"
    ).fetchone()
    (labelled,) = db.execute("select count(distinct document) from current_annotations").fetchone()
    rounds = [status for status in current_statuses(workspace) if not status.round.finished_at]
    return Overview(
        abstracts,
        labelled,
        agreement_report(workspace).fleiss_kappa,
        len(open_cases(workspace)),
        chosen_model(workspace),
        count_records(db),
        rounds,
        _next_step(workspace, abstracts > labelled, rounds),
    )


def _next_step(workspace: Workspace, has_unlabelled: bool, rounds: list[RoundStatus]) -> Step:
    if any(status.waiting for status in rounds):
        return "annotate"
    if rounds:
        return "adjudicate" if any(open_cases(workspace, status.round.number) for status in rounds) else "finish"
    if not has_unlabelled:
        return "import"
    return "start" if active_annotators(workspace.db) else "add annotators"
