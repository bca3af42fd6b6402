"""The stretches of a text that need a decision, and the readings to choose from at each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from annotation.agreement.disagreements import find_disagreements
from annotation.documents import Annotation, Span

OVERLAP = "overlap"
UNDECIDED = "undecided"
MOST_WAYS_TO_UNTANGLE = 4

Spans = tuple[Span, ...]


@dataclass
class Reading:
    """Spans that do not overlap; none at all for "not an entity"."""

    spans: Spans
    held_by: list[int] = field(default_factory=list)
    """Positions among the versions."""
    part_of: list[int] = field(default_factory=list)
    """The versions that hold these spans among others that overlap them."""


@dataclass(frozen=True)
class Conflict:
    start: int
    end: int
    kind: str
    """OVERLAP, UNDECIDED or a kind of disagreement."""
    drawn: tuple[Spans, ...]
    """What each version has here."""
    abstaining: frozenset[int]
    """The versions that leave it undecided."""

    @property
    def readings(self) -> list[Reading]:
        """The best supported first."""
        found: dict[Spans, Reading] = {(): Reading(())}
        for position, spans in enumerate(self.drawn):
            if tangled(spans):
                for way in islice(_untangled(spans), MOST_WAYS_TO_UNTANGLE):
                    found.setdefault(way, Reading(way)).part_of.append(position)
            elif spans or position not in self.abstaining:
                reading = found.setdefault(spans, Reading(spans))
                if position not in self.abstaining:
                    reading.held_by.append(position)
        return sorted(found.values(), key=lambda one: (-len(one.held_by), -len(one.part_of), not one.spans, one.spans))


def find_conflicts(text: str, versions: Sequence[Annotation]) -> list[Conflict]:
    """In reading order. Every span outside them is in all versions and overlaps no other."""
    kinds = {
        found.start: found.kind
        for found in find_disagreements(text, [Annotation(None, version.spans) for version in versions])
    }
    conflicts = []
    for marks in _clusters(versions):
        drawn = tuple(
            tuple(sorted({span for _, _, owner, span in marks if span and owner == position}))
            for position in range(len(versions))
        )
        abstaining = frozenset(owner for _, _, owner, span in marks if span is None)
        disagreement = next((kinds[start] for start, *_ in marks if start in kinds), None)
        kind = OVERLAP if any(map(tangled, drawn)) else disagreement or (UNDECIDED if abstaining else None)
        if kind:
            conflicts.append(Conflict(marks[0][0], max(end for _, end, _, _ in marks), kind, drawn, abstaining))
    return conflicts


def has_majority(conflict: Conflict, versions: Sequence[Annotation]) -> bool:
    """Whether most annotators with an opinion, and at least two, hold the first reading.

    Final labels are no vote, but no majority overrules them: there the curator must look.
    """
    deciding = set(range(len(versions))) - conflict.abstaining
    voters = {position for position in deciding if versions[position].annotator is not None}
    holders = set(conflict.readings[0].held_by)
    return deciding - voters <= holders and len(holders & voters) > max(len(voters) / 2, 1)


_Mark = tuple[int, int, int, Span | None]
"""Start, end, the version's position, and the span; None for an undecided stretch."""


def _clusters(versions: Sequence[Annotation]) -> list[list[_Mark]]:
    marks: list[_Mark] = []
    for position, version in enumerate(versions):
        marks += [(span.start, span.end, position, span) for span in version.spans]
        marks += [(start, end, position, None) for start, end in version.disputed]
    clusters: list[list[_Mark]] = []
    reach = 0
    for mark in sorted(marks, key=lambda mark: mark[:2]):
        if mark[0] >= reach:
            clusters.append([])
        clusters[-1].append(mark)
        reach = max(reach, mark[1])
    return clusters


def tangled(ordered: Spans) -> bool:
    return any(one.end > other.start for one, other in pairwise(ordered))


def _untangled(ordered: Spans) -> Iterator[Spans]:
    """Ways to keep some of the spans, such that none overlap and no other could be added. The longest come first."""
    by_length = sorted(ordered, key=lambda span: span.start - span.end)
    offered: set[Span] = set()
    for first in by_length:
        if first not in offered:
            kept = [first]
            for span in by_length:
                if not any(map(span.overlaps, kept)):
                    kept.append(span)
            offered.update(kept)
            yield tuple(sorted(kept))
