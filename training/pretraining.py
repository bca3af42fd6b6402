"""Training an encoder further by masked-language modelling, as MaterialsBERT was made from PubMedBERT."""

import time
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoModelForMaskedLM, DataCollatorForLanguageModeling

from annotation.progress import SILENT, Progress
from guidelines.errors import UserError
from training.checkpoints import CHECKPOINT_FILE
from training.encoders import load_with_head, window_size
from training.recipes import Recipe
from training.trainer import CORE_FLOPS, LONG_RUN_HOURS
from training.windows import windows

TEXTS_A_STEP = 8
LONGEST_ROW = 256
ROWS_AT_ONCE = {"cpu": 3, "cuda": 16}
HELD_OUT_SHARE, MOST_HELD_OUT = 0.05, 96
HEAD_SHARE, MOST_HEAD_STEPS = 0.3, 500
HEAD_RATE = 2e-3
WARM_UP = 0.06
SUBWORDS_A_TEXT = 250
SAVE_EVERY_SECONDS = 20.0
SAVING_SHARE = 0.02
IGNORED = -100

Rows = dict[str, Tensor]


class PretrainingReport(BaseModel):
    texts: int
    held_out: int
    steps_done: int = 0
    new_head: bool
    """The encoder came without a layer for predicting words, so one was fitted before `loss_before` was taken."""
    loss_before: float | None = None
    loss_after: float | None = None
    """Cross-entropy in nats, on the same masked subwords of the held-out texts."""


class MaskedWords:
    """An encoder with the layer that predicts masked subwords, and its optimiser."""

    def __init__(self, source: str) -> None:
        self.model, self.tokenizer, missing = load_with_head(source, AutoModelForMaskedLM)
        if self.tokenizer.mask_token is None:
            raise UserError(f"{source} has no mask token, so it cannot be pretrained. Choose a BERT-like encoder.")
        self.weights = dict(self.model.named_parameters())
        self.new_weights = missing & self.weights.keys()
        groups = [
            [weight for name, weight in self.weights.items() if (name in missing) == new] for new in (False, True)
        ]
        self.optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=True)
        self._collator = DataCollatorForLanguageModeling(self.tokenizer)

    def learn(self, texts: Sequence[str], encoder_rate: float, head_rate: float) -> None:
        for name, weight in self.weights.items():
            weight.requires_grad_(encoder_rate > 0 or name in self.new_weights)
        for group, rate in zip(self.optimiser.param_groups, (encoder_rate, head_rate), strict=True):
            group["lr"] = rate
        self.model.train(encoder_rate > 0)
        parts = self._masked_rows(texts)
        masked = sum(int((rows["labels"] != IGNORED).sum()) for rows in parts)
        for rows in parts:
            torch.autograd.backward(self._losses(rows).sum() / max(masked, 1))
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    @torch.no_grad()
    def held_out_loss(self, texts: Sequence[str]) -> float:
        self.model.train(False)
        losses: list[Tensor] = []
        for start in range(0, len(texts), TEXTS_A_STEP):
            torch.manual_seed(start)
            losses += map(self._losses, self._masked_rows(texts[start : start + TEXTS_A_STEP]))
        return float(torch.cat(losses).mean())

    @torch.no_grad()
    def expect_frequencies(self, texts: Sequence[str]) -> None:
        """Start a new head from how common each subword is, which it would otherwise take many steps to learn."""
        bias = self.model.get_output_embeddings().bias  # type: ignore[no-untyped-call]
        if bias is not None:
            counts = torch.bincount(torch.tensor(self._subwords(texts)), minlength=len(bias)) + 0.1
            bias.copy_(counts.log() - counts.log().mean())

    def _subwords(self, texts: Sequence[str]) -> list[int]:
        return [id for row in self.tokenizer(list(texts))["input_ids"] for id in row]

    def _masked_rows(self, texts: Sequence[str]) -> list[Rows]:
        """Texts are joined and cut into equal rows, so none is cut short and little is padded.

        The rows come a few at a time, so that memory does not grow with the length of a text.
        """
        opening, *ids, closing = self._subwords(texts)
        size = min(window_size(self.model, self.tokenizer), LONGEST_ROW)
        rows = [{"input_ids": [opening, *ids[window.read], closing]} for window in windows(len(ids), size, 0)]
        if not rows:
            return []
        batch = {name: tensor.to(self.model.device) for name, tensor in self._collator(rows).items()}
        at_once = ROWS_AT_ONCE[self.model.device.type]
        return [
            {name: tensor[start : start + at_once] for name, tensor in batch.items()}
            for start in range(0, len(rows), at_once)
        ]

    def _losses(self, rows: Rows) -> Tensor:
        """One for each masked subword."""
        masked = rows["labels"] != IGNORED

        # Scoring the whole vocabulary costs as much as a small encoder does, so only masked positions reach the head.
        def keep_masked(_module: object, _inputs: object, output: Any) -> None:
            output.last_hidden_state = output.last_hidden_state[masked].unsqueeze(0)

        on_gpu = self.model.device.type == "cuda"
        half = torch.autocast(self.model.device.type, torch.bfloat16, on_gpu and torch.cuda.is_bf16_supported())
        with self.model.base_model.register_forward_hook(keep_masked), half:
            logits = self.model(input_ids=rows["input_ids"], attention_mask=rows["attention_mask"]).logits[0]
        return cross_entropy(logits.float(), rows["labels"][masked], reduction="none")

    def save_checkpoint(self, path: Path, report: PretrainingReport) -> None:
        tensors: dict[str, Tensor] = {}
        for name, weight in self.weights.items():
            parts = {"weight": weight.detach(), **self.optimiser.state.get(weight, {})}
            tensors |= {f"{name}/{part}": tensor for part, tensor in parts.items()}
        draft = path.with_suffix(".part")
        save_file(tensors, draft, {"report": report.model_dump_json()})
        draft.replace(path)

    @torch.no_grad()
    def resume(self, path: Path) -> PretrainingReport:
        for key, tensor in load_file(path).items():
            name, part = key.split("/")
            weight = self.weights[name]
            if part == "weight":
                weight.copy_(tensor)
            else:
                self.optimiser.state[weight][part] = tensor.to(weight, copy=True)
        with safe_open(path, "pt") as file:
            return PretrainingReport.model_validate_json(file.metadata()["report"])


def pretrain(texts: Sequence[str], recipe: Recipe, folder: Path, progress: Progress = SILENT) -> PretrainingReport:
    """Save the encoder in `folder`. A checkpoint there is resumed, so it must be of the same texts and recipe.

    Texts are read a few at a time, so they need not all be in memory.
    """
    progress.stage(f"Preparing {recipe.encoder}")
    torch.manual_seed(recipe.seed)
    learner = MaskedWords(recipe.source)
    random = np.random.default_rng(recipe.seed)
    aside, taught = np.split(random.permutation(len(texts)), [min(ceil(HELD_OUT_SHARE * len(texts)), MOST_HELD_OUT)])
    held_out = [texts[index] for index in aside]
    an_epoch = ceil(len(taught) / TEXTS_A_STEP)
    batches = [batch for _ in range(recipe.epochs) for batch in np.array_split(random.permutation(taught), an_epoch)]
    # A random head would send noise into the encoder and flatter the gain, so it first learns on its own.
    head_steps = min(ceil(HEAD_SHARE * len(batches)), MOST_HEAD_STEPS) if learner.new_weights else 0
    batches = batches[len(batches) - head_steps :] + batches

    checkpoint = folder / CHECKPOINT_FILE
    folder.mkdir(parents=True, exist_ok=True)
    report = PretrainingReport(texts=len(taught), held_out=len(aside), new_head=bool(head_steps))
    if checkpoint.is_file():
        report = learner.resume(checkpoint)
        progress.note(f"Resuming after step {report.steps_done:,} of {len(batches):,}.")
    elif head_steps:
        learner.expect_frequencies([texts[index] for index in taught[:2000]])
    _warn_if_long(learner, len(batches) - report.steps_done, progress)

    progress.stage(f"Pretraining {recipe.encoder}", len(batches) - report.steps_done)
    save_at = time.monotonic() + SAVE_EVERY_SECONDS
    for step in range(report.steps_done, len(batches)):
        if step == head_steps:
            report.loss_before = learner.held_out_loss(held_out)
            progress.note(f"Held-out loss before: {report.loss_before:.3f}")
        # Seeded by step, so that a resumed run ends as an undisturbed one would.
        torch.manual_seed(int(np.random.default_rng([recipe.seed, step]).integers(2**31)))
        if step < head_steps:
            rates = 0.0, HEAD_RATE * _pace(step, head_steps)
        else:
            rate = recipe.encoder_rate * _pace(step - head_steps, len(batches) - head_steps)
            rates = rate, rate
        learner.learn([texts[index] for index in batches[step]], *rates)
        report.steps_done = step + 1
        if (began := time.monotonic()) >= save_at:
            learner.save_checkpoint(checkpoint, report)
            save_at = time.monotonic() + max(SAVE_EVERY_SECONDS, (time.monotonic() - began) / SAVING_SHARE)
        progress.advance()

    report.loss_after = learner.held_out_loss(held_out)
    learner.model.save_pretrained(folder)
    learner.tokenizer.save_pretrained(folder)
    checkpoint.unlink(missing_ok=True)
    return report


def _pace(step: int, steps: int) -> float:
    """The share of the peak rate: up quickly, then slowly down."""
    return min((step + 1) / (WARM_UP * steps), 1 - step / steps)


def _warn_if_long(learner: MaskedWords, steps: int, progress: Progress) -> None:
    flops = 6 * learner.model.num_parameters(exclude_embeddings=True) * SUBWORDS_A_TEXT * TEXTS_A_STEP * steps
    hours = flops / (CORE_FLOPS * torch.get_num_threads()) / 3600
    if learner.model.device.type == "cpu" and hours >= LONG_RUN_HOURS:
        progress.note(
            f"There is no GPU, so this will take about {hours:.1f} hours. Fewer --abstracts or a smaller encoder, "
            "such as compact, take less. An interrupted run resumes."
        )
