"""`--adapter-rank`: the weights are frozen, and each linear layer of the stacks learns a low-rank change (LoRA)."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from prince_fairseq.plugin.tuned.linear import TunedLinear
from prince_fairseq.store.low_rank import adapter_part, merged, rank_of


class AdaptedLinear(TunedLinear):
    lora_a: Tensor
    lora_b: Tensor

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features) + functional.linear(functional.linear(features, self.lora_a), self.lora_b)


def add_adapters(model: torch.nn.Module, rank: int) -> None:
    model.requires_grad_(False)
    for name, layer in model.named_modules():
        if isinstance(layer, torch.nn.Linear) and ".layers." in name:
            bound = 1 / math.sqrt(layer.in_features)
            layer.__class__ = AdaptedLinear
            layer.lora_a = torch.nn.Parameter(torch.empty(rank, layer.in_features).uniform_(-bound, bound))
            layer.lora_b = torch.nn.Parameter(torch.zeros(layer.out_features, rank))  # So it starts as the base.


def fit_adapters(state: dict[str, Tensor], own: dict[str, Tensor]) -> None:
    """Make a checkpoint's `state` fit a model whose own is `own`. An adapter of another rank is merged into it."""
    if rank_of(state) not in (0, rank_of(own)):
        plain = merged({name: weight.float() for name, weight in state.items()})
        state.clear()
        state.update(plain)
    for name, weight in adapter_part(own).items():
        state.setdefault(name, weight)
