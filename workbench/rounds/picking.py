"""The abstracts of a round: the strategy's, those that curators reported, and newcomers' tests."""

from annotation.progress import Progress
from workbench.curation.wrong_spans import reported_documents
from workbench.rounds.requests import Plan
from workbench.selection.choosing import NothingLeft, select
from workbench.store.picks import Pick
from workbench.workspace import Workspace

REPORTED = "A curator reported a wrong span in it."


def pick_abstracts(workspace: Workspace, progress: Progress, size: int, plan: Plan) -> tuple[list[Pick], set[int]]:
    """Also which of them have labels already. Reported abstracts take up to half of the places, oldest first."""
    reports = reported_documents(workspace.db)[: max(size // 2, 1)]
    labelled = {report.document: _labelled_wording(workspace, report.document) for report in reports if report.labelled}
    documents = (labelled.get(report.document, report.document) for report in reports)
    reported = {document: Pick(document, REPORTED, random=False) for document in documents}
    try:
        chosen = select(workspace, progress, places, plan.strategy, plan.aim) if (places := size - len(reports)) else []
    except NothingLeft:
        if not reports:
            raise
        chosen = []
    # Last, so that they stay out of the overlap, on which agreement is measured.
    picks = [*(pick for pick in chosen if pick.document not in reported), *reported.values()]
    return picks, set(labelled.values())


def _labelled_wording(workspace: Workspace, paper: int) -> int:
    """Labels fit only the wording that they were made on, which need not be the one that stands for the paper."""
    (document,) = workspace.db.execute(
        """select document from current_annotations
        where document = ?1 or document in (select key from documents where variant_of = ?1)
        order by document != ?1, document""",
        (paper,),
    ).fetchone()
    return int(document)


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
