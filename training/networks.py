"""The networks. Each turns a batch into a score for every tag at every word."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.batches import CUES, Batch, SubwordBatch

if TYPE_CHECKING:
    from transformers import PreTrainedModel

SPELLING_WIDTH = 64
MEANING_WIDTH = 96
HIDDEN = 96
DROPOUT = 0.3


class Inputs(NamedTuple):
    words: Batch[Tensor]
    meanings: Tensor
    """The mean of each distinct word's pretrained subword vectors."""
    subwords: SubwordBatch[Tensor] | None


class BiLSTM(nn.Module):
    """Two plain LSTMs, since packed sequences miss the CPU's fused kernels. Padding reaches no word's state."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        rows, width, _ = states.shape
        positions = torch.arange(width, device=states.device)
        mirror = (
            (lengths[:, None] - 1 - positions) % width + width * torch.arange(rows).to(lengths)[:, None]
        ).flatten()

        def mirrored(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view(rows, width, -1)

        return torch.cat([self.rightward(states)[0], mirrored(self.leftward(mirrored(states))[0])], dim=2)


def group_means(values: Tensor, groups: Tensor, count: int) -> Tensor:
    sums = values.new_zeros(count, values.shape[1]).index_add(0, groups, values)
    sizes = values.new_zeros(count).index_add(0, groups, values.new_ones(len(groups)))
    return sums / sizes.clamp(min=1)[:, None]


def encode_words(encoder: "PreTrainedModel", inputs: Inputs) -> Tensor:
    """Each word's state, from whichever window gives it the most context."""
    assert inputs.subwords is not None
    ids, attended, owners = inputs.subwords
    with torch.autocast("cuda", torch.bfloat16, enabled=ids.is_cuda and torch.cuda.is_bf16_supported(False)):
        states = encoder(input_ids=ids, attention_mask=attended).last_hidden_state
    words = inputs.words.words
    return group_means(states.float().flatten(0, 1), owners.flatten() + 1, words.numel() + 1)[1:].view(*words.shape, -1)


class Network(nn.Module):
    transitions: Tensor
    encoder: "PreTrainedModel | None"


class LinearNetwork(Network):
    """The baseline of Shetty et al.: one linear layer on the encoder."""

    def __init__(self, tags: int, encoder: "PreTrainedModel") -> None:
        super().__init__()
        self.encoder = encoder
        self.output = nn.Sequential(nn.Dropout(0.2), nn.Linear(encoder.config.hidden_size, tags))
        self.register_buffer("transitions", torch.zeros(tags, tags))

    def forward(self, inputs: Inputs) -> Tensor:
        assert self.encoder is not None
        emissions: Tensor = self.output(encode_words(self.encoder, inputs))
        return emissions


class RecurrentNetwork(Network):
    """Spelling and meaning, a BiLSTM, a look at the word's other occurrences, and a CRF."""

    def __init__(self, tags: int, features: int, vector_width: int, encoder: "PreTrainedModel | None") -> None:
        super().__init__()
        self.encoder = encoder
        meaning_width = encoder.config.hidden_size if encoder else MEANING_WIDTH
        self.spelling = nn.EmbeddingBag(max(features, 1), SPELLING_WIDTH, mode="sum")
        nn.init.normal_(self.spelling.weight, std=0.05)
        self.meaning = None if encoder else nn.Linear(vector_width, MEANING_WIDTH)
        self.cues = nn.Embedding(CUES, 16)
        self.context = BiLSTM(SPELLING_WIDTH + meaning_width + 16, HIDDEN)
        self.mix = nn.Linear(4 * HIDDEN, HIDDEN)
        self.review = BiLSTM(HIDDEN, HIDDEN // 2)
        self.output = nn.Linear(3 * HIDDEN, tags)
        self.transitions = nn.Parameter(torch.zeros(tags, tags))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, inputs: Inputs) -> Tensor:
        batch = inputs.words
        kept = functional.dropout(torch.ones_like(batch.features, dtype=torch.float32), DROPOUT, self.training)
        spelling = functional.embedding(batch.words, self.spelling(batch.features, batch.feature_starts, kept))
        if self.encoder:
            meaning = encode_words(self.encoder, inputs)
        else:
            assert self.meaning is not None
            meaning = functional.embedding(batch.words, self.meaning(inputs.meanings))
        words = self.dropout(torch.cat([spelling, meaning, self.cues(batch.cues)], dim=2))
        states = self.dropout(self.context(words, batch.lengths))
        elsewhere = group_means(states.flatten(0, 1), batch.repeats.flatten(), batch.repeats.numel())
        mixed = self.mix(torch.cat([states, functional.embedding(batch.repeats, elsewhere)], dim=2)).relu()
        emissions: Tensor = self.output(torch.cat([states, self.dropout(self.review(mixed, batch.lengths))], dim=2))
        return emissions


class Committee(nn.Module):
    """Networks that are trained apart and tag together, by the mean of their scores."""

    def __init__(self, members: Sequence[Network], vectors: Tensor | None) -> None:
        """Without `vectors`, the subword vectors are those of the first member's encoder."""
        super().__init__()
        self.members = list(members)
        self.networks = nn.ModuleList(members)
        self.register_buffer("vectors", vectors)

    def meanings(self, batch: Batch[Tensor]) -> Tensor:
        encoder = self.members[0].encoder
        vectors = encoder.get_input_embeddings().weight if encoder else self.vectors
        assert isinstance(vectors, Tensor)
        means = functional.embedding_bag(batch.subwords, vectors, batch.subword_starts).float()
        return functional.layer_norm(means, means.shape[1:])

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Emissions and transitions."""
        emissions = torch.stack([member(inputs) for member in self.members]).mean(dim=0)
        return emissions, torch.stack([member.transitions for member in self.members]).mean(dim=0)
