"""What changed between two runs: records added, lost and altered."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.store.extractions import finished_runs
from workbench.store.records import decoded

ADDED, LOST, ALTERED = KINDS = ("added", "lost", "altered")
RUNS_KEPT = 10
"""Older runs keep their counts only."""


class Version(NamedTuple):
    """What a record says, and where. Its confidence and model change with every model, and do not count."""

    material: str | None
    material_normalized: str | None
    property: str
    value: float | None
    low: float | None
    high: float | None
    uncertainty: float | None
    qualifier: str | None
    unit: str | None
    flag: str | None
    composition: str
    components: str
    conditions: str
    value_text: str
    value_start: int
    value_end: int


_SAYS = Version._fields.index("value_text")


class Change(NamedTuple):
    document: int
    earlier: Version | None
    later: Version | None

    @property
    def kind(self) -> str:
        return ALTERED if self.earlier and self.later else ADDED if self.later else LOST

    @property
    def record(self) -> Version:
        found = self.later or self.earlier
        assert found
        return found

    @property
    def differences(self) -> dict[str, tuple[Any, Any]]:
        """Each altered field, before and after."""
        fields = zip(Version._fields[:_SAYS], self.earlier or (), self.later or (), strict=False)
        return {name: (before, after) for name, before, after in fields if before != after}

    @property
    def told(self) -> list[str]:
        return [
            f"{name.replace('_', ' ')}: {_in_words(name, before)} → {_in_words(name, after)}"
            for name, (before, after) in self.differences.items()
        ]

    def as_json(self) -> dict[str, Any]:
        sides = {"earlier": self.earlier, "later": self.later}
        return {name: version and decoded(version._asdict()) for name, version in sides.items()}


def _in_words(name: str, cell: Any) -> str:
    if name == "components":
        cell = ", ".join(" ".join(filter(None, (part["amount"], part["material"]))) for part in json.loads(cell))
    elif name == "conditions":
        cell = ", ".join(part["text"] for part in json.loads(cell))
    return "none" if cell in (None, "") else f"{cell:g}" if isinstance(cell, float) else str(cell)


def log_changes(db: Database, run: int) -> Counter[str]:
    """Call it before the run is published, while the rows that it replaces are still there."""
    if run == 1:
        return Counter(added=db.execute("select count(*) from extracted where review is not 'overruled'").fetchone()[0])

    def rows(column: str, is_later: bool) -> Iterator[tuple[int, bool, Version]]:
        found = db.execute(
            f"""select document, {", ".join(Version._fields)} from extracted
            where {column} = ? and review is not 'overruled' order by document, value_start, key""",
            (run,),
        )
        return ((row[0], is_later, Version._make(row[1:])) for row in found)

    changes = _changes(merge(rows("removed_in", False), rows("added_in", True), key=itemgetter(0)))
    db.conn.executemany(
        "insert into record_changes (run, document, kind, earlier, later) values (?, ?, ?, ?, ?)",
        ((run, found.document, found.kind, _dump(found.earlier), _dump(found.later)) for found in changes),
    )
    # Not `select distinct`: in such a subquery, SQLite 3.40 ignores the offset.
    db.execute(
        """delete from record_changes
        where run <= (select run from record_changes group by run order by run desc limit 1 offset ?)""",
        (RUNS_KEPT,),
    )
    counts = db.execute("select kind, count(*) from record_changes where run = ? group by kind", (run,))
    return Counter(dict(counts.fetchall()))


def changes_in(db: Database, run: int, kind: str, limit: int, offset: int) -> list[Change]:
    rows = db.execute(
        "select document, earlier, later from record_changes where run = ? and kind = ? order by key limit ? offset ?",
        (run, kind, limit, offset),
    )
    return [Change(document, _load(earlier), _load(later)) for document, earlier, later in rows]


def changes_between(db: Database, since: int | None = None, until: int | None = None) -> Iterator[Change]:
    """By default, what the last run changed. A change that a later run has undone is none."""
    runs = {run.run: run for run in finished_runs(db)}
    if len(runs) < 2:
        raise UserError("There are not yet two runs of `workbench extract` to compare.")
    until = until or max(runs)
    since = since or until - 1
    if not (since in runs and until in runs and since < until):
        raise UserError(f"Name an earlier and a later run, from 1 to {max(runs)}. `workbench runs list` shows them.")
    for run in (runs[number] for number in range(until, since, -1)):
        logged = db.execute("select 1 from record_changes where run = ? limit 1", (run.run,)).fetchone()
        if run.added + run.lost + run.altered and not logged:
            raise UserError(f"The changes of run {run.run} are no longer kept. Compare from run {run.run} on.")
    rows = db.execute(
        "select document, run, earlier, later from record_changes where run > ? and run <= ? order by document, key",
        (since, until),
    )
    return (
        Change(document, *pair) for document, steps in groupby(rows, itemgetter(0)) for pair in _pairs(*_ends(steps))
    )


def _ends(steps: Iterable[tuple[int, int, str | None, str | None]]) -> tuple[list[Version], list[Version]]:
    """One document's changed records, before the first of these runs and after the last.

    What a run found need not be what the one before left, since synonyms rename records in between.
    """
    first: list[Version] = []
    last: list[Version] = []
    for _, theirs in groupby(steps, itemgetter(1)):
        sides = [(_load(earlier), _load(later)) for *_, earlier, later in theirs]
        found = [earlier for earlier, _ in sides if earlier]
        _take_pairs(last, found, _same_words, _same_material)
        first += found
        last += [later for _, later in sides if later]
    return first, last


def _changes(rows: Iterable[tuple[int, bool, Version]]) -> Iterator[Change]:
    for document, theirs in groupby(rows, itemgetter(0)):
        earlier: list[Version] = []
        later: list[Version] = []
        for _, is_later, version in theirs:
            (later if is_later else earlier).append(version)
        if earlier != later:
            yield from (Change(document, *pair) for pair in _pairs(earlier, later))


def _pairs(earlier: Sequence[Version], later: Sequence[Version]) -> Iterator[tuple[Version | None, Version | None]]:
    """Records of one value in the text are one record. Where a value has several, like goes with like."""
    gone, come = list(earlier), list(later)
    yield from (
        pair for pair in _take_pairs(gone, come, _same_words, _same_material, _overlap) if not _same_words(*pair)
    )
    yield from ((old, None) for old in gone)
    yield from ((None, new) for new in come)


def _take_pairs(
    gone: list[Version], come: list[Version], *tests: Callable[[Version, Version], bool]
) -> list[tuple[Version, Version]]:
    """Out of both lists, those with one value in the text that pass a test. The strictest test comes first."""
    pairs = []
    for alike in tests:
        for old in list(gone):
            if new := next((new for new in come if _overlap(old, new) and alike(old, new)), None):
                gone.remove(old)
                come.remove(new)
                pairs.append((old, new))
    return pairs


def _same_words(one: Version, other: Version) -> bool:
    return one[:_SAYS] == other[:_SAYS]


def _same_material(one: Version, other: Version) -> bool:
    return one.material == other.material


def _overlap(one: Version, other: Version) -> bool:
    return one.value_start < other.value_end and other.value_start < one.value_end


def _dump(version: Version | None) -> str | None:
    return json.dumps(version, ensure_ascii=False) if version else None


def _load(stored: str | None) -> Version | None:
    return Version._make(json.loads(stored)) if stored else None
