"""How much work it is to turn suggestions into the right spans."""

from collections.abc import Sequence

from annotation.documents import LabelledDocument, Span
from training.scoring import entities


def edits_needed(document: LabelledDocument, suggested: Sequence[Span]) -> int:
    """Drawing, deleting, resizing or relabelling a span is one edit each."""
    right, offered = entities(document, suggested)
    missing, wrong = sorted(right - offered), sorted(offered - right)
    edits = len(missing) + len(wrong)
    for span in missing:
        if near := next((other for other in wrong if _one_edit_apart(span, other)), None):
            wrong.remove(near)
            edits -= 1
    return edits


def _one_edit_apart(span: Span, other: Span) -> bool:
    return span.overlaps(other) and (span.label == other.label or (span.start, span.end) == (other.start, other.end))
