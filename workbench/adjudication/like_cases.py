"""Applying one decision to the open conflicts elsewhere that have the same wording."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from annotation.adjudication.conflicts import Spans
from annotation.adjudication.decisions import Precedent, Stretch, decide
from guidelines.errors import UserError
from workbench.adjudication.queue import open_cases
from workbench.adjudication.saving import keeping_remarks_unread
from workbench.adjudication.worksheet import Worksheet, open_worksheet
from workbench.guidelines.versions import record_current
from workbench.store.adjudications import add_to_decision, decision_origin, start_decision
from workbench.store.database import transaction
from workbench.workspace import Workspace


@dataclass(frozen=True)
class LikeCase:
    sheet: Worksheet
    place: Stretch
    spans: Spans
    """What it would get."""


def like_cases_elsewhere(workspace: Workspace, precedent: Precedent, besides: int) -> Iterator[LikeCase]:
    """In the other documents of the queue, in their order."""
    waiting = {case.key for case in open_cases(workspace)} - {besides}
    # Only a document in which something marked begins with the wording is worth laying out.
    rows = workspace.db.execute(
        """select key from documents where instr(text, :wording) and exists (
            select 1 from current_annotations where document = documents.key and exists (
                select 1 from (select value from json_each(spans) union all select value from json_each(disputed))
                where substr(documents.text, json_extract(value, '$[0]') + 1, length(:wording)) = :wording
            )
        ) order by key""",
        {"wording": precedent.wording},
    )
    for (key,) in rows:
        if key in waiting:
            sheet = open_worksheet(workspace, key)
            for place, spans in precedent.like_places(sheet.found.document.text, sheet.work).items():
                yield LikeCase(sheet, place, spans)


def apply_elsewhere(
    workspace: Workspace, precedent: Precedent, chosen: Mapping[tuple[int, int], Sequence[int]], curator: str
) -> int:
    """Settle previewed conflicts as one decision, whose key is returned. All else in their documents stays open.

    `chosen` gives the starts of the conflicts for each document's key and its stamp at the time of the preview.
    """
    db = workspace.db
    outcome = " + ".join(span.label for span in precedent.spans) or "no label"
    places = sum(map(len, chosen.values()))
    with transaction(db):
        decision = start_decision(db, curator, f"Settled “{precedent.wording}” as {outcome}, like cases: {places:,}")
        origin = decision_origin(decision, curator, record_current(workspace))
        for (key, stamp), starts in chosen.items():
            sheet = open_worksheet(workspace, key)
            fitting = precedent.like_places(sheet.found.document.text, sheet.work)
            wanted = {place: spans for place, spans in fitting.items() if place[0] in starts}
            if sheet.stamp != stamp or len(wanted) != len(starts):
                raise UserError(
                    f"Nothing was applied: {sheet.found.document.id} has changed since the preview. "
                    "Look for like cases again."
                )
            add_to_decision(db, decision, key, decide(keeping_remarks_unread(sheet), wanted), origin)
    return decision
