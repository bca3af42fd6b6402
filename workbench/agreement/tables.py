"""The report's scores as tables of one shape, for the terminal, the page and the CSV file."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from sqlite_utils import Database

from annotation.agreement.measures import Measure, Scores
from workbench.agreement.report import SERVINGS, AgreementReport

OUTSIDE_NAME = "(no label)"


@dataclass(frozen=True)
class Row:
    name: str
    count: int
    scores: Scores
    document: int | None = None


@dataclass(frozen=True)
class Table:
    scope: str
    title: str
    rows: list[Row]
    counted: str = "documents"
    kappa: str = "Fleiss"

    @property
    def headings(self) -> dict[Measure, str]:
        return {
            Measure.KAPPA: f"{self.kappa} kappa",
            Measure.ALPHA: "Krippendorff's alpha",
            Measure.MARKED_KAPPA: "Marked-token kappa",
            Measure.SPAN_F1: "Exact span F1",
            Measure.OVERLAP_F1: "Overlapping span F1",
        }


def tables(report: AgreementReport) -> dict[str, Table]:
    """Everything but the documents, by scope."""
    overall = Row(
        "All" if report.round is None else f"Round {report.round}", report.overall.documents, report.overall.scores
    )
    labels = [Row(found.label, found.spans, found.scores) for found in report.study.labels]
    labels.sort(key=lambda row: not row.count)
    pairs = [Row(" and ".join(pair.annotators), pair.documents, pair.scores) for pair in report.pairs]
    servings = [Row(SERVINGS[served], group.documents, group.scores) for served, group in report.servings.items()]
    rounds = [
        Row(f"{number}{' (relabelling)' * (number in report.relabelling)}", group.documents, group.scores)
        for number, group in report.rounds.items()
    ]
    found = [
        Table("overall", "Overall", [overall]),
        Table("label", "Label", labels, counted="spans"),
        Table("pair", "Annotators", pairs, kappa="Cohen"),
        Table("pre_annotation", "Served", servings),
        Table("round", "Round", rounds),
    ]
    return {table.scope: table for table in found}


def document_table(report: AgreementReport, db: Database, first: int = 0, last: int | None = None) -> Table:
    documents = report.study.documents(first, last)
    ids = document_ids(db, [document.key for document in documents])
    rows = [Row(ids[document.key], document.disagreements, document.scores, document.key) for document in documents]
    return Table("document", "Document", rows, counted="disagreements")


def document_ids(db: Database, keys: Collection[int]) -> dict[int, str]:
    """Not part of a report, because an import can rename a document while its labels stay the same."""
    chosen = "select documents.key, documents.id from json_each(?) join documents on documents.key = value"
    return dict(db.execute(chosen, [json.dumps(list(keys))]))
