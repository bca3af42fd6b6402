"""The table of records."""

import re
import tempfile
from typing import Any

from flask import Blueprint, Response, abort, render_template, request, send_file
from markupsafe import Markup

from annotation.documents import Span
from guidelines.ontology import Role
from workbench.records.export import WRITERS, export_records
from workbench.records.search import commonest_properties, search_records
from workbench.site.context import current_workspace
from workbench.site.display import highlight, scripts
from workbench.site.paging import requested_page
from workbench.store.extractions import last_run

PROPERTIES_OFFERED = 100
PARTS = {"material": Role.POLYMER, "property": Role.PROPERTY, "value": Role.VALUE}
SIGNS = {"degC": "°C", "percent": "%", "degree": "°", "ohm": "Ω"}

blueprint = Blueprint("records", __name__, url_prefix="/records")


@blueprint.get("/")
def index() -> str:
    db = current_workspace().db
    page = requested_page()
    return render_template(
        "records/index.html",
        found=search_records(db, request.args.get("q", ""), request.args.get("property", ""), page),
        page=page,
        properties=commonest_properties(db, PROPERTIES_OFFERED),
        run=last_run(db),
        formats=WRITERS,
        evidence=_evidence,
    )


@blueprint.get("/records.<format>")
def download(format: str) -> Response:
    if format not in WRITERS:
        abort(404)
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    export_records(current_workspace().db, format, file)
    file.seek(0)
    return send_file(file, as_attachment=True, download_name=f"records.{format}")


@blueprint.app_template_filter("unit")
def _readable_unit(unit: str) -> Markup:
    for spelling, sign in SIGNS.items():
        unit = re.sub(rf"\b{spelling}\b", sign, unit)
    return scripts(re.sub(r"\*\*(-?[\d.]+)", r"^{\1}", unit).replace("*", "·"))


def _evidence(record: dict[str, Any]) -> Markup:
    ontology = current_workspace().guidelines.ontology
    offset = record["sentence_start"]
    spans = [
        Span(record[f"{part}_start"] - offset, record[f"{part}_end"] - offset, ontology.label_for(role) or part)
        for part, role in PARTS.items()
        if record[f"{part}_start"] is not None
    ]
    return highlight(record["sentence"], spans)
