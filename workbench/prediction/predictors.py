"""Training a predictor, and asking it about new structures."""

import io
import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.plots.scales import suits_log
from workbench.prediction.features import VERSION, features
from workbench.prediction.gaussian import FOLDS, Z_95, Array, Process, cross_validate
from workbench.prediction.measurements import Measurement, Measurements
from workbench.prediction.reports import summary
from workbench.prediction.structures import RepeatUnit, read_repeat_unit
from workbench.store import prediction as store
from workbench.store.database import transaction
from workbench.workspace import Workspace

MOST = 5000
"""Structures. The work grows with the cube of their number."""
SKIPS_NAMED = 10


@dataclass(frozen=True)
class Prediction:
    smiles: str
    value: float
    low: float
    high: float
    """The ends of the 95% interval for a new measurement, widened if too few held-out values lay in theirs."""
    measured: float | None
    """What the predictor was trained on for this very structure."""
    nearest: str
    nearest_value: float
    similarity: float
    """Tanimoto's, of the fingerprints, to the nearest polymer that it was trained on."""
    unseen_elements: list[str]


def by_structure(measurements: Measurements) -> tuple[dict[RepeatUnit, list[Measurement]], list[str]]:
    """Also what was left out. Too few or too many structures are refused."""
    structures: dict[RepeatUnit, list[Measurement]] = {}
    skipped = list(measurements.skipped)
    for row in measurements.rows:
        try:
            structures.setdefault(read_repeat_unit(row.smiles), []).append(row)
        except UserError as error:
            skipped.append(f"{row.name}: {error}")
        if len(structures) > MOST:
            raise UserError(f"A Gaussian process here takes at most {MOST:,} structures. Train on a part of them.")
    measurements.require_enough(len(structures), skipped)
    return structures, skipped


def feature_blocks(units: Iterable[RepeatUnit]) -> list[Array]:
    return [np.array(block) for block in zip(*map(features, units), strict=True)]


def train_predictor(workspace: Workspace, progress: Progress, measurements: Measurements) -> int:
    """Its number. A structure counts once, with the median of its values, so it is never on both sides of a split."""
    progress.stage("Reading the structures")
    structures, skipped = by_structure(measurements)
    for reason in skipped[:SKIPS_NAMED]:
        progress.note(f"Left out. {reason}")
    values = np.array([statistics.median(row.value for row in rows) for rows in structures.values()])
    if values.min() == values.max():
        raise UserError(f"Every polymer has the value {values[0]:g}, so there is nothing to learn. Check the data.")
    log = bool(values.min() > 0) and suits_log(values, measurements.unit)
    targets, blocks = np.log10(values) if log else values, feature_blocks(structures)
    progress.stage(f"Fitting {len(values):,} structures, holding out each fifth in turn", FOLDS + 1)
    held_out = cross_validate(blocks, targets, progress=progress)
    card = measurements.model_dump(include={"property", "unit", "source"}) | {
        "structures": len(values),
        "rows": sum(map(len, structures.values())),
        "skipped": len(skipped),
        "log": log,
        "rmse": held_out.rmse,
        "baseline_rmse": held_out.baseline,
        "coverage": held_out.coverage,
        "widening": max(float(np.quantile(abs(held_out.means - targets) / held_out.deviations, 0.95)) / Z_95, 1.0),
        "kernel": Process(blocks, targets).settings,
        "features": VERSION,
        "elements": sorted({element for unit in structures for element in unit.elements}),
    }
    points = [
        {"name": "; ".join(dict.fromkeys(row.name for row in rows)), "smiles": unit.smiles, "measured": float(value)}
        | _estimate(mean, deviation, log)
        for (unit, rows), value, mean, deviation in zip(
            structures.items(), values, held_out.means, held_out.deviations, strict=True
        )
    ]
    stored = io.BytesIO()
    np.savez_compressed(stored, *blocks)
    with transaction(workspace.db):
        return store.add_predictor(workspace.db, card, points, stored.getvalue())


def train_as_job(workspace: Workspace, progress: Progress, measurements: dict[str, Any]) -> str:
    number = train_predictor(workspace, progress, Measurements(**measurements))
    return f"{summary(store.predictor_card(workspace.db, number))} It is on the Prediction page."


def predict(workspace: Workspace, number: int, smiles: Sequence[str]) -> list[Prediction]:
    units = [read_repeat_unit(one) for one in smiles]
    card, points = store.predictor_card(workspace.db, number), store.predictor_points(workspace.db, number)
    process, fingerprints = _restored(json.dumps([card, points]), store.predictor_features(workspace.db, number))
    blocks = feature_blocks(units)
    measured = {point["smiles"]: point["measured"] for point in points}
    seen = set(card["elements"])
    found = []
    for written, unit, counts, mean, deviation in zip(smiles, units, blocks[-1], *process.predict(blocks), strict=True):
        similarities = np.minimum(fingerprints, counts).sum(axis=1) / np.maximum(fingerprints, counts).sum(axis=1)
        nearest = points[int(similarities.argmax())]
        found.append(
            Prediction(
                written,
                **_estimate(mean, deviation * card["widening"], card["log"]),
                measured=measured.get(unit.smiles),
                nearest=nearest["name"],
                nearest_value=nearest["measured"],
                similarity=float(similarities.max()),
                unseen_elements=sorted(unit.elements - seen),
            )
        )
    return found


@lru_cache(maxsize=1)
def _restored(card_and_points: str, stored: bytes) -> tuple[Process, Array]:
    """The process and its polymers' fingerprints, kept for the next question, since thousands take seconds to fit."""
    card, points = json.loads(card_and_points)
    if card["features"] == VERSION:
        blocks = list(np.load(io.BytesIO(stored)).values())
    else:
        blocks = feature_blocks(read_repeat_unit(point["smiles"]) for point in points)
    values = np.array([point["measured"] for point in points])
    return Process(blocks, np.log10(values) if card["log"] else values, card["kernel"]), blocks[-1]


def _estimate(mean: float, deviation: float, log: bool) -> dict[str, Any]:
    ends = {"value": mean, "low": mean - Z_95 * deviation, "high": mean + Z_95 * deviation}
    return {name: float(10**number if log else number) for name, number in ends.items()}
