"""From text to spans, around a token-classification checkpoint that torch or ONNX Runtime may run."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from tokenizers import Encoding, Tokenizer

from annotation.documents import Document, Span
from annotation.tokens import OUTSIDE, Token, tokens_touched, word_tokens
from training.calibration import Calibration
from training.design import TOKENIZER_FILE
from training.windows import windows

CLASSIFIER_FILE = "classifier.json"
Classify = Callable[[Sequence[list[int]]], Sequence[NDArray[np.float32]]]
"""From windows of subwords to each one's logits, as (position, tag)."""


class TaggedWord(NamedTuple):
    token: Token
    tag: str
    probability: float


class ClassifierDesign(BaseModel):
    tags: list[str]
    window: int
    calibration: Calibration = Calibration()

    @property
    def labels(self) -> list[str]:
        return sorted({_parts(tag)[1] for tag in self.tags} - {OUTSIDE})


@dataclass
class WordClassifier:
    """Gives spans under the checkpoint's own labels."""

    name: str
    design: ClassifierDesign
    tokenizer: Tokenizer
    classify: Classify

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def save(self, folder: Path) -> None:
        (folder / CLASSIFIER_FILE).write_text(self.design.model_dump_json(), "utf-8")
        (folder / TOKENIZER_FILE).write_text(self.tokenizer.to_str(), "utf-8")

    @classmethod
    def load(cls, folder: Path, name: str, classify: Classify) -> Self:
        design = ClassifierDesign.model_validate_json((folder / CLASSIFIER_FILE).read_bytes())
        return cls(name, design, Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes()), classify)

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        encodings = [self.tokenizer.encode(document.text) for document in documents]
        parts = [list(self._windows(encoding)) for encoding in encodings]
        logits = iter(self.classify([ids for theirs in parts for ids, _ in theirs]))
        tagged = []
        for document, encoding, theirs in zip(documents, encodings, parts, strict=True):
            kept = [next(logits)[keep] for _, keep in theirs]
            words = list(self._words(document.text, encoding, np.concatenate(kept))) if kept else []
            tagged.append(self.design.calibration.applied_to(spans_from_tags(words)))
        return tagged

    def _windows(self, encoding: Encoding) -> Iterator[tuple[list[int], slice]]:
        """Each window's subwords, and the positions in it whose results are used."""
        inner, ids = _text_positions(encoding), encoding.ids
        for window in windows(inner.stop - inner.start, self.design.window, self.design.window // 8):
            kept = slice(inner.start + window.kept.start, inner.start + window.kept.stop)
            yield ids[: inner.start] + ids[inner][window.read] + ids[inner.stop :], kept

    def _words(self, text: str, encoding: Encoding, logits: NDArray[np.float32]) -> Iterator[TaggedWord]:
        """A word takes the tag of its first subword, which is how such checkpoints are trained."""
        tags = logits.argmax(axis=1).tolist()
        probabilities = (1 / np.exp(logits - logits.max(axis=1, keepdims=True)).sum(axis=1)).tolist()
        offsets = encoding.offsets[_text_positions(encoding)]
        for token in word_tokens(text):
            if subwords := tokens_touched(offsets, *token):
                yield TaggedWord(token, self.design.tags[tags[subwords[0]]], probabilities[subwords[0]])


def _text_positions(encoding: Encoding) -> slice:
    """All but the marks that open and close a sequence."""
    inner = [position for position, part in enumerate(encoding.sequence_ids) if part is not None]
    return slice(inner[0], inner[-1] + 1) if inner else slice(0, 0)


def spans_from_tags(words: Sequence[TaggedWord]) -> list[Span]:
    """Reads IO, BIO, BIOES and BILOU. A bare tag such as ORGANIC is a label, never a prefix and the rest."""
    runs: list[tuple[str, list[TaggedWord]]] = []
    is_open = False
    for word in words:
        prefix, label = _parts(word.tag)
        if not is_open or label != runs[-1][0] or prefix in ("B", "S", "U"):
            runs.append((label, []))
        runs[-1][1].append(word)
        is_open = prefix not in ("E", "L", "S", "U")
    return [
        Span(run[0].token[0], run[-1].token[1], label, fmean(word.probability for word in run))
        for label, run in runs
        if label != OUTSIDE
    ]


def _parts(tag: str) -> tuple[str, str]:
    return (tag[0], tag[2:]) if re.match(r"[BIESLU]-.", tag) else ("", tag)
