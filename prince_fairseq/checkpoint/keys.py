"""The one table between transformers' BART and ours (which is fairseq's), for weights and for shapes."""

import re
from collections.abc import Mapping

from torch import Tensor

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.low_rank import adapter_part

EMBEDDING = "encoder.embed_tokens.weight"
_OUR_EMBEDDINGS = (EMBEDDING, "decoder.embed_tokens.weight", "decoder.output_projection.weight")
_THEIR_EMBEDDINGS = ("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")
VERSION_KEYS = ("encoder.version", "decoder.version")
# Below transformers' `model.` prefix, these have the same name on both sides.
_COMMON_KEY = re.compile(
    r"(en|de)coder\.(embed_positions|layernorm_embedding|layers\.\d+\."
    r"((self|encoder)_attn(\.(q|k|v|out)_proj|_layer_norm)|fc[12]|final_layer_norm))\.(weight|bias)"
)

# Our model's flags, and the fields of transformers' config.json.
SHAPE_FIELDS = {
    "encoder_embed_dim": "d_model",
    "decoder_embed_dim": "d_model",
    "encoder_layers": "encoder_layers",
    "decoder_layers": "decoder_layers",
    "encoder_ffn_embed_dim": "encoder_ffn_dim",
    "decoder_ffn_embed_dim": "decoder_ffn_dim",
    "encoder_attention_heads": "encoder_attention_heads",
    "decoder_attention_heads": "decoder_attention_heads",
    "max_source_positions": "max_position_embeddings",
    "max_target_positions": "max_position_embeddings",
    "activation_fn": "activation_function",
}


def _common_weights(weights: Mapping[str, Tensor], others: tuple[str, ...], origin: str) -> dict[str, Tensor]:
    known = {*others, *adapter_part(weights)}
    unknown = [key for key in weights if key not in known and not _COMMON_KEY.fullmatch(key)]
    if unknown:
        raise PrinceError(f"{origin}: holds weights that BART does not have, such as {unknown[0]}. Give a plain BART.")
    return {key: weight for key, weight in weights.items() if key not in others}


def _tied_embedding(weights: Mapping[str, Tensor], names: tuple[str, ...], origin: str) -> Tensor:
    copies = [weights[name] for name in names if name in weights]
    if not copies or not all(copy.equal(copies[0]) for copy in copies[1:]):
        raise PrinceError(f"{origin}: has no embedding shared by its encoder, decoder and output. Give a plain BART.")
    return copies[0]


def _ours(weights: Mapping[str, Tensor], embedding: Tensor) -> dict[str, Tensor]:
    # Without its version, fairseq takes a checkpoint for an ancient one.
    versions = {key: embedding.new_tensor([3.0]) for key in VERSION_KEYS}
    return {**weights, **dict.fromkeys(_OUR_EMBEDDINGS, embedding), **versions}


def check_complete(weights: Mapping[str, Tensor], encoder_layers: int, decoder_layers: int, origin: str) -> None:
    """Refuse a state dict of ours that lacks weights, as one from an unfinished download does."""
    expected = 2 * 3 + 16 * encoder_layers + 26 * decoder_layers  # Each stack's positions and norm, then its layers.
    found = sum(1 for key in weights if _COMMON_KEY.fullmatch(key))
    if found != expected:
        raise PrinceError(f"{origin}: holds {found} of the {expected} tensors that its shape needs. Fetch it again.")


def from_transformers(weights: Mapping[str, Tensor], origin: str) -> dict[str, Tensor]:
    """Our state dict, from a `BartModel`'s or a `BartForConditionalGeneration`'s. `origin` is for messages."""
    weights = {key.removeprefix("model."): weight for key, weight in weights.items()}
    if "final_logits_bias" in weights and weights["final_logits_bias"].any():
        raise PrinceError(f"{origin}: has an output bias, which fairseq's BART lacks. Give a plain BART.")
    common = _common_weights(weights, (*_THEIR_EMBEDDINGS, *VERSION_KEYS, "final_logits_bias"), origin)
    return _ours(common, _tied_embedding(weights, _THEIR_EMBEDDINGS, origin))


def from_fairseq(weights: Mapping[str, Tensor], kept_rows: list[int], origin: str) -> dict[str, Tensor]:
    """Our state dict, from a fairseq BART's, keeping the embedding's `kept_rows`."""
    split: dict[str, Tensor] = {}
    for key, weight in weights.items():
        attention, packed, kind = key.partition("in_proj_")  # Early checkpoints stack the three projections.
        names = [f"{attention}{part}_proj.{kind}" for part in "qkv"] if packed else [key]
        split.update(zip(names, weight.chunk(len(names)), strict=True))
    common = _common_weights(split, (*_OUR_EMBEDDINGS, *VERSION_KEYS), origin)
    return _ours(common, _tied_embedding(split, _OUR_EMBEDDINGS, origin)[kept_rows])


def to_transformers(weights: Mapping[str, Tensor], origin: str) -> dict[str, Tensor]:
    """A `BartForConditionalGeneration`'s weights as it saves them, the tied embedding once. No plan decoder."""
    weights = {key: weight for key, weight in weights.items() if not key.startswith("plan_decoder.")}
    common = _common_weights(weights, (*_OUR_EMBEDDINGS, *VERSION_KEYS), origin)
    embedding = _tied_embedding(weights, _OUR_EMBEDDINGS, origin)
    return {
        "model.shared.weight": embedding,
        **{f"model.{key}": weight for key, weight in common.items()},
        "final_logits_bias": embedding.new_zeros(1, len(embedding)),
    }
