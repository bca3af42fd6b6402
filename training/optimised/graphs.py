"""Tracing a model into ONNX graphs that read one passage a call, and reducing them to 8-bit weights."""

import logging
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.onnx.utils import register_custom_op_symbolic

from annotation.tokens import word_tokens
from training.batches import SubwordBatch, passages
from training.model import NetworkTagger
from training.optimised.runtime import TEXT_GRAPH, WORD_GRAPH
from training.word_classifier import WordClassifier

OPSET = 17
EXAMPLE = "The glass transition temperature of the film rose to 105 °C."


class _Traced(nn.Module):
    def __init__(self, weights: nn.Module, function: Callable[..., Any]) -> None:
        super().__init__()
        self.weights, self.function = weights, function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*inputs)


def trace_networks(tagger: NetworkTagger, folder: Path) -> None:
    # Left in half precision, the whole table of subword vectors would be converted for every word.
    committee = tagger.committee.cpu().float().eval()
    tagger.device = torch.device("cpu")
    (_, passage), *_ = passages(EXAMPLE, word_tokens(EXAMPLE), tagger.read_cues)
    batch, _, subwords = tagger.inputs([passage], tagger.design.recipe.has_transformer)

    def describe(features: Tensor, pieces: Tensor) -> Tensor:
        start = torch.zeros(1, dtype=torch.int64)
        meanings = committee.meanings(pieces, start)
        return torch.stack([member.describe(features, start, meanings) for member in committee.members])

    def read(words: Tensor, cues: Tensor, repeats: Tensor, lengths: Tensor, *windows: Tensor) -> tuple[Tensor, Tensor]:
        encoded = SubwordBatch(*windows) if windows else None
        emissions = [
            member.read(words[index : index + 1], cues, repeats, lengths, encoded)
            for index, member in enumerate(committee.members)
        ]
        return committee.vote(emissions), committee.transitions

    word = {"features": batch.features, "subwords": batch.subwords}
    _trace(_Traced(committee, describe), word, {name: [0] for name in word}, folder / WORD_GRAPH)
    words = describe(*word.values()).detach().repeat(1, len(passage["words"]), 1)
    text = {"words": words, "cues": batch.cues, "repeats": batch.repeats, "lengths": batch.lengths}
    axes = {"words": [1], "cues": [1], "repeats": [1]}
    if subwords:
        # Two windows, one of them padded, so that the trace takes none of an encoder's short cuts.
        windows = {name: array.repeat(2, 1) for name, array in subwords._asdict().items()}
        windows["attended"][1, -1] = 0
        text, axes = text | windows, axes | {name: [0, 1] for name in windows}
    _trace(_Traced(committee, read), text, axes, folder / TEXT_GRAPH)


def trace_checkpoint(model: nn.Module, classifier: WordClassifier, folder: Path) -> None:
    classifier.save(folder)
    traced = _Traced(model.cpu(), lambda ids: model(input_ids=ids).logits)
    _trace(
        traced, {"ids": torch.tensor([classifier.tokenizer.encode(EXAMPLE).ids[:8]])}, {"ids": [1]}, folder / TEXT_GRAPH
    )


def _trace(module: nn.Module, inputs: Mapping[str, Tensor], free_axes: Mapping[str, list[int]], path: Path) -> None:
    register_custom_op_symbolic("aten::index_add", _add_rows, OPSET)
    register_custom_op_symbolic("aten::embedding_bag", _one_bag, OPSET)
    for part in module.modules():
        if set_attention := getattr(part, "set_attn_implementation", None):
            set_attention("eager")  # the other kind is traced with a costly guard against empty rows
    # The tracer warns of every branch that it fixes. The check against the original finds those that matter.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes=free_axes,
            opset_version=OPSET,
            dynamo=False,  # the newer exporter takes many times as long
        )


def _add_rows(graph: Any, table: Any, _dimension: Any, rows: Any, values: Any, _factor: Any) -> Any:
    """torch's own translation keeps only one of the values that go to the same row."""
    rows = graph.op("Unsqueeze", rows, graph.op("Constant", value_t=torch.tensor([1])))
    return graph.op("ScatterND", table, rows, values, reduction_s="add")


def _one_bag(graph: Any, table: Any, rows: Any, _starts: Any, _scaled: Any, mode: Any, *_: Any) -> tuple[Any, ...]:
    """The sum or mean of one word's rows. torch's own translation loops over bags, which takes five times as long."""
    found = graph.op("Gather", table, rows)
    if mode.node().t("value").item():
        return graph.op("ReduceMean", found, axes_i=[0]), None, None, None
    return graph.op("ReduceSum", found, graph.op("Constant", value_t=torch.tensor([0]))), None, None, None


def quantise(source: Path, target: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    # It logs advice for programmers, and would set up logging for the whole program to do so.
    logging.root.addHandler(silence := logging.NullHandler())
    try:
        # Seven bits: CPUs without VNNI overflow with eight, so a model would tag differently from one to the next.
        quantize_dynamic(source, target, op_types_to_quantize=["MatMul", "LSTM"], per_channel=True, reduce_range=True)
    finally:
        logging.root.removeHandler(silence)
