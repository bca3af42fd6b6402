"""Finding outliers, and papers that contradict each other."""

import json
from collections.abc import Iterator
from functools import lru_cache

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

Scored = tuple[float, int, int, float, int | None, int | None]
"""How far past its limit a record is, its key, and then the last four columns of `doubts`."""


def find_doubts(workspace: Workspace, progress: Progress = SILENT) -> str:
    """Fills the queue from the published records."""
    db = workspace.db
    progress.stage("Looking for outliers and contradictions")
    values = _scaled(_comparable_values(workspace))
    # Each paper has one vote, however many values it reports.
    votes = values.groupby(["kind", "document"])[["x", "value", "measure"]].median()
    found = sorted([*_outliers(values, votes), *_contradictions(values, votes)], key=lambda doubt: -doubt[0])
    with transaction(db):
        db.execute("delete from doubts")
        db.conn.executemany(
            """insert into doubts select null, document, value_start, material, property, ?2, ?3, ?4, ?5
            from extracted where key = ?1 and material is not null""",
            (doubt[1:] for doubt in found),
        )
    return f"Records that deserve a look: {sum(open_by_property(db).values()):,}."


def _comparable_values(workspace: Workspace) -> pd.DataFrame:
    """Single values of neat materials whose names mean the same in every paper, as "P1" and "polyimide" do not.

    A kind is one property of one material under one set of conditions.
    """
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


def _scaled(values: pd.DataFrame) -> pd.DataFrame:
    """With `x`, on which distances are measured, and the least distance that deserves a look."""
    measure = values.groupby(["property", "unit"], observed=True).ngroup()
    is_temperature = values["unit"].isin(["degC", "K"])
    # A logarithm, but for a stretch near zero, so that zero and a lost minus sign have a place on it.
    smallest = values["value"].abs().where(values["value"] != 0).groupby(measure).transform("min").fillna(1)
    return values.assign(
        measure=measure,
        x=values["value"].where(is_temperature, np.arcsinh(values["value"] / (smallest / 10))),
        least=np.where(is_temperature, LEAST_KELVINS, np.log(LEAST_RATIO)),
        least_if_few=np.where(is_temperature, LEAST_KELVINS, np.log(RATIO_IN_SMALL_CORPUS)),
    )


def _outliers(values: pd.DataFrame, votes: pd.DataFrame) -> Iterator[Scored]:
    centres = votes.groupby("kind").median()
    spreads = (votes["x"] - votes["x"].groupby("kind").transform("median")).abs().groupby("kind").median()
    many = values[values["papers"] >= ENOUGH_PAPERS]
    limits = np.maximum(FAR * many["kind"].map(spreads) / _MAD_PER_SIGMA, many["least"])
    scores = (many["x"] - many["kind"].map(centres["x"])).abs() / limits
    many = many.assign(score=scores, median=many["kind"].map(centres["value"]))
    for one in many[many["score"] > 1].itertuples():
        yield one.score, one.key, one.papers, one.median, None, None


def _contradictions(values: pd.DataFrame, votes: pd.DataFrame) -> Iterator[Scored]:
    """Two papers disagree if even their closest values are further apart than papers usually are on that property."""
    gaps = votes["x"].groupby("kind").diff().abs().groupby(votes["measure"].astype(int))
    usual = gaps.median().where(gaps.count() >= ENOUGH_PAIRS)
    few = values[values["papers"] < ENOUGH_PAPERS].sort_values("x")
    tops = few.drop_duplicates(["kind", "document"], keep="last").drop_duplicates("kind")
    bottoms = few.drop_duplicates(["kind", "document"]).drop_duplicates("kind", keep="last")
    pairs = tops.merge(bottoms, on="kind", suffixes=("", "2"))
    limits = np.maximum(FAR * pairs["measure"].map(usual) / _MAD_PER_SIGMA, pairs["least"])
    pairs = pairs.assign(score=(pairs["x2"] - pairs["x"]) / limits.fillna(pairs["least_if_few"]))
    for one in pairs[pairs["score"] > 1].itertuples():
        yield one.score, one.key, one.papers, one.value2, one.document2, one.start2
        yield one.score, one.key2, one.papers, one.value, one.document, one.start
