"""Any Hugging Face token-classification checkpoint as a tagger."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import torch
from transformers import AutoModelForTokenClassification

from annotation.documents import Document, Span
from annotation.tokens import OUTSIDE, Token, tokens_touched, word_tokens
from guidelines.errors import UserError
from training.calibration import Calibration
from training.encoders import best_device, load_pretrained, window_size
from training.windows import windows

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

CALIBRATION_FILE = "calibration.json"


class TaggedWord(NamedTuple):
    token: Token
    tag: str
    probability: float


def load_with_head(name: str, auto_class: Any) -> tuple["PreTrainedModel", "PreTrainedTokenizerBase", set[str]]:
    """As `load_pretrained`, with the names of the weights that the checkpoint lacks and that are therefore random."""
    loaded: Any
    loaded, tokenizer = load_pretrained(name, auto_class, output_loading_info=True)
    model, details = loaded
    return model.to(best_device()), tokenizer, set(details["missing_keys"])


class CheckpointTagger:
    """Gives spans under the checkpoint's own labels."""

    def __init__(self, source: str, name: str) -> None:
        self.name = name
        self.calibration = Calibration()
        self._model, self._tokenizer, missing = load_with_head(source, AutoModelForTokenClassification)
        if missing:
            raise UserError(
                f"{source} has no trained layer for tagging, so it cannot be adopted. "
                f"To train one on your labels: workbench train --encoder {source}"
            )
        self._tags = {int(number): tag for number, tag in (self._model.config.id2label or {}).items()}
        self.labels = sorted({_parts(tag)[1] for tag in self._tags.values()} - {OUTSIDE})

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        tagger = cls(str(folder), name)
        tagger.calibration = Calibration.model_validate_json((folder / CALIBRATION_FILE).read_bytes())
        return tagger

    def save(self, folder: Path) -> None:
        """As safetensors, even where the checkpoint came as a pickle."""
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
        (folder / CALIBRATION_FILE).write_text(self.calibration.model_dump_json(), "utf-8")

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [
            [replace(span, score=float(self.calibration(np.array(span.score)))) for span in spans]
            for spans in (spans_from_tags(list(self._words(document.text))) for document in documents)
        ]

    def _words(self, text: str) -> Iterator[TaggedWord]:
        """A word takes the tag of its first subword, which is how such checkpoints are trained."""
        encoded = self._tokenizer(text, return_offsets_mapping=True)
        inner = [position for position, part in enumerate(encoded.sequence_ids()) if part is not None]
        if not inner:
            return
        ids, first, last = encoded["input_ids"], inner[0], inner[-1] + 1
        probabilities, tags = self._classify(ids[:first], ids[first:last], ids[last:])
        offsets = encoded["offset_mapping"][first:last]
        for token in word_tokens(text):
            if subwords := tokens_touched(offsets, *token):
                yield TaggedWord(token, self._tags[tags[subwords[0]]], probabilities[subwords[0]])

    @torch.inference_mode()
    def _classify(self, opening: list[int], ids: list[int], closing: list[int]) -> tuple[list[float], list[int]]:
        size = window_size(self._model, self._tokenizer)
        parts = []
        for window in windows(len(ids), size, size // 8):
            inputs = torch.tensor([opening + ids[window.read] + closing], device=self._model.device)
            parts.append(self._model(input_ids=inputs).logits[0, len(opening) :][window.kept])
        best = torch.cat(parts).softmax(-1).max(-1)
        return best.values.tolist(), best.indices.tolist()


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
