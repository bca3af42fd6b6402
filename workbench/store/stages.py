"""The stages of each round: how far they have come, what came of them, and their logs."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from sqlite_utils import Database

from workbench.store.database import now

Name = Literal["select", "annotate", "agreement", "adjudicate", "train", "compare", "extract"]
State = Literal["ahead", "queued", "running", "waiting", "done", "skipped", "failed", "interrupted"]
"""The last is never stored: it stands for a stage that is queued or running, but whose process has died."""

NAMES: tuple[Name, ...] = get_args(Name)
AFTER_TRAINING: tuple[Name, ...] = ("compare", "extract")


@dataclass(frozen=True)
class Stage:
    name: Name
    state: State = "ahead"
    changed_at: str | None = None
    outcome: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)

    @property
    def broken(self) -> bool:
        return self.state in ("failed", "interrupted")


def stored_stages(db: Database, round: int) -> dict[Name, Stage]:
    rows = db.execute("select name, state, changed_at, outcome, figures from stages where round = ?", (round,))
    return {name: Stage(name, state, at, outcome, json.loads(figures)) for name, state, at, outcome, figures in rows}


def figures_by_round(db: Database, name: Name) -> dict[int, dict[str, Any]]:
    """Of the rounds in which this stage is done, in the order of that: a relabelling can overtake a round."""
    rows = db.execute(
        "select round, figures from stages where name = ? and state = 'done' order by changed_at, round", (name,)
    )
    return {round: json.loads(figures) for round, figures in rows}


def set_stage(db: Database, rounds: Collection[int], stage: Stage) -> None:
    db.conn.executemany(
        """insert into stages (round, name, state, changed_at, outcome, figures) values (?1, ?2, ?3, ?4, ?5, ?6)
        on conflict do update set state = ?3, changed_at = ?4, outcome = ?5, figures = ?6""",
        ((round, stage.name, stage.state, now(), stage.outcome, json.dumps(stage.figures)) for round in rounds),
    )


def add_to_log(db: Database, rounds: Collection[int], name: Name, text: str) -> None:
    db.conn.executemany(
        "update stages set log = log || ? where round = ? and name = ?",
        ((text, round, name) for round in rounds),
    )


def stage_logs(db: Database, round: int) -> dict[Name, str]:
    logs = dict(db.execute("select name, log from stages where round = ? and log != ''", (round,)).fetchall())
    return {name: logs[name] for name in NAMES if name in logs}


def mark_delivered(db: Database) -> None:
    """Any exchange with Label Studio completes a selection that was dealt and then failed to get there."""
    db.execute(
        """update stages set state = 'done', changed_at = ?, outcome = 'The round is in Label Studio.'
        where name = 'select' and state != 'done' and exists (select 1 from assignments where round = stages.round)""",
        (now(),),
    )


def forget_unfinished(db: Database, round: int, outcome: str = "") -> None:
    """Where an earlier attempt to finish the round had stopped. Its log stays."""
    db.execute(
        """update stages set state = ?, outcome = ?
        where round = ? and name != 'select' and state not in ('done', 'skipped')""",
        ("skipped" if outcome else "ahead", outcome, round),
    )


def supersede_afterwork(db: Database, outcome: str) -> None:
    """What earlier rounds still had to do with their models, now that there is a newer one."""
    db.execute(
        """update stages set state = 'skipped', changed_at = ?, outcome = ?
        where name in (?, ?) and state not in ('done', 'skipped')""",
        (now(), outcome, *AFTER_TRAINING),
    )
