"""The networks. Each turns a batch into a score for every tag at every word."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.batches import Batch, SubwordBatch
from training.cues import CUES, cue_values

if TYPE_CHECKING:
    from transformers import PreTrainedModel

SPELLING_WIDTH = 64
MEANING_WIDTH = 96
CUE_WIDTH = 32
HIDDEN = 96
DROPOUT = 0.3
WORD_DROPOUT = 0.1


class Inputs(NamedTuple):
    words: Batch[Tensor]
    meanings: Tensor
    """The mean of each distinct word's pretrained subword vectors."""
    subwords: SubwordBatch[Tensor] | None


class Dropout(nn.Module):
    """Spends a random byte on each value, which on a CPU takes a third of the time of torch's own."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.p = share  # some encoders read this name
        self.cut = round(256 * share)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device).random_(-(2**63), None)
        kept = bits.view(torch.uint8)[: values.numel()].view(values.shape) >= self.cut
        return values * kept.to(values.dtype).mul_(256 / (256 - self.cut))


class BiLSTM(nn.Module):
    """Two plain LSTMs, since packed sequences miss the CPU's fused kernels. Padding reaches no word's state."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)
        for direction in (self.rightward, self.leftward):
            nn.init.ones_(direction.get_parameter("bias_ih_l0")[hidden : 2 * hidden])  # the forget gate starts open

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        rows, width, _ = states.shape
        positions = torch.arange(width, device=states.device)
        mirror = (
            (lengths[:, None] - 1 - positions) % width + width * torch.arange(rows).to(lengths)[:, None]
        ).flatten()

        def mirrored(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view(rows, width, -1)

        return torch.cat([self.rightward(states)[0], mirrored(self.leftward(mirrored(states))[0])], dim=2)


def group_means(values: Tensor, groups: Tensor, count: int, weights: Tensor) -> Tensor:
    sums = values.new_zeros(count, values.shape[1]).index_add(0, groups, values * weights)
    return sums / values.new_zeros(count, 1).index_add(0, groups, weights).clamp(min=1e-6)


def lighten_dropout(encoder: "PreTrainedModel") -> None:
    """Saves a third of an encoder's training time on a CPU, where dropout on attention rules out the fused kernel."""
    for module in list(encoder.modules()):
        if isinstance(dropout := getattr(module, "dropout", None), nn.Dropout):
            module.dropout = nn.Dropout(0) if hasattr(module, "query") else Dropout(dropout.p)


def half_precision(device: torch.device, training: bool) -> torch.autocast:
    """On a GPU only. Gradients need bfloat16's range, which older cards lack; tagging does with float16."""
    enabled = device.type == "cuda" and (not training or torch.cuda.is_bf16_supported(False))
    return torch.autocast("cuda", torch.bfloat16 if training else torch.float16, enabled=enabled)


def encode_words(encoder: "PreTrainedModel", subwords: SubwordBatch[Tensor] | None, words: Tensor) -> Tensor:
    """Each word's state, from whichever window gives it the most context. `words` gives only the batch's shape."""
    assert subwords is not None
    with half_precision(words.device, encoder.training):
        states = encoder(input_ids=subwords.ids, attention_mask=subwords.attended).last_hidden_state
    flat, (rows, width) = states.float().flatten(0, 1), words.shape
    means = group_means(flat, subwords.owners.flatten() + 1, rows * width + 1, torch.ones_like(flat[:, :1]))
    return means[1:].view(rows, width, -1)


class Network(nn.Module):
    transitions: Tensor
    encoder: "PreTrainedModel | None"

    def forward(self, inputs: Inputs) -> Tensor:
        batch = inputs.words
        words = functional.embedding(batch.words, self.describe(batch.features, batch.feature_starts, inputs.meanings))
        return self.read(words, batch.cues, batch.repeats, batch.lengths, inputs.subwords)

    def describe(self, features: Tensor, starts: Tensor, meanings: Tensor) -> Tensor:
        """A vector for each distinct word. It owes nothing to the word's place, so tagging can keep it."""
        raise NotImplementedError

    def read(
        self, words: Tensor, cues: Tensor, repeats: Tensor, lengths: Tensor, subwords: SubwordBatch[Tensor] | None
    ) -> Tensor:
        """Emissions, given the words' vectors in their places."""
        raise NotImplementedError


class LinearNetwork(Network):
    """The baseline of Shetty et al.: one linear layer on the encoder."""

    def __init__(self, tags: int, encoder: "PreTrainedModel") -> None:
        super().__init__()
        self.encoder = encoder
        self.output = nn.Sequential(nn.Dropout(0.2), nn.Linear(encoder.config.hidden_size, tags))
        self.register_buffer("transitions", torch.zeros(tags, tags))

    def describe(self, features: Tensor, starts: Tensor, meanings: Tensor) -> Tensor:
        return meanings[:, :1]  # never read

    def read(
        self, words: Tensor, cues: Tensor, repeats: Tensor, lengths: Tensor, subwords: SubwordBatch[Tensor] | None
    ) -> Tensor:
        assert self.encoder is not None
        emissions: Tensor = self.output(encode_words(self.encoder, subwords, repeats))
        return emissions


class RecurrentNetwork(Network):
    """Spelling, meaning and cues; a BiLSTM; a second that also sees the word's other occurrences; and a CRF."""

    def __init__(self, tags: int, features: int, vector_width: int, encoder: "PreTrainedModel | None") -> None:
        super().__init__()
        self.encoder = encoder
        encoded = encoder.config.hidden_size if encoder else 0
        self.spelling = nn.EmbeddingBag(max(features, 1), SPELLING_WIDTH, mode="sum")
        self.meaning = nn.Linear(vector_width, MEANING_WIDTH)
        self.cues = nn.Embedding(CUES * cue_values(tags // 2), CUE_WIDTH)
        self.context = BiLSTM(SPELLING_WIDTH + MEANING_WIDTH + CUE_WIDTH + encoded, HIDDEN)
        self.salience = nn.Linear(2 * HIDDEN, 1)
        self.mix = nn.Linear(4 * HIDDEN, HIDDEN)
        self.review = BiLSTM(HIDDEN, HIDDEN // 2)
        self.output = nn.Linear(3 * HIDDEN + encoded, tags)
        self.transitions = nn.Parameter(torch.zeros(tags, tags))
        self.dropout = Dropout(DROPOUT)
        with torch.no_grad():
            self.spelling.weight.normal_(std=0.05)
            self.cues.weight.normal_(std=0.4)
            # A short run has no steps to spare for learning that most words are outside and that entities go on.
            self.output.bias[0] = 3
            self.output.bias[2::2] = -1
            self.transitions[1::2, 2::2].fill_diagonal_(2)
            self.transitions[2::2, 2::2].fill_diagonal_(3)

    def read(
        self, words: Tensor, cues: Tensor, repeats: Tensor, lengths: Tensor, subwords: SubwordBatch[Tensor] | None
    ) -> Tensor:
        cues = cues + torch.arange(CUES, device=cues.device) * (self.cues.num_embeddings // CUES)
        encoded = [self.dropout(encode_words(self.encoder, subwords, repeats))] if self.encoder else []
        words = torch.cat([words, self.cues(cues).sum(dim=2)], dim=2)
        states = self.dropout(self.context(torch.cat([self.dropout(words), *encoded], dim=2), lengths))
        mixed = self.mix(torch.cat([states, self._elsewhere(states, repeats)], dim=2)).relu()
        reviewed = self.dropout(self.review(mixed, lengths))
        emissions: Tensor = self.output(torch.cat([states, reviewed, *encoded], dim=2))
        return emissions

    def describe(self, features: Tensor, starts: Tensor, meanings: Tensor) -> Tensor:
        """What is dropped from a word is dropped wherever it occurs, as if the word were new."""
        kept = self.dropout(torch.ones_like(features, dtype=torch.float32))
        parts = [self.spelling(features, starts, kept), self.meaning(meanings)]
        if self.training:
            parts = [part * (torch.rand_like(part[:, :1]) > WORD_DROPOUT) for part in parts]
        return torch.cat(parts, dim=1)

    def _elsewhere(self, states: Tensor, repeats: Tensor) -> Tensor:
        """A weighted mean over the word's occurrences, which carries an abbreviation's definition to its uses."""
        flat = states.flatten(0, 1)
        weights = self.salience(flat).clamp(-8, 8).exp()
        return functional.embedding(repeats, group_means(flat, repeats.flatten(), flat.shape[0], weights))


class Committee(nn.Module):
    """Networks that are trained apart and tag together, by a mean of their scores."""

    def __init__(self, members: Sequence[Network], vectors: Tensor | None) -> None:
        """Without `vectors`, the subword vectors are those of the first member's encoder."""
        super().__init__()
        self.members = list(members)
        self.networks = nn.ModuleList(members)
        self.register_buffer("vectors", vectors)

    @property
    def subword_vectors(self) -> Tensor:
        encoder = self.members[0].encoder
        vectors = encoder.get_input_embeddings().weight if encoder else self.vectors
        assert isinstance(vectors, Tensor)
        return vectors.detach()

    def meanings(self, subwords: Tensor, starts: Tensor) -> Tensor:
        vectors = self.subword_vectors
        return functional.layer_norm(functional.embedding_bag(subwords, vectors, starts).float(), vectors.shape[1:])

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Emissions and transitions."""
        return self.vote([member(inputs) for member in self.members]), self.transitions

    @property
    def transitions(self) -> Tensor:
        return self.vote([member.transitions for member in self.members])

    def vote(self, scores: Sequence[Tensor]) -> Tensor:
        """An encoder's network counts as much as all the others together."""
        votes = [max(len(self.members) - 1, 1) if member.encoder else 1 for member in self.members]
        return torch.stack([theirs * (count / sum(votes)) for theirs, count in zip(scores, votes, strict=True)]).sum(0)
