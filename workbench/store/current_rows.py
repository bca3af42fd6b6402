"""Everybody's current versions as they are stored, since making a Span of each of half a million takes seconds."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from sqlite_utils import Database

from workbench.store.relabelling import relabelled_since


class VersionRow(NamedTuple):
    document: int
    key: int
    annotator: str | None
    spans: str
    undecided: bool
    unsure: bool
    noted: bool
    edited: bool
    """By someone other than the annotator; final labels, by a curator."""
    round: int | None
    relabels: bool


def current_versions(db: Database, after: int = 0, round: int | None = None) -> Iterator[tuple[int, list[VersionRow]]]:
    """By document key, from `after` on. With a round, only the documents that were worked on in it."""
    rows = db.conn.execute(
        """select document, coalesce(restores, key), annotator, spans, disputed != '[]', unsure, note != '',
            edited_by is not null, round, round in (select number from rounds where purpose = 'relabel')
        from current_annotations where document > :after and (:round is null or document in (
            select document from annotations where round = :round and served is not 'check'
        )) order by document""",
        {"after": after, "round": round},
    )
    for key, versions in groupby(map(VersionRow._make, rows), attrgetter("document")):
        yield key, list(versions)


def in_force(versions: Sequence[VersionRow]) -> list[VersionRow]:
    """Those that the settled labels come from. Final labels, if there are any, come first."""
    if final := next((version for version in versions if version.annotator is None), None):
        return [final, *(version for version in versions if version.round and version.key > final.key)]
    since = relabelled_since((version.round, version.key) for version in versions if version.relabels)
    return [version for version in versions if version.key >= since]
