"""What the report's templates show, on the site and in the file that stands alone."""

from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from flask import Flask, render_template

from annotation.agreement.disagreements import Kind, Pattern
from annotation.agreement.measures import Measure
from annotation.agreement.study import Example
from annotation.documents import Span
from workbench.agreement.report import AgreementReport, figure
from workbench.agreement.tables import OUTSIDE_NAME, document_ids, document_table, tables
from workbench.site import display
from workbench.site.context import close_workspace
from workbench.store.database import now
from workbench.workspace import Workspace

CONTEXT_CHARACTERS = 45
FEW_DOCUMENTS = 10
STYLE_SHEETS = (
    ("flask_bootstrap", "static/bootstrap5/css/bootstrap.min.css"),
    ("workbench.site", "static/site.css"),
    ("workbench.site", "static/agreement.css"),
)


class Excerpt(NamedTuple):
    """A disagreement with the words around it."""

    key: int
    id: str
    text: str
    start: int
    end: int
    at: int
    """Where the disagreement itself starts."""
    readings: dict[tuple[Span, ...], list[str]]
    """Who drew each set of spans."""


def page_context(workspace: Workspace, report: AgreementReport, documents: int | None) -> dict[str, Any]:
    """`documents` is the most to list."""
    confusion = report.study.confusion
    categories = [OUTSIDE_NAME, *report.study.versions.labels]
    in_use = np.flatnonzero(confusion.any(axis=0))
    pairs = {names: pair for pair in report.pairs for names in (pair.annotators, pair.annotators[::-1])}
    kappas = (group.scores[measure] for group in report.rounds.values() for measure in (Measure.KAPPA, Measure.SPAN_F1))
    lows = [min([score.value, *(score.interval or ())]) for score in kappas if score.value is not None]
    return {
        "report": report,
        "tables": tables(report),
        "documents": document_table(report, workspace.db, 0, documents),
        "few_documents": report.overall.documents < FEW_DOCUMENTS,
        "pairs": pairs,
        "categories": [categories[category] for category in in_use],
        "confusion": confusion[np.ix_(in_use, in_use)].tolist(),
        "most_confused": int(np.triu(confusion, 1).max()),
        "trend_floor": min(0.6, np.floor(5 * min(lows)) / 5) if lows else None,
        "colours": workspace.guidelines.ontology.colours,
        "excerpts": partial(excerpts, workspace, report),
        "figure": figure,
        "Kind": Kind,
    }


def excerpts(
    workspace: Workspace, report: AgreementReport, pattern: Pattern, first: int, last: int, wording: str | None = None
) -> list[Excerpt]:
    examples = report.study.examples(pattern, first, last, wording)
    ids = document_ids(workspace.db, {example.key for example in examples})
    return [_excerpt(example, ids[example.key]) for example in examples]


def _excerpt(example: Example, id: str) -> Excerpt:
    text, disagreement = example.text, example.disagreement
    start, end = max(disagreement.start - CONTEXT_CHARACTERS, 0), disagreement.end + CONTEXT_CHARACTERS
    if start > 0:
        start = max(start, text.find(" ", start, disagreement.start) + 1)
    if end < len(text) and (space := text.rfind(" ", disagreement.end, end)) >= 0:
        end = space
    readings: dict[tuple[Span, ...], list[str]] = {}
    for annotator, spans in disagreement.readings.items():
        readings.setdefault(spans, []).append(annotator)
    return Excerpt(example.key, id, text, start, end, disagreement.start, readings)


def report_html(workspace: Workspace, report: AgreementReport) -> bytes:
    """One file that needs no server, network or script."""
    # The site's templates and filters, without its routes or sign-in, which a command has no use for.
    app = Flask("workbench.site", static_folder=None, root_path=str(files("workbench.site")))
    app.config["WORKSPACE"] = workspace.root
    app.teardown_appcontext(close_workspace)
    display.install(app)
    styles = [files(package).joinpath(path).read_text("utf-8") for package, path in STYLE_SHEETS]
    with app.app_context():
        context = page_context(workspace, report, documents=None)
        return render_template("agreement/file.html", standalone=True, styles=styles, made=now(), **context).encode()
