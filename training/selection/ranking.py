"""Ranking abstracts in two passes: the dictionaries read all of them, and the model as many as there is time for."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from annotation.documents import Document, LabelledDocument, Span
from annotation.progress import SILENT, Progress
from annotation.tagger import Tagger
from training.lattice_tagger import LatticeTagger
from training.relabelling import Relabelled, relabel
from training.selection.names import DEFAULT, RANDOM, UNCERTAINTY
from training.selection.strategies import (
    ByLot,
    Candidate,
    Choice,
    DictionaryCoverage,
    DoubtCoverage,
    Pool,
    Strategy,
    Uncertainty,
)

PASSES: dict[str, tuple[type[Strategy], type[Strategy]]] = {
    DEFAULT: (DictionaryCoverage, DoubtCoverage),
    UNCERTAINTY: (DictionaryCoverage, Uncertainty),
    RANDOM: (ByLot, ByLot),
}
MOST_FOR_THE_MODEL = 2000
CHARACTERS_READ = 5000
"""A longer text is judged by its beginning, so that no single one can take all the time."""
SMALLEST_BATCH, LARGEST_BATCH = 2, 128
LIKELY = 0.25


@dataclass(frozen=True)
class Ranking:
    strategy: str
    dictionary: Tagger
    model: Tagger | None
    labelled: Sequence[LabelledDocument]
    fits: Callable[[str, Sequence[Span]], bool] = lambda text, spans: True
    """Whether a text with these spans is wanted at all."""
    aimed_label: str | None = None

    def ranked(
        self, texts: Mapping[int, str], progress: Progress = SILENT, deadline: float = math.inf
    ) -> Iterator[Choice]:
        """The best first. `texts` come in random order, and the model stops reading at the monotonic `deadline`."""
        first_pass, second_pass = PASSES[self.strategy]
        fitting, others = [], []
        progress.stage("Reading abstracts with the dictionaries", len(texts))
        for key, text in texts.items():
            (hits,) = self.dictionary.tag([Document("", text[:CHARACTERS_READ])])
            candidate = Candidate(key, text[:CHARACTERS_READ], hits)
            if self.fits(text, hits):
                fitting.append(candidate)
            else:
                others.append(candidate)
            progress.advance()
        by_dictionary = first_pass(self._pool(fitting)).ranked()
        if self.model and time.monotonic() < deadline:
            # The model may see in the others what the dictionaries do not know.
            queue = islice(chain((choice.candidate for choice in by_dictionary), others), MOST_FOR_THE_MODEL)
            progress.stage(f"Reading abstracts with {self.model.name}", min(len(texts), MOST_FOR_THE_MODEL))
            read = list(_read(self.model, queue, progress, deadline))
            if len(read) < min(len(texts), MOST_FOR_THE_MODEL):
                progress.note(
                    f"{self.model.name} had time to read {len(read):,} abstracts, the best by the dictionaries."
                )
            known = {candidate.key for candidate in fitting}
            wanted = [found for found in read if found.key in known or self.fits(found.text, _likely(found.spans))]
            yield from second_pass(self._pool(wanted)).ranked()
        yield from by_dictionary

    def _pool(self, candidates: Sequence[Candidate]) -> Pool:
        return Pool(candidates, self.labelled, self.aimed_label)


def _read(model: Tagger, queue: Iterator[Candidate], progress: Progress, deadline: float) -> Iterator[Candidate]:
    """Batches grow while they are quick: small ones would slow a small model, and a large one would overrun."""
    size = SMALLEST_BATCH
    while (began := time.monotonic()) < deadline and (batch := list(islice(queue, size))):
        found = possible_spans(model, [Document("", candidate.text) for candidate in batch])
        yield from (replace(candidate, spans=spans) for candidate, spans in zip(batch, found, strict=True))
        progress.advance(len(batch))
        if time.monotonic() - began < 1:
            size = min(2 * size, LARGEST_BATCH)


def possible_spans(model: Tagger, documents: Sequence[Document]) -> list[list[Span]]:
    """A model with no lattice tells only of the spans that it finds, and not of those that it nearly found."""
    if isinstance(model, Relabelled):
        return [relabel(spans, model.labels) for spans in possible_spans(model.inner, documents)]
    return model.candidates(documents) if isinstance(model, LatticeTagger) else model.tag(documents)


def _likely(spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.score >= LIKELY]
