"""Weights under transformers' BART names to a CTranslate2 model."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from prince_fairseq.store.low_rank import DOWN, UP, merged
from prince_fairseq.store.vocabulary import BOS, EOS, UNK

_POSITION_OFFSET = 2

Weights = Mapping[str, np.ndarray]


def _matrix(weights: Weights, layer: str) -> np.ndarray:
    """With its adapter merged, if it has one."""
    names = (f"{layer}.weight", layer + DOWN, layer + UP)
    return merged({name: weights[name] for name in names if name in weights})[names[0]]


def _set_linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([_matrix(weights, name) for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _set_attention(spec: Any, weights: Weights, name: str, fused: Sequence[str]) -> None:
    for linear, parts in zip(spec.linear, fused, strict=True):
        _set_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts.split()))
    _set_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _set_stack(spec: Any, weights: Weights, name: str, config: Mapping[str, Any]) -> None:
    spec.scale_embeddings = math.sqrt(config["d_model"]) if config["scale_embedding"] else 1.0
    spec.position_encodings.encodings = weights[f"{name}.embed_positions.weight"][_POSITION_OFFSET:]
    _set_norm(spec.layernorm_embedding, weights, f"{name}.layernorm_embedding")
    for index, layer in enumerate(spec.layer):
        prefix = f"{name}.layers.{index}"
        _set_attention(layer.self_attention, weights, f"{prefix}.self_attn", ("q k v", "out"))
        if hasattr(layer, "attention"):
            _set_attention(layer.attention, weights, f"{prefix}.encoder_attn", ("q", "k v", "out"))
        _set_linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
        _set_linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
        _set_norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")


def write_ctranslate2(
    folder: Path, weights: Weights, config: Mapping[str, Any], pieces: Sequence[str], precision: str
) -> None:
    """`config` is transformers' config.json, and `precision` "int8" or "float32"."""
    from ctranslate2 import specs  # It imports torch where that is installed.

    activation = {"gelu": specs.Activation.GELU, "relu": specs.Activation.RELU}[config["activation_function"]]
    shared = {"pre_norm": False, "activation": activation, "layernorm_embedding": True}
    spec = specs.TransformerSpec(
        specs.TransformerEncoderSpec(config["encoder_layers"], config["encoder_attention_heads"], **shared),
        specs.TransformerDecoderSpec(config["decoder_layers"], config["decoder_attention_heads"], **shared),
    )
    # Quantizing works in place. It sees the embedding once, after its other two uses have become aliases.
    spec.decoder.embeddings.weight = weights["model.shared.weight"].copy()
    spec.encoder.embeddings[0].weight = spec.decoder.projection.weight = spec.decoder.embeddings.weight
    _set_stack(spec.encoder, weights, "model.encoder", config)
    _set_stack(spec.decoder, weights, "model.decoder", config)
    spec.register_source_vocabulary(list(pieces))
    spec.register_target_vocabulary(list(pieces))
    spec.config.bos_token, spec.config.unk_token = pieces[BOS], pieces[UNK]
    spec.config.eos_token = spec.config.decoder_start_token = pieces[EOS]
    spec.validate()
    spec.optimize(quantization=precision)
    folder.mkdir(parents=True)
    spec.save(str(folder))
