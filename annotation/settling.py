"""From several people's versions of a document to the one that is taught."""

from collections import Counter
from collections.abc import Iterable, Sequence

from annotation.documents import Annotation, Document, LabelledDocument, Span


def settle(document: Document, annotations: Sequence[Annotation]) -> LabelledDocument:
    """Final labels if there are any, else the spans of a strict majority.

    Text is outside when a strict majority left it so. The rest is disputed, as are nested and crossing spans.
    """
    final = [annotation for annotation in annotations if annotation.annotator is None]
    voters = final[-1:] or annotations
    versions = [set(annotation.spans) for annotation in voters]
    votes = Counter(span for version in versions for span in version)
    carried = sorted(span for span, count in votes.items() if 2 * count > len(versions))
    spans = tuple(_free_of_overlaps(carried))
    if len(spans) == len(votes) and not any(voter.disputed for voter in voters):
        return LabelledDocument(document.id, document.text, spans)
    marked = Counter(position for voter in voters for position in _positions(voter.spans, voter.disputed))
    doubtful = {position for position, count in marked.items() if 2 * count >= len(versions)} - _positions(spans)
    return LabelledDocument(document.id, document.text, spans, _stretches(doubtful))


def _free_of_overlaps(ordered: Sequence[Span]) -> Iterable[Span]:
    reach = 0
    for position, span in enumerate(ordered):
        runs_into_next = position + 1 < len(ordered) and ordered[position + 1].start < span.end
        if span.start >= reach and not runs_into_next:
            yield span
        reach = max(reach, span.end)


def _positions(spans: Iterable[Span], stretches: Iterable[tuple[int, int]] = ()) -> set[int]:
    stretches = [*stretches, *((span.start, span.end) for span in spans)]
    return {position for start, end in stretches for position in range(start, end)}


def _stretches(positions: set[int]) -> tuple[tuple[int, int], ...]:
    starts = sorted(position for position in positions if position - 1 not in positions)
    ends = sorted(position + 1 for position in positions if position + 1 not in positions)
    return tuple(zip(starts, ends, strict=True))
