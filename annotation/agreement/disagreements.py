"""The places where annotators differ, and the kind of difference at each.

Spans that everyone drew are agreed. The others make one disagreement wherever they overlap, directly or in a chain.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from typing import NamedTuple

import numpy as np

from annotation.agreement.sheets import Panel, Sheet, Versions
from annotation.documents import Annotation, Span


class Kind(StrEnum):
    """The first that applies."""

    LABEL = "label"
    """Those who marked the place used different labels."""
    MISSED = "missed"
    """Somebody marked nothing there."""
    BOUNDARY = "boundary"
    """Everyone marked it, with the same labels, but not with the same edges."""


class Pattern(NamedTuple):
    """What like disagreements share."""

    kind: Kind
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Disagreement:
    start: int
    end: int
    kind: Kind
    labels: tuple[str, ...]
    wording: str
    """The text at issue. For a boundary, the words that only some included, with … for the part that all did."""
    readings: dict[str, tuple[Span, ...]]
    """Each annotator's contested spans here, in the order of the annotations."""


def find_disagreements(text: str, annotations: Sequence[Annotation]) -> list[Disagreement]:
    """The disagreements between these versions of one text, in reading order."""
    if len(annotations) < 2:
        return []
    labels = sorted({span.label for annotation in annotations for span in annotation.spans})
    panel = Panel(0, tuple(range(len(annotations))))
    places = Places(Sheet([panel], Versions.of(annotations, labels), {0: text}))
    return [places.disagreement(place) for place in range(len(places.panel))]


class Places:
    """The disagreements on a sheet, numbered in reading order."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._contested = np.flatnonzero(~sheet.drawn.all(axis=0))
        start, end = sheet.start[self._contested], sheet.end[self._contested]
        opens = start >= np.append(0, np.maximum.accumulate(end))[:-1]
        firsts = np.flatnonzero(opens)
        self._bounds = np.append(firsts, len(start))
        self.panel = sheet.panel[self._contested[firsts]]

        drawn = sheet.drawn[:, self._contested]
        # The stretch that somebody marked, and within it the core that lies between everyone's outermost edges.
        self._start, self._end = start[firsts], np.maximum.reduceat(end, firsts)
        self._core_start = np.minimum.reduceat(np.where(drawn, start, len(sheet.text)), firsts, axis=1).max(axis=0)
        self._core_end = np.maximum.reduceat(np.where(drawn, end, 0), firsts, axis=1).min(axis=0)

        seat, span = np.nonzero(drawn)
        place = (np.cumsum(opens) - 1)[span]
        used = np.zeros((sheet.categories, len(drawn), len(firsts)), bool)
        used[sheet.category[self._contested[span]], seat, place] = True
        marked, used_by_any = np.logical_or.reduce(used, axis=0), np.logical_or.reduce(used, axis=1)
        relabelled = (marked & (used != used_by_any[:, None]).any(axis=0)).any(axis=0)
        kind = np.select([relabelled, ~marked.all(axis=0)], [0, 1], 2)

        signatures = np.ascontiguousarray(np.vstack([kind.astype(np.uint8), np.packbits(used_by_any, axis=0)]).T)
        _, examples, self.pattern = np.unique(
            signatures.view(f"V{signatures.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        labels = sheet.versions.labels
        self.patterns = [
            Pattern(list(Kind)[kind[example]], tuple(compress(labels, used_by_any[1:, example])))
            for example in examples
        ]
        """`pattern` gives each place's position in this list."""

    def wordings(self, places: Sequence[int]) -> list[str]:
        text = self.sheet.text
        columns = (self.pattern, self._start, self._core_start, self._core_end, self._end)
        found = []
        for pattern, start, core_start, core_end, end in zip(*(own[places].tolist() for own in columns), strict=True):
            if self.patterns[pattern].kind is Kind.BOUNDARY and 0 < core_end - core_start < end - start:
                found.append(f"{text[start:core_start]}…{text[core_end:end]}")
            else:
                found.append(text[start:end])
        return found

    def disagreement(self, place: int) -> Disagreement:
        sheet, versions = self.sheet, self.sheet.versions
        panel = self.panel[place]
        offset = int(sheet.offsets[panel])
        spans = {
            span: Span(
                int(sheet.start[span]) - offset,
                int(sheet.end[span]) - offset,
                versions.labels[sheet.category[span] - 1],
            )
            for span in self._contested[self._bounds[place] : self._bounds[place + 1]]
        }
        readings = {
            versions.annotators[version]: tuple(span for number, span in spans.items() if drawn[number])
            for version, drawn in zip(sheet.seats[:, panel], sheet.drawn, strict=True)
        }
        kind, labels = self.patterns[self.pattern[place]]
        start, end = int(self._start[place]) - offset, int(self._end[place]) - offset
        return Disagreement(start, end, kind, labels, self.wordings([place])[0], readings)
