"""The documents that wait for a curator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from pydantic_core import from_json

from guidelines.ontology import Ontology
from workbench.store.current_rows import VersionRow, current_versions, in_force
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


def open_cases(workspace: Workspace, round: int | None = None) -> list[Case]:
    """In import order. With a round, only the documents that were worked on in it."""
    return list(cases_after(workspace, 0, round))


def cases_after(workspace: Workspace, after: int, round: int | None = None) -> Iterator[Case]:
    ontology = workspace.guidelines.ontology
    for key, versions in current_versions(workspace.db, after, round):
        if reasons := _reasons(versions, ontology):
            yield Case(key, reasons)


def _reasons(versions: Sequence[VersionRow], ontology: Ontology) -> tuple[Reason, ...]:
    standing = in_force(versions)
    final = None if standing[0].annotator is not None else standing[0]
    # Final labels that are marked unsure leave the annotators' remarks still to be read.
    unread = standing if final and not final.unsure else versions
    drawn = [from_json(spans) for spans in {version.spans for version in standing}]
    if overlap := _overlap(drawn):
        # Two labels on the same words are one span once those labels are merged.
        drawn = [sorted({(start, end, ontology.resolve(name) or name) for start, end, name in own}) for own in drawn]
        overlap = _overlap(drawn)
    differ = any(not _alike(drawn[0], spans, ontology) for spans in drawn[1:])
    found = {
        Reason.DIFFER: differ and not final,
        Reason.OVERLAP: overlap,
        Reason.UNDECIDED: any(version.undecided for version in standing),
        Reason.REOPENED: differ and final,
        Reason.UNSURE: any(version.unsure for version in unread if version.annotator or not version.edited),
        Reason.NOTE: any(version.noted for version in unread),
        Reason.EDITED: any(version.edited for version in unread if version.annotator),
    }
    reasons = tuple(reason for reason, holds in found.items() if holds)
    return reasons or ((Reason.UNSURE,) if final and final.unsure else ())


def _overlap(drawn: list[list[tuple[int, int, str]]]) -> bool:
    return any(one[1] > other[0] for spans in drawn for one, other in pairwise(spans))


def _alike(ones: list[tuple[int, int, str]], others: list[tuple[int, int, str]], ontology: Ontology) -> bool:
    """Work from before and after a label was renamed is spelled differently, and may yet agree."""
    return len(ones) == len(others) and all(
        one == other or (one[:2] == other[:2] and ontology.resolve(one[2]) == ontology.resolve(other[2]))
        for one, other in zip(ones, others, strict=True)
    )
