"""Documents and the spans on them. Offsets count code points, and `end` is exclusive."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int
    label: str
    score: float = field(default=1.0, compare=False)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str


@dataclass(frozen=True, slots=True)
class LabelledDocument(Document):
    """A document with its settled labels, which do not overlap."""

    spans: tuple[Span, ...]
    disputed: tuple[tuple[int, int], ...] = ()
    """Stretches of text that are neither an entity nor known to be outside one."""


@dataclass(frozen=True, slots=True)
class Annotation:
    """One person's version of one document, as they drew it: spans may nest or cross."""

    annotator: str | None
    """None for final labels, which stand above every annotator's."""
    spans: tuple[Span, ...]
    unsure: bool = False
    note: str = ""
    seconds: float | None = None
    disputed: tuple[tuple[int, int], ...] = ()
    """Stretches left undecided, as in exported settled labels."""
