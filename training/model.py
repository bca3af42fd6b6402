"""A tagger made of networks, and the folder that holds it."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from pydantic import BaseModel
from tokenizers import Tokenizer

from annotation.documents import Document, Span
from annotation.tokens import Token, word_tokens
from training.batches import Batch, Passage, SubwordBatch, by_length, passages, subword_batch, word_batch
from training.calibration import Calibration
from training.checkpoints import save_tensors
from training.crf import Floats, Lattice, lattice, tag_names
from training.cues import DICTIONARY_CUE, CueReader, Dictionaries
from training.decoding import candidate_spans, choose_spans
from training.encoders import best_device
from training.features import Lexicon
from training.networks import Committee, Inputs, LinearNetwork, Network, RecurrentNetwork, lighten_dropout
from training.recipes import Recipe
from training.trust import dictionary_votes

if TYPE_CHECKING:
    from transformers import PreTrainedModel

DESIGN_FILE = "tagger.json"
WEIGHTS_FILE = "tagger.safetensors"
TOKENIZER_FILE = "tokenizer.json"
WORDS_AT_ONCE = 4096


class Design(BaseModel):
    """What it takes, beside weights and tokenizer, to build the tagger again."""

    recipe: Recipe
    labels: tuple[str, ...]
    calibration: Calibration = Calibration()
    window: int
    """Subwords of text that the transformer reads at once; 0 without one."""
    features: list[str]
    dictionaries: Dictionaries
    trust: list[float]


class NetworkTagger:
    def __init__(self, name: str, design: Design, tokenizer: Tokenizer, base: "PreTrainedModel | torch.Tensor") -> None:
        """`base` is the pretrained part: an encoder, or only a table of subword vectors."""
        self.name = name
        self.design = design
        self.lexicon = Lexicon(design.features, tokenizer)
        self.read_cues = CueReader(design.dictionaries, design.labels)
        self.device = best_device()
        self.committee = _committee(design, base).to(self.device)

    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        tagged = []
        for document, candidates in zip(documents, self.candidates(documents), strict=True):
            spans = choose_spans(document.text, candidates)
            scores = self.design.calibration(np.array([span.score for span in spans])).tolist()
            tagged.append([replace(span, score=score) for span, score in zip(spans, scores, strict=True)])
        return tagged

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

    @torch.inference_mode()
    def _lattice(self, texts: Sequence[str], tokens: Sequence[Sequence[Token]]) -> Lattice:
        """Scores from overlapping windows are joined before decoding, so an entity may lie across a join."""
        self.committee.eval()
        lengths = np.array([len(found) for found in tokens])
        joined: Floats = np.zeros((len(texts), lengths.max(), len(tag_names(self.design.labels))))
        votes = dictionary_votes(self.design.trust)
        parts = [(row, *part) for row, text in enumerate(texts) for part in passages(text, tokens[row], self.read_cues)]
        for group in by_length([len(passage["words"]) for _, _, passage in parts], WORDS_AT_ONCE):
            inputs = self.inputs([parts[index][2] for index in group], self.design.recipe.has_transformer)
            emissions, transitions = (scores.cpu().numpy() for scores in self.committee(inputs))
            for index, scores in zip(group, emissions, strict=True):
                row, window, passage = parts[index]
                joined[row, window.keep_start : window.keep_end] = (
                    scores[window.kept] + votes[passage["cues"][window.kept, DICTIONARY_CUE]]
                )
        return lattice(joined, transitions, lengths)

    def inputs(self, batch: Sequence[Passage], for_transformer: bool) -> Inputs:
        words = Batch(*(torch.from_numpy(array).to(self.device) for array in word_batch(batch, self.lexicon)))
        subwords = None
        if for_transformer:
            arrays = subword_batch(batch, self.lexicon, self.design.window, self.design.recipe.head == "linear")
            subwords = SubwordBatch(*(torch.from_numpy(array).to(self.device) for array in arrays))
        return Inputs(words, self.committee.meanings(words), subwords)

    def save(self, folder: Path) -> None:
        save_tensors(self.committee.state_dict(), folder / WEIGHTS_FILE)
        self.lexicon.tokenizer.save(str(folder / TOKENIZER_FILE))
        if encoder := self.committee.members[0].encoder:
            encoder.config.save_pretrained(folder)
        (folder / DESIGN_FILE).write_text(self.design.model_dump_json(), "utf-8")
        # safetensors writes for the owner alone, which would shut the rest of a team out.
        shutil.copymode(folder / DESIGN_FILE, folder / WEIGHTS_FILE)


def _committee(design: Design, base: "PreTrainedModel | torch.Tensor") -> Committee:
    tags, features = len(tag_names(design.labels)), len(design.features)
    members: list[Network] = []
    if isinstance(base, torch.Tensor):
        vectors, width = base.half(), base.shape[1]
    else:
        table = base.get_input_embeddings()
        vectors, width = None, table.get_parameter("weight").shape[1]
        if design.recipe.head == "linear":
            members.append(LinearNetwork(tags, base))
        else:
            table.requires_grad_(False)
            lighten_dropout(base)
            members.append(RecurrentNetwork(tags, features, width, base))
    members += [RecurrentNetwork(tags, features, width, None) for _ in range(design.recipe.light_networks)]
    return Committee(members, vectors)
