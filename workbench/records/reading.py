"""From a batch of documents to their records. Touches no database, so it can run anywhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.documents import Document, Span
from annotation.tagger import Tagger
from extraction.extractor import Extractor
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from workbench.records.filters import FILTERS
from workbench.store.extractions import Reading
from workbench.store.labels import dump_spans
from workbench.store.records import record_row


@dataclass(frozen=True)
class Source:
    """Where a document's spans come from."""

    name: str
    stamp: str
    """Changes whenever the spans would."""


@dataclass(frozen=True)
class Pending:
    key: int
    document: Document
    source: Source | None
    """None when only labels are wanted and it has none."""
    spans: Sequence[Span] | None
    """Known already, from labels or from an earlier run."""


@dataclass
class Reader:
    guidelines: Guidelines
    load_tagger: Callable[[], Tagger]
    filter: str
    rules: str

    @cached_property
    def _tagger(self) -> Tagger:
        return self.load_tagger()

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self.guidelines)

    def read(self, batch: Sequence[Pending]) -> list[Reading]:
        """A document that raises an error is marked as failed, and does not take its batch with it."""
        keep = FILTERS[self.filter]
        wanted = {found.key for found in batch if found.source and keep(found.document.text, self.guidelines.ontology)}
        untagged = [found for found in batch if found.key in wanted and found.spans is None]
        # Loaded here, so that a broken model or table stops the run instead of failing every document.
        extractor, tag = self._extractor, self._tagger.tag if untagged else lambda _: []
        try:
            tagged = dict(
                zip((found.key for found in untagged), tag([found.document for found in untagged]), strict=True)
            )
            return [
                self._reading(extractor, found, tagged.get(found.key, found.spans), found.key in wanted)
                for found in batch
            ]
        except UserError:
            raise
        except Exception as error:
            if len(batch) > 1:
                return [reading for found in batch for reading in self.read([found])]
            return [Reading(batch[0].key, "", self.rules, "failed", f"{type(error).__name__}: {error}")]

    def _reading(self, extractor: Extractor, found: Pending, spans: Sequence[Span] | None, wanted: bool) -> Reading:
        if found.source is None:
            return Reading(found.key, "", self.rules, "unlabelled")
        stored = None if spans is None else dump_spans(spans)
        if not wanted or spans is None:
            return Reading(found.key, found.source.stamp, self.rules, "filtered", spans=stored)
        rows = [record_row(record, found.source.name) for record in extractor.extract(found.document.text, spans)]
        return Reading(found.key, found.source.stamp, self.rules, "read", spans=stored, rows=rows)
