"""A model's spans under other names for its labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from annotation.documents import Document, Span
from annotation.tagger import Tagger


def relabel(spans: Iterable[Span], labels: Mapping[str, str]) -> list[Span]:
    return [
        span if labels[span.label] == span.label else replace(span, label=labels[span.label])
        for span in spans
        if span.label in labels
    ]


@dataclass(frozen=True)
class Relabelled:
    inner: Tagger
    labels: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.inner.name

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [relabel(spans, self.labels) for spans in self.inner.tag(documents)]
