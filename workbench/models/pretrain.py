"""Pretraining an encoder further on the workspace's corpus."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from sqlite_utils import Database

from annotation.progress import Progress
from guidelines.errors import UserError
from training.duplicates import NearDuplicates, fingerprint
from training.pretraining import PretrainingReport, pretrain
from training.recipes import COMPACT, FAST
from training.splitting import TRAIN
from workbench.files import write_atomically
from workbench.jobs.lock import heavy_work
from workbench.models.data import labelled_data
from workbench.models.encoders import BASE_FILE, ENCODERS_FOLDER, locate_encoder, workspace_recipe
from workbench.models.registry import unfinished_folder
from workbench.store.database import transaction
from workbench.store.splits import fix_splits, stored_splits
from workbench.workspace import Workspace

PLAN_FILE = "plan.json"
REPORT_FILE = "pretraining.json"
FEWEST_ABSTRACTS = 20


@dataclass(frozen=True)
class Pretrained:
    encoder: str
    report: PretrainingReport

    @property
    def summary(self) -> str:
        report = self.report
        return (
            f"Pretrained {self.encoder} on {report.texts:,} abstracts. Loss on {report.held_out:,} others went from "
            f"{report.loss_before:.3f} to {report.loss_after:.3f}. Next: workbench train --encoder {self.encoder}"
        )


class Plan(BaseModel):
    """Kept with the checkpoint, so that importing more abstracts does not cost an interrupted run its work."""

    settings: tuple[str, int, int, int | None]
    documents: list[int]


class StoredTexts(Sequence[str]):
    """Read as they are needed. One that has come to be held out since the run began reads as empty."""

    def __init__(self, db: Database, keys: Sequence[int], held_out: NearDuplicates[int]) -> None:
        self._db, self._keys, self._held_out = db, keys, held_out

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: Any) -> Any:
        text = _text(self._db, self._keys[index])
        return "" if self._held_out.of(fingerprint(text)) else text


def pretrain_encoder(
    workspace: Workspace,
    progress: Progress,
    encoder: str | None = None,
    epochs: int = 1,
    abstracts: int | None = None,
    seed: int = 0,
) -> Pretrained:
    """Validation and test documents, and their near-duplicates, are left out."""
    encoder = encoder or workspace.settings.training.encoder
    if encoder == FAST:
        raise UserError(f"{FAST} has no transformer to pretrain. Use --encoder {COMPACT}, or name another encoder.")
    recipe = workspace_recipe(workspace, encoder, None, seed, epochs)
    with heavy_work(workspace, "pretraining"):
        sides = stored_splits(workspace.db) | dict(labelled_data(workspace).split.sides)
        reserved = {key: side for key, side in sides.items() if side != TRAIN}
        held_out = NearDuplicates({key: fingerprint(_text(workspace.db, key)) for key in reserved})
        folder = unfinished_folder(workspace.root / ENCODERS_FOLDER, encoder)
        settings = (encoder, epochs, seed, abstracts)
        plan = _saved_plan(folder)
        if plan is None or plan.settings != settings:
            plan = Plan(settings=settings, documents=_choose(workspace.db, held_out, abstracts, seed, progress))
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            write_atomically(folder / PLAN_FILE, plan.model_dump_json())
        report = pretrain(StoredTexts(workspace.db, plan.documents, held_out), recipe, folder, progress)
        (folder / BASE_FILE).write_text(locate_encoder(workspace, encoder)[1], "utf-8")
        (folder / REPORT_FILE).write_text(report.model_dump_json(indent=2), "utf-8")
        with transaction(workspace.db):
            fix_splits(workspace.db, sides)
        home = next(path for number in count(1) if not (path := folder.with_name(f"encoder-{number}")).exists())
        folder.rename(home)
        return Pretrained(home.name, report)


def _saved_plan(folder: Path) -> Plan | None:
    path = folder / PLAN_FILE
    return Plan.model_validate_json(path.read_bytes()) if path.is_file() else None


def _choose(db: Database, held_out: NearDuplicates[int], most: int | None, seed: int, progress: Progress) -> list[int]:
    keys = [key for (key,) in db.execute("select key from corpus order by key")]
    random.Random(seed).shuffle(keys)
    progress.stage("Choosing abstracts", min(most or len(keys), len(keys)))
    chosen: list[int] = []
    for key in keys:
        if len(chosen) == most:
            break
        if not held_out.of(fingerprint(_text(db, key))):
            chosen.append(key)
        progress.advance()
    if len(chosen) < FEWEST_ABSTRACTS:
        raise UserError(
            f"Pretraining needs at least {FEWEST_ABSTRACTS} abstracts outside validation and test, and has "
            f"{len(chosen)}. Add more with `workbench import FILE`."
        )
    return chosen


def _text(db: Database, key: int) -> str:
    return str(db.execute("select text from documents where key = ?", (key,)).fetchone()[0])
