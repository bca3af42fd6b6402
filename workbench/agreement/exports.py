"""The report as JSON and as CSV."""

import csv
import io
from typing import Any

import numpy as np
from sqlite_utils import Database

from annotation.agreement.disagreements import Kind
from annotation.agreement.measures import Measure, Scores
from annotation.agreement.study import Group
from workbench.agreement.report import AgreementReport
from workbench.agreement.tables import OUTSIDE_NAME, document_ids, document_table, tables
from workbench.spreadsheets import as_text

CSV_COLUMNS = ("scope", "name", "measure", "value", "low", "high", "undefined")


def report_json(report: AgreementReport, db: Database) -> dict[str, Any]:
    documents = report.study.documents()
    ids = document_ids(db, [document.key for document in documents])
    return {
        **_group(report.overall),
        "summary": report.summary,
        "round": report.round,
        "tokens": report.tokens,
        "annotators": report.annotators,
        "pairs": [{"annotators": list(pair.annotators), **_group(pair, "Cohen")} for pair in report.pairs],
        "labels": {found.label: {"spans": found.spans, **_scores(found.scores)} for found in report.study.labels},
        "rounds": [{"round": number, **_group(group)} for number, group in report.rounds.items()],
        "pre_annotation": {served: _group(group) for served, group in report.servings.items()},
        "confusion": {"categories": [None, *report.study.versions.labels], "tokens": report.study.confusion.tolist()},
        "disagreements": [
            {"kind": kind, "labels": common.pattern.labels, "places": common.places, "wordings": dict(common.wordings)}
            for kind in Kind
            for common in report.commonest(kind)
        ],
        "documents": [
            {
                "id": ids[document.key],
                "annotators": document.annotators,
                "disagreements": document.disagreements,
                **_scores(document.scores),
            }
            for document in documents
        ],
    }


def report_csv(report: AgreementReport, db: Database) -> bytes:
    """One figure a row. The byte-order mark tells Excel that this is UTF-8."""
    rows: list[list[object]] = []
    for table in (*tables(report).values(), document_table(report, db)):
        for row in table.rows:
            rows += [[table.scope, row.name, table.counted, row.count]]
            rows += [
                [
                    table.scope,
                    row.name,
                    _name(measure, table.kappa),
                    score.value,
                    *(score.interval or (None, None)),
                    score.undefined,
                ]
                for measure, score in row.scores.items()
            ]
    for (kind, labels), places in report.study.patterns:
        rows += [["disagreement", " / ".join(labels), kind.value, places]]
    categories = [OUTSIDE_NAME, *report.study.versions.labels]
    for (first, second), tokens in np.ndenumerate(report.study.confusion):
        if first <= second and tokens:
            rows += [["confusion", f"{categories[first]} / {categories[second]}", "tokens", int(tokens)]]
    written = io.StringIO()
    writer = csv.writer(written)
    writer.writerow(CSV_COLUMNS)
    writer.writerows([*map(as_text, row), *[None] * (len(CSV_COLUMNS) - len(row))] for row in rows)
    return written.getvalue().encode("utf-8-sig")


def _name(measure: Measure, kappa: str) -> str:
    return f"{kappa.lower()}_kappa" if measure is Measure.KAPPA else measure.value


def _group(group: Group, kappa: str = "Fleiss") -> dict[str, Any]:
    return {"shared_documents": group.documents, **_scores(group.scores, kappa)}


def _scores(scores: Scores, kappa: str = "Fleiss") -> dict[str, Any]:
    named = {_name(measure, kappa): score for measure, score in scores.items()}
    return {
        **{name: score.value for name, score in named.items()},
        "intervals": {name: score.interval for name, score in named.items() if score.interval},
        "undefined": {name: score.undefined for name, score in named.items() if score.undefined},
    }
