"""Any Hugging Face token-classification checkpoint as a tagger."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForTokenClassification

from guidelines.errors import UserError
from training.batches import by_length, padded
from training.calibration import Calibration
from training.encoders import load_with_head, window_size
from training.networks import half_precision
from training.word_classifier import ClassifierDesign, WordClassifier

CALIBRATION_FILE = "calibration.json"
SUBWORDS_AT_ONCE = 8192


class Checkpoint:
    def __init__(self, source: str) -> None:
        self.model, self._tokenizer, missing = load_with_head(source, AutoModelForTokenClassification)
        if missing:
            raise UserError(
                f"{source} has no trained layer for tagging, so it cannot be adopted. "
                f"To train one on your labels: workbench train --encoder {source}"
            )

    def tagger(self, name: str) -> WordClassifier:
        """Not yet calibrated."""
        numbered = sorted((int(number), tag) for number, tag in (self.model.config.id2label or {}).items())
        design = ClassifierDesign(tags=[tag for _, tag in numbered], window=window_size(self.model, self._tokenizer))
        return WordClassifier(name, design, self._tokenizer.backend_tokenizer, self.classify)

    def calibrated(self, folder: Path, name: str) -> WordClassifier:
        tagger = self.tagger(name)
        tagger.design.calibration = Calibration.model_validate_json((folder / CALIBRATION_FILE).read_bytes())
        return tagger

    def save(self, folder: Path, calibration: Calibration) -> None:
        """As safetensors, even where the checkpoint came as a pickle."""
        self.model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
        (folder / CALIBRATION_FILE).write_text(calibration.model_dump_json(), "utf-8")

    @torch.inference_mode()
    def classify(self, windows: Sequence[list[int]]) -> list[NDArray[np.float32]]:
        device = self.model.device
        logits: dict[int, NDArray[np.float32]] = {}
        for group in by_length([len(ids) for ids in windows], SUBWORDS_AT_ONCE):
            rows = [windows[index] for index in group]
            ids = torch.from_numpy(padded(rows, self._tokenizer.pad_token_id or 0)).to(device)
            attended = torch.from_numpy(padded([[1] * len(row) for row in rows])).to(device)
            with half_precision(device, training=False):
                found = self.model(input_ids=ids, attention_mask=attended).logits
            logits.update(zip(group, found.float().cpu().numpy(), strict=True))
        return [logits[index] for index in range(len(windows))]
