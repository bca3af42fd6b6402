"""The list of what import left out."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

KEPT_CHARACTERS = 5000


class Dropped(NamedTuple):
    source: str
    place: str
    title: str
    whole: bool
    """The whole row was skipped, rather than a passage taken out of its abstract."""
    reason: str
    text: str


def note_dropped(db: Database, dropped: Dropped) -> None:
    db.conn.execute(
        f"insert or replace into dropped ({', '.join(Dropped._fields)}) values (?, ?, ?, ?, ?, ?)",
        dropped._replace(text=dropped.text[:KEPT_CHARACTERS].encode(errors="replace").decode()),
    )


def dropped_counts(db: Database, reason: str = "") -> list[tuple[str, int]]:
    """Of the reasons that contain `reason`, the commonest first."""
    return db.execute(
        "select reason, count(*) from dropped group by reason having instr(lower(reason), lower(?)) order by 2 desc",
        (reason,),
    ).fetchall()


def list_dropped(db: Database, reason: str = "", limit: int = -1, offset: int = 0) -> Iterator[Dropped]:
    """Skipped rows and then passages, the latest first, of the reasons that contain `reason`."""
    rows = db.execute(
        f"""select {", ".join(Dropped._fields)} from dropped where instr(lower(reason), lower(?))
        order by whole desc, key desc limit ? offset ?""",
        (reason, limit, offset),
    )
    return (Dropped(source, place, title, bool(whole), *rest) for source, place, title, whole, *rest in rows)
