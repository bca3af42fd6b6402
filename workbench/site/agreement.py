"""The agreement report's pages.

Importing the report here loads statsmodels, which takes a second, when the site starts rather than in a request.
"""

from io import BytesIO

from flask import Blueprint, Response, abort, render_template, request, send_file

from annotation.agreement.disagreements import Kind, Pattern
from workbench.agreement.exports import report_csv
from workbench.agreement.page import excerpts, page_context, report_html
from workbench.agreement.report import AgreementReport, agreement_report, figure
from workbench.agreement.tables import document_table
from workbench.site.context import current_workspace
from workbench.site.paging import requested_page
from workbench.store.rounds import all_rounds

blueprint = Blueprint("agreement", __name__, url_prefix="/agreement")

WORST_DOCUMENTS = 10
DOCUMENTS_A_PAGE = 50
EXAMPLES_A_PAGE = 20
WORDINGS_OFFERED = 12


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    context = page_context(workspace, _report(), WORST_DOCUMENTS)
    return render_template(
        "agreement/index.html", rounds=[found.number for found in all_rounds(workspace.db)], **context
    )


@blueprint.get("/documents")
def documents() -> str:
    report, page = _report(), requested_page()
    last = page * DOCUMENTS_A_PAGE
    table = document_table(report, current_workspace().db, last - DOCUMENTS_A_PAGE, last)
    has_more = last < report.overall.documents
    return render_template(
        "agreement/documents.html", report=report, documents=table, page=page, has_more=has_more, figure=figure
    )


@blueprint.get("/examples/<any(label, missed, boundary):kind>")
def examples(kind: str) -> str:
    workspace, report, page = current_workspace(), _report(), requested_page()
    pattern = Pattern(Kind(kind), tuple(request.args.getlist("label")))
    wording, wordings = request.args.get("wording"), report.study.wordings(pattern)
    last = page * EXAMPLES_A_PAGE
    return render_template(
        "agreement/examples.html",
        report=report,
        pattern=pattern,
        wording=wording,
        wordings=wordings,
        offered=wordings.most_common(WORDINGS_OFFERED),
        shown=excerpts(workspace, report, pattern, last - EXAMPLES_A_PAGE, last, wording),
        colours=workspace.guidelines.ontology.colours,
        page=page,
        has_more=last < (wordings.total() if wording is None else wordings[wording]),
    )


@blueprint.get("/report.<any(html, csv):format>")
def download(format: str) -> Response:
    workspace, report = current_workspace(), _report()
    content = report_html(workspace, report) if format == "html" else report_csv(report, workspace.db)
    name = "agreement" if report.round is None else f"agreement-round-{report.round}"
    return send_file(BytesIO(content), as_attachment=True, download_name=f"{name}.{format}")


def _report() -> AgreementReport:
    round = request.args.get("round", type=int)
    if round is None and request.args.get("round"):
        abort(400, "A round is given by its number.")
    return agreement_report(current_workspace(), round)
