"""Which abstracts a curator is asked about, and their answers."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from guidelines.errors import UserError
from workbench.records.filters import open_filter
from workbench.store import relevance as store
from workbench.store.database import transaction
from workbench.store.relevance import Abstract
from workbench.workspace import Workspace

SAMPLE = 20_000
"""How many abstracts are looked through, so that a large corpus takes no longer."""
PREVIEWED = 2000
ANSWERS = {"yes": True, "no": False, "withdraw": None}


@dataclass(frozen=True)
class Preview:
    filter: str
    sampled: int
    dropped: list[Abstract]


def questions(workspace: Workspace, containing: str = "", skipped: Collection[int] = ()) -> Iterator[Abstract]:
    """Those on which annotators are tied, then the classifier's doubts, then others at random."""
    db, seen = workspace.db, set(skipped)

    def at_random() -> Iterator[Abstract]:
        yield from store.unmarked_sample(db, SAMPLE, containing)

    for found in at_random() if containing else chain(store.tied(db), store.unmarked_doubts(db), at_random()):
        if found.key not in seen:
            seen.add(found.key)
            yield found


def _named(workspace: Workspace, id: str) -> Abstract:
    if not (found := store.abstract_with_id(workspace.db, id)):
        raise UserError(f"There is no document {id!r}. Give its id as `workbench export` writes it.")
    return found


def mark(workspace: Workspace, ids: Sequence[str], answer: str, source: str, annotator: str | None = None) -> int:
    """How many marks it changed."""
    if answer not in ANSWERS:
        raise UserError(f"{answer!r} is no answer. Give one of {', '.join(ANSWERS)}.")
    with transaction(workspace.db):
        keys = [_named(workspace, id).key for id in ids]
        return sum(
            store.add_mark(workspace.db, key, ANSWERS[answer], annotator=annotator, source=source) for key in keys
        )


def preview(workspace: Workspace, name: str | None = None) -> Preview:
    """What a filter makes of some unmarked abstracts."""
    chosen, sample = open_filter(workspace, name), list(store.unmarked_sample(workspace.db, PREVIEWED))
    kept = chosen.keeps([found.text for found in sample])
    return Preview(chosen.name, len(sample), [found for found, keeps in zip(sample, kept, strict=True) if not keeps])
