"""The report as JSON."""

from typing import Any

from sqlite_utils import Database

from annotation.agreement.disagreements import Kind
from annotation.agreement.measures import Measure, Scores
from annotation.agreement.study import Group
from workbench.agreement.report import AgreementReport, document_ids


def report_json(report: AgreementReport, db: Database) -> dict[str, Any]:
    documents = report.study.documents()
    ids = document_ids(db, [document.key for document in documents])
    return {
        **_group(report.overall),
        "summary": report.summary,
        "round": report.round,
        "tokens": report.tokens,
        "annotators": report.annotators,
        "pairs": [{"annotators": list(pair.annotators), **_group(pair, "cohen_kappa")} for pair in report.pairs],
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


def _group(group: Group, kappa: str = "fleiss_kappa") -> dict[str, Any]:
    return {"shared_documents": group.documents, **_scores(group.scores, kappa)}


def _scores(scores: Scores, kappa: str = "fleiss_kappa") -> dict[str, Any]:
    named = {kappa if measure is Measure.KAPPA else measure.value: score for measure, score in scores.items()}
    return {
        **{name: score.value for name, score in named.items()},
        "intervals": {name: score.interval for name, score in named.items() if score.interval},
        "undefined": {name: score.undefined for name, score in named.items() if score.undefined},
    }
