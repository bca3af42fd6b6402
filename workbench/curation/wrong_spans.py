"""Abstracts in which a curator found a wrong span, on their way to the next annotation round."""

from dataclasses import dataclass

from sqlite_utils import Database

_REPORTED = """
with reports as (
    select corrections.key, coalesce(variant_of, documents.key) as paper, last_round, last_annotation
    from corrections cross join documents on documents.key = document
    where wrong_span and corrections.key not in (select correction from undone_corrections)
), wordings as (
    select reports.*, paper as document from reports
    union all select reports.*, documents.key from reports cross join documents on variant_of = paper
), states as (
    select key, paper,
        max(exists (select 1 from splits where document = wordings.document and split != 'train')) as held_out,
        max(exists (
            select 1 from assignments where document = wordings.document and served != 'check'
                and (state = 'waiting' or state != 'withdrawn' and round > last_round)
        ) or exists (
            select 1 from annotations where document = wordings.document and key > last_annotation
                and spans is not null and served is not 'check' and (round is not null or edited_by is not null)
        )) as taken_up,
        max(exists (select 1 from current_annotations where document = wordings.document)) as labelled
    from wordings group by key
)
select paper, id, max(labelled), max(held_out) from states cross join documents on documents.key = paper
where not taken_up group by paper order by min(states.key)"""


@dataclass(frozen=True)
class Reported:
    document: int
    """The wording that stands for the paper."""
    id: str
    labelled: bool
    """It has labels, so it needs relabelling rather than a place among new abstracts."""
    held_out: bool


def open_reports(db: Database) -> list[Reported]:
    """Oldest first. A report closes when annotators are given the abstract, or someone works on its labels."""
    return [Reported(key, id, bool(labelled), bool(held)) for key, id, labelled, held in db.execute(_REPORTED)]


def reported_documents(db: Database) -> list[Reported]:
    """Those for the next round. Mending held-out labels only where a record looked wrong would bias the scores."""
    return [report for report in open_reports(db) if not report.held_out]
