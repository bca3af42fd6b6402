"""The interface shared by dictionaries, trained models and stored labels."""

from collections.abc import Sequence
from typing import Protocol

from annotation.documents import Document, Span


class Tagger(Protocol):
    @property
    def name(self) -> str:
        """What records and suggestions cite as their origin."""

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        """For each document, its scored spans in order and without overlaps."""
