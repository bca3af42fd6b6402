"""Sending a table while it is being written."""

from collections.abc import Callable, Iterator
from contextlib import closing

from flask import Response, abort, current_app

from workbench.records.export import STREAMS, Stream
from workbench.workspace import Workspace

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
}


def stream_table(name: str, format: str, write: Callable[[Workspace], Stream]) -> Response:
    """`write` gets a workspace of its own, since the request's is closed before the last bytes are sent."""
    if format not in STREAMS:
        abort(404)
    root = current_app.config["WORKSPACE"]

    def pieces() -> Iterator[bytes]:
        with closing(Workspace(root)) as workspace, closing(write(workspace)) as stream:
            first = next(stream, b"")
            yield b""
            yield first
            yield from stream

    body = pieces()
    next(body)  # An error in the query is raised here, while it can still be shown as a page.
    headers = {"Content-Disposition": f"attachment; filename={name}.{format}"}
    return Response(body, mimetype=MEDIA_TYPES[format], headers=headers)
