"""Finding outliers, and papers that contradict each other."""

import json
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from annotation.progress import SILENT, Progress
from workbench.curation.queue import open_by_property
from workbench.search.query import Query
from workbench.search.selecting import open_search
from workbench.store.database import transaction
from workbench.store.record_index import material_code
from workbench.workspace import Workspace

ENOUGH_PAPERS = 5
"""With fewer, no value is the usual one, and papers can only be said to disagree."""
FAR = 3.5
"""In robust standard deviations, as Iglewicz and Hoaglin advise."""
ENOUGH_PAIRS = 10
LEAST_KELVINS, LEAST_RATIO, RATIO_IN_SMALL_CORPUS = 30.0, 1.2, 2.0
_MAD_PER_SIGMA = 0.6745


def find_doubts(workspace: Workspace, progress: Progress = SILENT) -> str:
    """Fills the queue from the published records."""
    db = workspace.db
    progress.stage("Looking for outliers and contradictions")
    by_property = _comparable_values(workspace).groupby(["property", "unit"], observed=True)
    found = [doubt for (_, unit), values in by_property for doubt in _doubts(values, unit)]
    found.sort(key=lambda doubt: -doubt[0])
    with transaction(db):
        db.execute("delete from doubts")
        db.conn.executemany(
            """insert into doubts select null, document, value_start, material, property, ?2, ?3, ?4, ?5
            from extracted where key = ?1 and material is not null""",
            (doubt[1:] for doubt in found),
        )
    return f"Records that deserve a look: {sum(open_by_property(db).values()):,}."


def _comparable_values(workspace: Workspace) -> pd.DataFrame:
    """Single values of neat materials whose names mean the same in every paper, as "P1" and "polyimide" do not."""
    db = workspace.db
    with open_search(workspace) as search:
        names = {name for (name,) in db.execute("select distinct material_normalized from extracted") if name}
        names -= {polymer.name for polymer in search.tables.polymers.polymers.values() if polymer.family}
        neat = search.select(Query(composition="neat"))
        columns = ["key", "document", "value_start", "value", "property", "unit", "material"]
        values = search.frame[columns].iloc[neat.where(neat.is_point()).rows].rename(columns={"value_start": "start"})
        values = values[values["material"].isin([material_code(name) for name in names])]
        stated = db.execute(
            """select key, conditions from extracted
            where key in (select value from json_each(?)) and conditions != '[]'""",
            (json.dumps(values["key"].tolist()),),
        )
        settings = values["key"].map({key: _setting(conditions) for key, conditions in stated}).astype("str").fillna("")
    values = values.assign(kind=values.groupby(["property", "unit", "material", settings], observed=True).ngroup())
    values = values.assign(papers=values.groupby("kind")["document"].transform("nunique"))
    return values[values["papers"] > 1]


@lru_cache(maxsize=4096)
def _setting(conditions: str) -> str:
    """Equal for 25 °C and 298.15 K."""
    parts = ("name", "value", "low", "high", "unit")
    return repr(sorted(repr([one[part] for part in parts]) for one in json.loads(conditions)))


def _doubts(values: pd.DataFrame, unit: str) -> list[tuple[Any, ...]]:
    """Rows for the table, each behind its score. A kind is one material under one set of conditions."""
    is_temperature = unit in ("degC", "K")
    if is_temperature:
        scaled, least = values["value"], LEAST_KELVINS
    else:
        # A logarithm, but for a stretch near zero, so that zero and a lost minus sign have a place on it.
        small = values["value"].abs().where(values["value"] != 0).min()
        scaled, least = np.arcsinh(values["value"] / (small / 10 if small > 0 else 1)), np.log(LEAST_RATIO)
    values = values.assign(x=scaled)
    # Each paper has one vote, however many values it reports.
    votes = values.groupby(["kind", "document"])[["x", "value"]].median()
    centres = votes.groupby("kind").median()
    spreads = votes["x"].sub(centres["x"], level="kind").abs().groupby("kind").median() / _MAD_PER_SIGMA

    many = values[values["papers"] >= ENOUGH_PAPERS]
    limits = np.maximum(FAR * many["kind"].map(spreads), least)
    many = many.assign(score=(many["x"] - many["kind"].map(centres["x"])).abs() / limits)
    found: list[tuple[Any, ...]] = [
        (one.score, one.key, one.papers, float(centres.at[one.kind, "value"]), None, None)
        for one in many[many["score"] > 1].itertuples()
    ]

    gaps = votes["x"].groupby("kind").diff().abs().dropna()
    if len(gaps) >= ENOUGH_PAIRS:
        limit = max(FAR * gaps.median() / _MAD_PER_SIGMA, least)
    else:
        limit = least if is_temperature else np.log(RATIO_IN_SMALL_CORPUS)
    few = values[values["papers"] < ENOUGH_PAPERS].sort_values("x")
    # Two papers disagree if even their closest values do.
    tops = few.drop_duplicates(["kind", "document"], keep="last").drop_duplicates("kind")
    bottoms = few.drop_duplicates(["kind", "document"]).drop_duplicates("kind", keep="last")
    pairs = tops.merge(bottoms, on="kind", suffixes=("", "2"))
    pairs = pairs.assign(score=(pairs["x2"] - pairs["x"]) / limit)
    for one in pairs[pairs["score"] > 1].itertuples():
        found.append((one.score, one.key, one.papers, one.value2, one.document2, one.start2))
        found.append((one.score, one.key2, one.papers, one.value, one.document, one.start))
    return found
