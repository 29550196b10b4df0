"""Low-rank adapters (LoRA): a layer's weight is `weight + lora_b @ lora_a`. For torch's tensors and numpy's arrays."""

from collections.abc import Mapping
from typing import Any

DOWN, UP = ".lora_a", ".lora_b"


def adapter_part(weights: Mapping[str, Any]) -> dict[str, Any]:
    return {name: weight for name, weight in weights.items() if name.endswith((DOWN, UP))}


def rank_of(weights: Mapping[str, Any]) -> int:
    """0 for a model without an adapter."""
    return next((len(weight) for name, weight in weights.items() if name.endswith(DOWN)), 0)


def merged(weights: Mapping[str, Any]) -> dict[str, Any]:
    """The weights of the plain model that computes the same."""
    plain = {name: weight for name, weight in weights.items() if not name.endswith((DOWN, UP))}
    for layer in (name.removesuffix(DOWN) for name in weights if name.endswith(DOWN)):
        plain[f"{layer}.weight"] = weights[f"{layer}.weight"] + weights[layer + UP] @ weights[layer + DOWN]
    return plain
