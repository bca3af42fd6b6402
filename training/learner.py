"""One network's optimiser, schedule and running average of weights."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.nn import functional

from training.batches import Integers
from training.crf import UNKNOWN, loss_and_gradients
from training.networks import Inputs, LinearNetwork, Network
from training.recipes import Recipe

WARM_UP = 0.06
AVERAGED_SHARE = 0.12


class Learner:
    def __init__(self, network: Network, recipe: Recipe, steps: int) -> None:
        self.network = network
        self.steps = steps
        self.step = 0
        trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self.weights: list[Tensor] = list(trained.values())
        self.averages = [weight.detach().clone() for weight in self.weights]
        pretrained = [weight for name, weight in trained.items() if name.startswith("encoder.")]
        fresh = [weight for name, weight in trained.items() if not name.startswith("encoder.")]
        self.optimiser = torch.optim.AdamW(
            [{"params": pretrained, "peak": recipe.encoder_rate}, {"params": fresh, "peak": recipe.head_rate}],
            fused=True,
        )

    def learn(self, inputs: Inputs, tags: Integers) -> None:
        self.network.train()
        self._backward(self.network(inputs), inputs, tags)
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0, foreach=True)
        self.step += 1
        done = self.step / self.steps
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * min(done / WARM_UP, 1 - 0.9 * done)
        self.optimiser.step()
        self.optimiser.zero_grad()
        with torch.no_grad():
            torch._foreach_lerp_(self.averages, self.weights, min(1.0, 1 / (AVERAGED_SHARE * self.step)))

    def _backward(self, emissions: Tensor, inputs: Inputs, tags: Integers) -> None:
        if isinstance(self.network, LinearNetwork):
            targets = torch.from_numpy(tags).to(emissions.device)
            loss = functional.cross_entropy(emissions.transpose(1, 2), targets, ignore_index=UNKNOWN, reduction="sum")
            torch.autograd.backward(loss / tags.size)
            return
        scores = [emissions, self.network.transitions]
        emitted, moved, lengths = (tensor.detach().cpu().numpy() for tensor in (*scores, inputs.words.lengths))
        _, *slopes = loss_and_gradients(emitted, moved, tags, lengths)
        torch.autograd.backward(scores, [torch.from_numpy(slope / len(tags)).to(emissions) for slope in slopes])

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Let the network tag with its averaged weights, which are steadier than the latest."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    @torch.no_grad()
    def _swap(self) -> None:
        for weight, average in zip(self.weights, self.averages, strict=True):
            held = weight.clone()
            weight.copy_(average)
            average.copy_(held)

    def state(self) -> dict[str, Tensor]:
        tensors = {"step": torch.tensor(self.step)}
        for index, weight in enumerate(self.weights):
            tensors |= {f"weight.{index}": weight.detach(), f"average.{index}": self.averages[index]}
            tensors |= {f"{name}.{index}": value for name, value in self.optimiser.state.get(weight, {}).items()}
        return tensors

    @torch.no_grad()
    def restore(self, tensors: dict[str, Tensor]) -> None:
        self.step = int(tensors["step"])
        for index, weight in enumerate(self.weights):
            weight.copy_(tensors[f"weight.{index}"])
            self.averages[index].copy_(tensors[f"average.{index}"])
            if f"step.{index}" in tensors:
                moments = ("step", "exp_avg", "exp_avg_sq")
                self.optimiser.state[weight] = {
                    name: tensors[f"{name}.{index}"].to(weight, copy=True) for name in moments
                }
