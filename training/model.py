"""A tagger made of networks, and the folder that holds it."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import torch
from tokenizers import Tokenizer

from training.batches import Batch, Passage, SubwordBatch, subword_batch, word_batch
from training.checkpoints import save_tensors
from training.crf import tag_names
from training.design import DESIGN_FILE, TOKENIZER_FILE, WEIGHTS_FILE, Design
from training.encoders import best_device
from training.lattice_tagger import LatticeTagger, Scores
from training.networks import Committee, Inputs, LinearNetwork, Network, RecurrentNetwork, lighten_dropout

if TYPE_CHECKING:
    from transformers import PreTrainedModel


class NetworkTagger(LatticeTagger):
    def __init__(self, name: str, design: Design, tokenizer: Tokenizer, base: "PreTrainedModel | torch.Tensor") -> None:
        """`base` is the pretrained part: an encoder, or only a table of subword vectors."""
        super().__init__(name, design, tokenizer)
        self.device = best_device()
        self.committee = _committee(design, base).to(self.device)

    @torch.inference_mode()
    def scores(self, batch: Sequence[Passage]) -> tuple[Sequence[Scores], Scores]:
        self.committee.eval()
        emissions, transitions = self.committee(self.inputs(batch, self.design.recipe.has_transformer))
        return list(emissions.cpu().numpy()), transitions.cpu().numpy()

    def inputs(self, batch: Sequence[Passage], for_transformer: bool) -> Inputs:
        words = Batch(*(torch.from_numpy(array).to(self.device) for array in word_batch(batch, self.lexicon)))
        subwords = None
        if for_transformer:
            arrays = subword_batch(batch, self.lexicon, self.design.window, self.design.recipe.head == "linear")
            subwords = SubwordBatch(*(torch.from_numpy(array).to(self.device) for array in arrays))
        return Inputs(words, self.committee.meanings(words.subwords, words.subword_starts), subwords)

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
