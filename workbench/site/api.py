"""The search as JSON."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response, request, url_for

from workbench.records.export import public_fields, record_columns
from workbench.search.query import Options, Query, option
from workbench.search.selecting import open_search
from workbench.search.summaries import records_per_property
from workbench.site.context import current_workspace
from workbench.site.paging import LAST_PAGE, arguments_without, page_address
from workbench.site.records import download
from workbench.store.extractions import last_run

blueprint = Blueprint("api", __name__, url_prefix="/api")


@dataclass(frozen=True)
class Paging(Options):
    page: int = option("Counted from 1.", 1, ge=1, le=LAST_PAGE)
    per_page: int = option("Rows on a page.", 100, ge=1, le=1000)

    @property
    def bounds(self) -> tuple[int, int]:
        return (self.page - 1) * self.per_page, self.page * self.per_page


@blueprint.get("/records")
def records() -> dict[str, Any]:
    query, paging = _requested()
    workspace = current_workspace()
    with open_search(workspace) as search:
        found, columns = search.select(query), record_columns(workspace.db)
        rows = [
            public_fields(row, columns)
            | {"evidence": url_for("records.evidence", document=row["document"], start=row["value_start"])}
            for row in found.records(*paging.bounds)
        ]
        return _page(paging, len(found)) | {"records": rows}


@blueprint.get("/records.<format>")
def all_records(format: str) -> Response:
    return download(format)


@blueprint.get("/properties")
def properties() -> dict[str, Any]:
    query, paging = _requested()
    with open_search(current_workspace()) as search:
        table = records_per_property(search.select(query))
        return _page(paging, len(table)) | {"properties": table.iloc[slice(*paging.bounds)].to_dict("records")}


def _requested() -> tuple[Query, Paging]:
    return Query.parse(arguments_without(*Paging.names())), Paging.parse(
        {name: request.args.get(name) for name in Paging.names()}
    )


def _page(paging: Paging, total: int) -> dict[str, Any]:
    run = last_run(current_workspace().db)
    return {
        "total": total,
        "page": paging.page,
        "per_page": paging.per_page,
        "next": request.path + page_address(paging.page + 1) if paging.bounds[1] < total else None,
        "run": run and run["number"],
    }
