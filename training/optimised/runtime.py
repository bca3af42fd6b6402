"""Tagging with ONNX Runtime.

A call reads one passage. That wastes nothing on padding, and 8-bit arithmetic takes its scale from all that a call
reads, so in a batch an abstract's spans would depend on its neighbours.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

from training.batches import Passage, subword_batch
from training.design import DESIGN_FILE, TOKENIZER_FILE, Design
from training.lattice_tagger import LatticeTagger, Scores
from training.word_classifier import CLASSIFIER_FILE, WordClassifier

WORD_GRAPH = "word.onnx"
TEXT_GRAPH = "text.onnx"
WORDS_REMEMBERED = 100_000


class Graph:
    def __init__(self, path: Path, threads: int) -> None:
        options = SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # errors are raised as well
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # That fused operator is slower on a CPU than the two that it replaces.
        self._session = InferenceSession(
            path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._names = [given.name for given in self._session.get_inputs()]

    def __call__(self, inputs: Mapping[str, NDArray[np.generic]]) -> list[Scores]:
        """Tracing drops the inputs that a network never reads."""
        outputs: list[Scores] = self._session.run(None, {name: inputs[name] for name in self._names})
        return outputs


class GraphTagger(LatticeTagger):
    def __init__(self, name: str, folder: Path, graphs: Path, threads: int) -> None:
        design = Design.model_validate_json((folder / DESIGN_FILE).read_bytes())
        super().__init__(name, design, Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes()))
        self._word = Graph(graphs / WORD_GRAPH, 1)
        # A recurrent network's steps are too small to share out.
        self._text = Graph(graphs / TEXT_GRAPH, threads if design.recipe.has_transformer else 1)
        self._vectors = lru_cache(WORDS_REMEMBERED)(self._describe)

    def _describe(self, word: str) -> Scores:
        """As (network, 1, width)."""
        features, subwords = (np.array(numbers, np.int64) for numbers in self.lexicon.look_up(word))
        return self._word({"features": features, "subwords": subwords})[0]

    def scores(self, batch: Sequence[Passage]) -> tuple[Sequence[Scores], Scores]:
        found = [self._read(passage) for passage in batch]
        return [emissions[0] for emissions, _ in found], found[0][1]

    def _read(self, passage: Passage) -> list[Scores]:
        numbers: dict[str, int] = {}
        repeats = np.array([[numbers.setdefault(word, len(numbers)) for word in passage["words"]]], np.int64)
        inputs: dict[str, NDArray[np.generic]] = {
            "words": np.concatenate(list(map(self._vectors, numbers)), axis=1).take(repeats[0], axis=1),
            "cues": passage["cues"][None],
            "repeats": repeats,
            "lengths": np.array([repeats.size], np.int64),
        }
        if self.design.recipe.has_transformer:
            first_only = self.design.recipe.head == "linear"
            inputs |= subword_batch([passage], self.lexicon, self.design.window, first_only)._asdict()
        return self._text(inputs)


def open_graphs(folder: Path, graphs: Path, name: str, threads: int = 0) -> GraphTagger | WordClassifier:
    """With no number of threads, a transformer takes all cores."""
    if not (graphs / CLASSIFIER_FILE).is_file():
        return GraphTagger(name, folder, graphs, threads)
    graph = Graph(graphs / TEXT_GRAPH, threads)
    return WordClassifier.load(
        graphs, name, lambda windows: [graph({"ids": np.array([ids], np.int64)})[0][0] for ids in windows]
    )
