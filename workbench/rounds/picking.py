"""The abstracts of a round: the strategy's, those that curators reported, and newcomers' tests."""

from annotation.progress import Progress
from workbench.curation.wrong_spans import reported_documents
from workbench.rounds.requests import Plan
from workbench.selection.choosing import select
from workbench.store.picks import Pick
from workbench.workspace import Workspace

REPORTED = "A curator reported a wrong span in it."


def pick_abstracts(workspace: Workspace, progress: Progress, size: int, plan: Plan) -> tuple[list[Pick], set[int]]:
    """Also which of them have labels already. Reported abstracts take up to half of the places, oldest first."""
    reports = reported_documents(workspace.db)[: max(size // 2, 1)]
    reported = {report.document: Pick(report.document, REPORTED, random=False) for report in reports}
    chosen = select(workspace, progress, size - len(reports), plan.strategy, plan.aim) if size > len(reports) else []
    # Last, so that they stay out of the overlap, on which agreement is measured.
    picks = [*(pick for pick in chosen if pick.document not in reported), *reported.values()]
    return picks, {report.document for report in reports if report.labelled}


def pick_known_answers(workspace: Workspace, annotator: str, size: int) -> list[int]:
    """Abstracts with final labels that the annotator has never met. Validation and test documents stay unseen."""
    rows = workspace.db.execute(
        """select document from current_annotations as final
        where annotator is null and spans != '[]'
            and document not in (select document from splits where split != 'train')
            and document not in (select document from assignments where annotator = :name)
            and document not in (select document from annotations where annotator = :name collate nocase)
        order by random() limit :size""",
        {"name": annotator, "size": size},
    )
    return [key for (key,) in rows]
