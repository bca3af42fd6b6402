"""The people who label in Label Studio."""

from dataclasses import dataclass

from sqlite_utils import Database

from guidelines.errors import UserError


@dataclass(frozen=True)
class Annotator:
    name: str
    email: str
    active: bool = True
    project_id: int | None = None
    project_created_at: str | None = None
    guideline_version: str | None = None
    bookmark: str | None = None


def all_annotators(db: Database) -> list[Annotator]:
    return [Annotator(**row) for row in db.query("select * from annotators order by name")]


def active_annotators(db: Database) -> list[Annotator]:
    return [annotator for annotator in all_annotators(db) if annotator.active]


def find_annotator(db: Database, name: str) -> Annotator | None:
    return next((Annotator(**row) for row in db.query("select * from annotators where name = ?", [name])), None)


def require_annotator(db: Database, name: str) -> Annotator:
    """One who has not left."""
    annotator = find_annotator(db, name)
    if not annotator or not annotator.active:
        names = ", ".join(known.name for known in active_annotators(db)) or "none yet"
        raise UserError(f"There is no annotator {name} (the annotators: {names}). See `workbench annotators add`.")
    return annotator


def save_annotator(db: Database, annotator: Annotator) -> None:
    db.table("annotators").upsert(vars(annotator), pk="name")


def update_annotator(db: Database, name: str, **changes: object) -> None:
    db.table("annotators").update(name, changes)
