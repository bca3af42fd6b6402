"""The documents that wait for a curator.

Rows are read as they are stored, since making a Span of each of half a million would take seconds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from pydantic_core import from_json

from guidelines.ontology import Ontology
from workbench.workspace import Workspace


class Reason(StrEnum):
    DIFFER = "annotators differ"
    OVERLAP = "nested or crossing"
    UNDECIDED = "partly settled"
    REOPENED = "reopened"
    UNSURE = "unsure"
    NOTE = "note"
    EDITED = "edited by another"


@dataclass(frozen=True, slots=True)
class Case:
    key: int
    """The document's."""
    reasons: tuple[Reason, ...]


class _Version(NamedTuple):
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


def open_cases(workspace: Workspace, round: int | None = None) -> list[Case]:
    """In import order. With a round, only the documents that were worked on in it."""
    return list(cases_after(workspace, 0, round))


def cases_after(workspace: Workspace, after: int, round: int | None = None) -> Iterator[Case]:
    ontology = workspace.guidelines.ontology
    rows = workspace.db.conn.execute(
        """select document, key, annotator, spans, disputed != '[]', unsure, note != '',
            edited_by is not null, round
        from current_annotations where document > :after and (:round is null or document in (
            select document from annotations where round = :round and served is not 'check'
        )) order by document""",
        {"after": after, "round": round},
    )
    for key, versions in groupby(map(_Version._make, rows), attrgetter("document")):
        if reasons := _reasons(list(versions), ontology):
            yield Case(key, reasons)


def _reasons(versions: Sequence[_Version], ontology: Ontology) -> tuple[Reason, ...]:
    final = next((version for version in versions if version.annotator is None), None)
    edits = [version for version in versions if final and version.round and version.key > final.key]
    in_force = [final, *edits] if final else versions
    # Final labels that are marked unsure leave the annotators' remarks still to be read.
    unread = versions if final and final.unsure else in_force
    drawn = [from_json(spans) for spans in {version.spans for version in in_force}]
    differ = any(not _alike(drawn[0], spans, ontology) for spans in drawn[1:])
    found = {
        Reason.DIFFER: differ and not final,
        Reason.OVERLAP: any(one[1] > other[0] for spans in drawn for one, other in pairwise(spans)),
        Reason.UNDECIDED: any(version.undecided for version in in_force),
        Reason.REOPENED: differ and final,
        Reason.UNSURE: any(version.unsure for version in unread if version.annotator or not version.edited),
        Reason.NOTE: any(version.noted for version in unread),
        Reason.EDITED: any(version.edited for version in unread if version.annotator),
    }
    reasons = tuple(reason for reason, holds in found.items() if holds)
    return reasons or ((Reason.UNSURE,) if final and final.unsure else ())


def _alike(ones: list[tuple[int, int, str]], others: list[tuple[int, int, str]], ontology: Ontology) -> bool:
    """Work from before and after a label was renamed is spelled differently, and may yet agree."""
    return len(ones) == len(others) and all(
        one == other or (one[:2] == other[:2] and ontology.resolve(one[2]) == ontology.resolve(other[2]))
        for one, other in zip(ones, others, strict=True)
    )
