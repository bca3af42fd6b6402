"""From text to spans, around networks that torch or ONNX Runtime may run."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from annotation.documents import Document, Span
from annotation.tokens import Token, word_tokens
from training.batches import Passage, by_length, passages
from training.crf import Floats, Lattice, lattice, tag_names
from training.cues import DICTIONARY_CUE, CueReader
from training.decoding import candidate_spans, choose_spans
from training.design import Design
from training.features import Lexicon
from training.trust import dictionary_votes

WORDS_AT_ONCE = 8192
Scores = NDArray[np.float32]


class LatticeTagger(ABC):
    def __init__(self, name: str, design: Design, tokenizer: Tokenizer) -> None:
        self.name = name
        self.design = design
        self.lexicon = Lexicon(design.features, tokenizer)
        self.read_cues = CueReader(design.dictionaries, design.labels)

    @abstractmethod
    def scores(self, batch: Sequence[Passage]) -> tuple[Sequence[Scores], Scores]:
        """Each passage's emissions, as (position, tag), and the transitions."""

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [
            self.design.calibration.applied_to(choose_spans(document.text, candidates))
            for document, candidates in zip(documents, self.candidates(documents), strict=True)
        ]

    def candidates(self, documents: Sequence[Document]) -> list[list[Span]]:
        """Every span that the model thinks possible, with its uncalibrated probability. They may overlap."""
        found: list[list[Span]] = [[] for _ in documents]
        for indices, tokens, sums in self.lattices(documents):
            for index, spans in zip(indices, candidate_spans(sums, tokens, self.design.labels), strict=True):
                found[index] = spans
        return found

    def lattices(self, documents: Sequence[Document]) -> Iterator[tuple[list[int], list[list[Token]], Lattice]]:
        """In groups of like length: the documents' positions, tokens and lattice. Blank ones are left out."""
        tokens = {index: found for index, document in enumerate(documents) if (found := word_tokens(document.text))}
        indices = list(tokens)
        for group in by_length([len(found) for found in tokens.values()], WORDS_AT_ONCE):
            chosen = [indices[position] for position in group]
            theirs = [tokens[index] for index in chosen]
            yield chosen, theirs, self._lattice([documents[index].text for index in chosen], theirs)

    def _lattice(self, texts: Sequence[str], tokens: Sequence[Sequence[Token]]) -> Lattice:
        """Scores from overlapping windows are joined before decoding, so an entity may lie across a join."""
        lengths = np.array([len(found) for found in tokens])
        joined: Floats = np.zeros((len(texts), lengths.max(), len(tag_names(self.design.labels))))
        votes = dictionary_votes(self.design.trust)
        parts = [(row, *part) for row, text in enumerate(texts) for part in passages(text, tokens[row], self.read_cues)]
        for group in by_length([len(passage["words"]) for _, _, passage in parts], WORDS_AT_ONCE):
            emissions, transitions = self.scores([parts[index][2] for index in group])
            for index, scores in zip(group, emissions, strict=True):
                row, window, passage = parts[index]
                joined[row, window.keep_start : window.keep_end] = (
                    scores[window.kept] + votes[passage["cues"][window.kept, DICTIONARY_CUE]]
                )
        return lattice(joined, transitions, lengths)
