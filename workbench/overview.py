"""Where the project stands, and what to do next."""

import hashlib
from dataclasses import dataclass

from workbench.adjudication.queue import open_cases
from workbench.agreement.report import agreement_report
from workbench.jobs.state import active_jobs
from workbench.labelstudio.contact import Contact, last_contact
from workbench.models.current import chosen_model
from workbench.rounds.history import LabelScore, RoundSummary, history, label_scores
from workbench.rounds.learning import Learning, current_outlook, latest_learning
from workbench.rounds.next_step import NextStep, count_abstracts, next_step
from workbench.rounds.outlook import Outlook
from workbench.rounds.status import RoundStatus, current_statuses
from workbench.store.models import ModelInfo
from workbench.store.records import count_records
from workbench.workspace import Workspace


@dataclass(frozen=True)
class Overview:
    abstracts: int
    labelled: int
    kappa: float | None
    kappa_round: int | None
    """The round that it was measured in; None for all the work."""
    cases: int
    model: ModelInfo | None
    records: int
    rounds: list[RoundStatus]
    next_step: NextStep
    contact: Contact
    learning: Learning | None
    outlook: Outlook
    labels: list[LabelScore]
    history: list[RoundSummary]

    @property
    def hours(self) -> float:
        return sum(summary.hours for summary in self.history)


def overview(workspace: Workspace) -> Overview:
    rounds, learning = current_statuses(workspace), latest_learning(workspace.db)
    return Overview(
        *count_abstracts(workspace),
        *_latest_agreement(workspace),
        len(open_cases(workspace)),
        chosen_model(workspace),
        count_records(workspace.db),
        rounds,
        next_step(workspace, rounds),
        last_contact(workspace),
        learning,
        current_outlook(workspace),
        label_scores(learning),
        history(workspace, learning),
    )


def overview_stamp(workspace: Workspace) -> str:
    """Changes when the overview would, and costs next to nothing."""
    moved = workspace.db.execute(
        """select (select max(key) from annotations), (select count(*) from assignments where state = 'waiting'),
        (select group_concat(state) from stages)"""
    ).fetchone()
    parts = (moved, last_contact(workspace).warnings, [job.number for job in active_jobs(workspace)])
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _latest_agreement(workspace: Workspace) -> tuple[float | None, int | None]:
    """The last round that measured it says more of the team today than all its work, and is quick to read."""
    (number,) = workspace.db.execute(
        """select (select round from annotations where round is not null
        group by round, document having count(distinct annotator) > 1 order by round desc, document desc limit 1)"""
    ).fetchone()
    return agreement_report(workspace, round=number).fleiss_kappa, number
