"""Records for scripts and notebooks."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import pandas as pd

from workbench.records.export import exported_rows, record_columns
from workbench.search.query import Query
from workbench.search.selecting import open_search
from workbench.store.records import JSON_FIELDS, decoded
from workbench.workspace import Workspace

KINDS = {"TEXT": "str", "INTEGER": "Int64", "REAL": "float64"}


def records_frame(folder: Path, filters: Mapping[str, object]) -> pd.DataFrame:
    query = Query.parse(filters)
    with closing(Workspace(folder)) as workspace, open_search(workspace) as search:
        columns = record_columns(workspace.db)
        rows = exported_rows(workspace.db, search.select(query).ordered_keys())
        frame = pd.DataFrame((tuple(decoded(row).values()) for row in rows), columns=list(columns))
    return frame.astype({name: KINDS[kind] for name, kind in columns.items() if name not in JSON_FIELDS})
