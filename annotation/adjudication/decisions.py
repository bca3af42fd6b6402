"""What of a curator's earlier work still stands, and where else a decision fits.

A curator's work is an Annotation whose `disputed` stretches are the conflicts still open. Inside those, its spans
are the ones that stand meanwhile, such as a majority's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from annotation.adjudication.conflicts import Conflict, Spans, tangled
from annotation.documents import Annotation, Span

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Change:
    """Somebody's work that the curator has not seen, with the same work as the curator did see it."""

    now: Annotation
    before: Annotation | None


def carry_over(
    work: Annotation, changes: Sequence[Change], conflicts: Sequence[Conflict], otherwise: Annotation
) -> Annotation:
    """`work`, reopened wherever a change goes against it. Where it is open, `otherwise` stands in.

    The conflicts must have been found with `work` and the changed versions among the versions.
    """
    undone, still_open = [], []
    for conflict in conflicts:
        stretch = conflict.start, conflict.end
        decided = spans_at(work.spans, stretch)
        if touches(work.disputed, stretch):
            undone.append(stretch)
            if touches(otherwise.disputed, stretch):
                still_open.append(stretch)
        elif tangled(decided) or any(_goes_against(change, decided, stretch) for change in changes):
            undone.append(stretch)
            still_open.append(stretch)
    spans = [span for span in work.spans if not touches(undone, (span.start, span.end))]
    spans += [span for span in otherwise.spans if touches(undone, (span.start, span.end))]
    return Annotation(None, tuple(sorted(spans)), disputed=tuple(still_open))


def _goes_against(change: Change, decided: Spans, stretch: Stretch) -> bool:
    now = spans_at(change.now.spans, stretch)
    if now == decided or touches(change.now.disputed, stretch):
        return False
    before = change.before
    return before is None or touches(before.disputed, stretch) or now != spans_at(before.spans, stretch)


@dataclass(frozen=True)
class Precedent:
    """The spans that a curator chose for a conflict. They may reach beyond it."""

    text: str
    conflict: Stretch
    spans: Spans

    @property
    def wording(self) -> str:
        return self.text[slice(*self.conflict)]

    def like_places(self, text: str, work: Annotation) -> dict[Stretch, Spans]:
        """The open conflicts with the same wording, each with the spans that it would get."""
        start = min([self.conflict[0], *(span.start for span in self.spans)])
        end = max([self.conflict[1], *(span.end for span in self.spans)])
        taken = [*work.disputed, *((span.start, span.end) for span in work.spans)]
        places = {}
        for place in work.disputed:
            shift = place[0] - self.conflict[0]
            reach = start + shift, end + shift
            if text[slice(*place)] != self.wording or reach[0] < 0 or text[slice(*reach)] != self.text[start:end]:
                continue
            if not touches(taken, (reach[0], place[0])) and not touches(taken, (place[1], reach[1])):
                taken.append(reach)
                places[place] = tuple(replace(one, start=one.start + shift, end=one.end + shift) for one in self.spans)
        return places


def decide(work: Annotation, places: dict[Stretch, Spans]) -> Annotation:
    """`work` with these open conflicts settled."""
    spans = [span for span in work.spans if not touches(places, (span.start, span.end))]
    spans += [span for chosen in places.values() for span in chosen]
    still_open = tuple(stretch for stretch in work.disputed if stretch not in places)
    return replace(work, spans=tuple(sorted(spans)), disputed=still_open)


def spans_at(spans: Iterable[Span], stretch: Stretch) -> Spans:
    start, end = stretch
    return tuple(sorted(span for span in spans if span.start < end and start < span.end))


def touches(stretches: Iterable[Stretch], stretch: Stretch) -> bool:
    """An empty stretch touches nothing."""
    start, end = stretch
    return start < end and any(first < end and start < last for first, last in stretches)
