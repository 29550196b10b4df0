"""BART's forward pass over packed tokens, on the modules that fairseq built."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

import torch
from fairseq.modules import gelu
from torch import Tensor
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from prince_fairseq.plugin.scores import FIRST_POSITION_ROW, DecoderBatch, Scores
from prince_fairseq.plugin.tuned.counts import count_tokens
from prince_fairseq.plugin.tuned.linear import TunedLinear
from prince_fairseq.plugin.tuned.loss import look_up, score_features
from prince_fairseq.plugin.tuned.memory import forget_old_kernels, keep_freed_blocks
from prince_fairseq.plugin.tuned.packing import Packing, places_of
from prince_fairseq.store.vocabulary import PAD

# As in BART.
_FLAGS_ON = "share_all_embeddings no_scale_embedding layernorm_embedding encoder_learned_pos decoder_learned_pos"
_FLAGS_OFF = (
    "encoder_normalize_before decoder_normalize_before no_token_positional_embeddings no_cross_attention "
    "cross_self_attention adaptive_softmax_cutoff adaptive_input quant_noise_pq quant_noise_scalar base_layers "
    "offload_activations encoder_xformers_att_config decoder_xformers_att_config amp tpu"
)


def unsupported_flag(args: argparse.Namespace) -> str | None:
    """A flag that asks for something that only the plain path does, if there is one."""
    names = [name for name in _FLAGS_ON.split() if not getattr(args, name)]
    names += [name for name in _FLAGS_OFF.split() if getattr(args, name, None)]
    names += [f"decoder_{side}_dim" for side in ("input", "output") if _differs_in_width(args, side)]
    names += ["ddp_backend"] if getattr(args, "ddp_backend", None) == "fully_sharded" else []
    return f"--{names[0].replace('_', '-')}" if names else None


def _differs_in_width(args: argparse.Namespace, side: str) -> bool:
    return int(getattr(args, f"decoder_{side}_dim")) != args.decoder_embed_dim


def prepare(model: torch.nn.Module) -> None:
    """Switch the linear layers' kernel, which speeds up decoding too."""
    keep_freed_blocks()
    forget_old_kernels()
    for module in model.modules():
        if type(module) is torch.nn.Linear:
            module.__class__ = TunedLinear


def _dropout(features: Tensor, module: Any) -> Tensor:
    if not module.training or module.p == 0:
        return features
    if not features.is_cpu or module.p >= 1:
        return functional.dropout(features, module.p)
    # torch draws a number for each element, on one core. Here a draw serves four.
    draws = torch.empty((features.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
    kept = draws[: features.numel()].view(features.shape) >= int(module.p * 2**16) - 2**15
    return features * kept.to(features.dtype).div_(1 - module.p)


def _attend(module: Any, queries: Tensor, rows: Packing, keys: Tensor, key_rows: Packing, causal: bool) -> Tensor:
    # On CPUs, torch's bfloat16 attention is slower than its float32 one.
    dtype = torch.promote_types(queries.dtype, torch.float32) if queries.is_cpu else queries.dtype
    mixed = functional.scaled_dot_product_attention(
        rows.spread(module.q_proj(queries).to(dtype), module.num_heads),
        key_rows.spread(module.k_proj(keys).to(dtype), module.num_heads),
        key_rows.spread(module.v_proj(keys).to(dtype), module.num_heads),
        attn_mask=None if causal else key_rows.real[:, None, None, :],  # Padding comes last, so causal hides it.
        dropout_p=module.dropout_module.p if module.training else 0.0,
        is_causal=causal,
    )
    return module.out_proj(rows.pack(mixed).to(queries.dtype))


def _feed_forward(layer: Any, features: Tensor) -> Tensor:
    activate = functional.gelu if layer.activation_fn is gelu else layer.activation_fn  # fairseq's copies to float32.
    hidden = _dropout(activate(layer.fc1(features)), layer.activation_dropout_module)
    return layer.final_layer_norm(features + _dropout(layer.fc2(hidden), layer.dropout_module))


def _encoder_layer(layer: Any, features: Tensor, rows: Packing) -> Tensor:
    mixed = _attend(layer.self_attn, features, rows, features, rows, causal=False)
    return _feed_forward(layer, layer.self_attn_layer_norm(features + _dropout(mixed, layer.dropout_module)))


def _decoder_layer(layer: Any, features: Tensor, rows: Packing, memory: Tensor, memory_rows: Packing) -> Tensor:
    mixed = _attend(layer.self_attn, features, rows, features, rows, causal=True)
    features = layer.self_attn_layer_norm(features + _dropout(mixed, layer.dropout_module))
    mixed = _attend(layer.encoder_attn, features, rows, memory, memory_rows, causal=False)
    return _feed_forward(layer, layer.encoder_attn_layer_norm(features + _dropout(mixed, layer.dropout_module)))


def _run(stack: Any, step: Callable[..., Tensor], embedded: Tensor, positions: Tensor, *context: Any) -> Tensor:
    features = embedded + functional.embedding(positions + FIRST_POSITION_ROW, stack.embed_positions.weight)
    features = _dropout(stack.layernorm_embedding(features), stack.dropout_module)
    recompute = stack.cfg.checkpoint_activations and torch.is_grad_enabled()
    for layer in stack.layers:
        arguments = (layer, features, *context)
        features = checkpoint(step, *arguments, use_reentrant=False) if recompute else step(*arguments)
    return features


def score(
    encoder: Any,
    source: Tensor,
    source_index: Tensor | None,
    batches: Sequence[DecoderBatch],
    label_smoothing: float,
    token_counts: Sequence[int] | None = None,
) -> list[Scores]:
    """Each decoder's scores. The output layer runs once for all, so the first `loss` holds the others too.

    `token_counts` are those of the source, of each decoder's input, and of each decoder's target, less padding.
    """
    grids = [source, *(batch.tokens for batch in batches)]
    counted = token_counts or count_tokens([*grids, *(batch.target for batch in batches)])
    sizes, counts = list(counted[: len(grids)]), list(counted[len(grids) :])
    masks = [grid.ne(PAD) for grid in grids]
    packings = [Packing.of(mask.sum(dim=1), mask.shape[1], size) for mask, size in zip(masks, sizes, strict=True)]
    places = [places_of(mask, size) for mask, size in zip(masks, sizes, strict=True)]
    tokens = [grid.flatten()[real] for grid, real in zip(grids, places, strict=True)]
    looked_up, embedding = look_up(encoder.embed_tokens.weight, torch.cat(tokens))
    embedded = looked_up.split(sizes)

    memory = _run(encoder, _encoder_layer, embedded[0], packings[0].columns, packings[0])
    memory_rows = packings[0] if source_index is None else packings[0].repeated(source_index)
    features, targets = [], []
    for batch, inputs, real, rows, count in zip(batches, embedded[1:], places[1:], packings[1:], counts, strict=True):
        positions = rows.columns if batch.positions is None else batch.positions.flatten()[real]
        decoded = _run(batch.decoder, _decoder_layer, inputs, positions, rows, memory, memory_rows)
        target = batch.target.flatten()[real]
        scored = places_of(target.ne(PAD), count)  # Start symbols are fed, but have no target.
        features.append(decoded.index_select(0, scored))
        targets.append(target[scored])

    loss, nll, correct = score_features(torch.cat(features), embedding, torch.cat(targets), label_smoothing)
    losses = [loss, *(loss.new_zeros(()) for _ in batches[1:])]
    return [Scores(*parts) for parts in zip(losses, nll.split(counts), correct.split(counts), strict=True)]
