"""Measuring how many records are right, from a random sample."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.search.query import Query
from workbench.search.selecting import open_search
from workbench.store import audits as store
from workbench.store.audits import Audit, Item
from workbench.store.corrections import rejections_until
from workbench.store.database import transaction
from workbench.store.record_index import indexed_records
from workbench.store.records import records_by_key
from workbench.workspace import Workspace

LARGEST_SIZE = 5000
QUESTION = "A record is right if the abstract says that this material has this value of this property."
_JUDGED_COLUMNS = ["document", "value_start", "property", "unit", "value", "low", "high", "qualifier", "sample"]


@dataclass(frozen=True)
class Precision:
    """Shares are from 0 to 1, of the items judged right or wrong, and None where there is none."""

    sampled: int
    right: int
    wrong: int
    unsure: int
    unanswered: int
    precision: float | None
    low: float | None
    high: float | None
    """The ends of Wilson's 95% interval."""

    @classmethod
    def of(cls, items: Sequence[Item]) -> "Precision":
        from statsmodels.stats.proportion import proportion_confint

        counts = Counter(item.verdict for item in items)
        right, judged = counts["right"], counts["right"] + counts["wrong"]
        low, high = map(float, proportion_confint(right, judged, method="wilson")) if judged else (None, None)
        share = right / judged if judged else None
        return cls(len(items), right, counts["wrong"], counts["unsure"], counts[None], share, low, high)


@dataclass(frozen=True)
class AuditReport:
    number: int
    drawn_at: str
    extraction: int
    property: str | None
    population: int
    judges: list[str]
    overall: Precision
    properties: dict[str, Precision]
    current: bool
    """The records that it was drawn from are the ones published now."""
    caveats: list[str]


def start_audit(workspace: Workspace, curator: str, size: int, property: str = "") -> Audit:
    """Every published record, of the property if one is named, is as likely to be drawn as any other."""
    if not 1 <= size <= LARGEST_SIZE:
        raise UserError(f"An audit takes from 1 to {LARGEST_SIZE:,} records.")
    db = workspace.db
    with open_search(workspace) as search:
        if search.frame.empty:
            raise UserError("There are no records to audit. Make them with `workbench extract`.")
        names = search.select(Query(property=property))["property"].unique().tolist() if property else [None]
        if not names:
            raise UserError(f"No record has the property {property}. Check its spelling.")
        if len(names) > 1 and property not in names:
            raise UserError(f"{property} may be {' or '.join(map(str, names))}. Give the full name of one.")
        name = property if property in names else names[0]
        population = _population(search.frame, name)
        drawn = random.sample(range(len(population)), min(size, len(population)))
        sample, run = records_by_key(db, population["key"].iloc[drawn].tolist()), _published_run(db)
    with transaction(db):
        return store.add_audit(db, curator, run, name, len(population), _digest(population), sample)


def next_item(items: Sequence[Item], after: int = 0) -> int | None:
    waiting = [item.item for item in items if item.verdict is None]
    return next((item for item in waiting if item > after), waiting[0] if waiting else None)


def audit_report(db: Database, audit: Audit) -> AuditReport:
    with indexed_records(db) as frame:
        population = _population(frame, audit.property)
        is_current, run = _digest(population) == audit.digest, _published_run(db)
    items = store.audit_items(db, audit.number)
    by_property: dict[str, list[Item]] = {}
    for item in sorted(items, key=lambda item: item.property):
        by_property.setdefault(item.property, []).append(item)
    caveats = _sample_caveats(audit, items) + _curation_caveats(db, audit, items)
    if not is_current:
        cause = f"Extraction {run} has run" if run != audit.run else "Records have been corrected or renamed"
        caveats.append(
            f"{cause} since the sample was drawn. These figures are for the {audit.population:,} records of that time, "
            f"from extraction {audit.run}, and not for the {len(population):,} that followed."
        )
    return AuditReport(
        audit.number,
        audit.created_at,
        audit.run,
        audit.property,
        audit.population,
        sorted({item.judged_by for item in items if item.verdict and item.judged_by}),
        Precision.of(items),
        {name: Precision.of(own) for name, own in sorted(by_property.items(), key=lambda entry: -len(entry[1]))},
        is_current,
        caveats,
    )


def _sample_caveats(audit: Audit, items: Sequence[Item]) -> list[str]:
    found, caveats = Precision.of(items), []
    if audit.property:
        caveats.append(f"Only records of {audit.property} were sampled.")
    if found.unanswered:
        last = max((item.item for item in items if item.verdict), default=0)
        passed_over = sum(item.verdict is None for item in items[:last])
        caveats.append(
            f"Not answered, and so not counted: {found.unanswered:,} of {found.sampled:,} items."
            + f" Passed over among those answered: {passed_over:,}; if the hard ones were, the precision is too high."
            * bool(passed_over)
        )
    if found.unsure:
        worst = found.right / (found.right + found.wrong + found.unsure)
        caveats.append(
            f"Answered “unsure”, and so not counted: {found.unsure:,}. If all are wrong, precision is {worst:.1%}."
        )
    return caveats


def _curation_caveats(db: Database, audit: Audit, items: Sequence[Item]) -> list[str]:
    """Rejected records cannot be drawn, so not even the unreviewed items are a fair sample of the tagger's work."""
    reviewed, rejected = sum(item.reviewed for item in items), rejections_until(db, audit.created_at, audit.property)
    if not (reviewed or rejected):
        return []
    caveat = (
        f"Records that curators had rejected before the draw: {rejected:,}. Items that they had confirmed or edited: "
        f"{reviewed:,} of {len(items):,}. So this measures the curated records, not the tagger."
    )
    rest = Precision.of([item for item in items if not item.reviewed]).precision
    if reviewed and rest is not None:
        caveat += f" Of the other items, {rest:.1%} were right."
    return [caveat]


def _population(frame: pd.DataFrame, property: str | None) -> pd.DataFrame:
    return frame[frame["property"] == property] if property else frame


def _digest(population: pd.DataFrame) -> str:
    """The same whatever the order and the keys, so a run that finds the same again leaves an audit current."""
    return str(pd.util.hash_pandas_object(population[[*_JUDGED_COLUMNS, "composition"]], index=False).sum())


def _published_run(db: Database) -> int:
    return int(db.execute("select run from published_run").fetchone()[0])
