"""A RoBERTa classifier and its adapter to a CTranslate2 encoder in int8. One matrix at a time is held in float32."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import files_hash, read_json
from prince_fairseq.store.hub import local_folder
from prince_fairseq.store.low_rank import merged

ADAPTER_NAME, SETTINGS_NAME = "adapter.safetensors", "verifier.json"
HEAD_NAME, TOKENIZER_NAME = "head.safetensors", "tokenizer.json"
_WEIGHTS_NAME = "model.safetensors"
_POSITION_OFFSET = 2
_ROWS_AT_A_TIME = 4096


class _Weights:
    def __init__(self, base: Path, adapter: dict[str, np.ndarray]) -> None:
        self._base, self._adapter = base, {name: array.astype(np.float32) for name, array in adapter.items()}

    def read(self, name: str, rows: slice | None = None) -> np.ndarray:
        with safe_open(self._base, "np") as file:  # Opened each time, so that its pages do not stay in memory.
            weight = file.get_slice(name)[rows] if rows else file.get_tensor(name)
        layer = name.removesuffix("weight")  # A bias keeps its whole name, and so has no adapter.
        own = {key: array for key, array in self._adapter.items() if key.startswith(layer)}
        return merged({name: weight, **own})[name]

    def set_linear(self, spec: Any, *layers: str) -> None:
        _set_int8(spec, (self.read(f"{layer}.weight") for layer in layers))
        spec.bias = np.concatenate([self.read(f"{layer}.bias") for layer in layers])

    def set_norm(self, spec: Any, layer: str) -> None:
        spec.gamma, spec.beta = self.read(f"{layer}.weight"), self.read(f"{layer}.bias")


def _set_int8(spec: Any, blocks: Iterable[np.ndarray]) -> None:
    rows, scales = [], []
    for block in blocks:
        scales.append(127 / np.maximum(np.abs(block).max(axis=1), np.float32(1e-12)))
        rows.append(np.rint(block * scales[-1][:, None]).astype(np.int8))
    spec.weight, spec.weight_scale = np.concatenate(rows), np.concatenate(scales)


def write_verifier(out: Path, adapter: Path, *, tuned: bool = True) -> None:
    """Without `tuned`, the adapter's base model as it comes."""
    from ctranslate2 import specs

    settings = read_json(adapter / SETTINGS_NAME)
    name = settings["base_model"]
    base = local_folder(name, [_WEIGHTS_NAME, "config.json", TOKENIZER_NAME])
    if files_hash(base / _WEIGHTS_NAME) != settings["base_hash"]:
        raise PrinceError(
            f"{name}: is not the model that the verifier was trained on (the hash of {_WEIGHTS_NAME} differs). "
            f"Delete {base} and try again, or upgrade prince-fairseq."
        )
    config = read_json(base / "config.json")
    weights = _Weights(base / _WEIGHTS_NAME, load_file(adapter / ADAPTER_NAME) if tuned else {})
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    embeddings, size = "roberta.embeddings", config["vocab_size"]
    blocks = (slice(start, min(start + _ROWS_AT_A_TIME, size)) for start in range(0, size, _ROWS_AT_A_TIME))
    _set_int8(encoder.embeddings[0], (weights.read(f"{embeddings}.word_embeddings.weight", rows) for rows in blocks))
    positions = weights.read(f"{embeddings}.position_embeddings.weight")[_POSITION_OFFSET:]
    encoder.position_encodings.encodings = positions + weights.read(f"{embeddings}.token_type_embeddings.weight")[0]
    weights.set_norm(encoder.layernorm_embedding, f"{embeddings}.LayerNorm")
    for index, layer in enumerate(encoder.layer):
        at, attention = f"roberta.encoder.layer.{index}", layer.self_attention
        weights.set_linear(attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        weights.set_linear(attention.linear[1], f"{at}.attention.output.dense")
        weights.set_norm(attention.layer_norm, f"{at}.attention.output.LayerNorm")
        weights.set_linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        weights.set_linear(layer.ffn.linear_1, f"{at}.output.dense")
        weights.set_norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder, pooling_layer=True, pooling_activation=specs.Activation.Tanh)
    weights.set_linear(spec.pooler_dense, "classifier.dense")
    spec.register_vocabulary([str(token) for token in range(size)])  # It is given ids.
    spec.config.unk_token, spec.config.layer_norm_epsilon = "3", config["layer_norm_eps"]
    spec.validate()
    spec.save(str(out))
    order = sorted(config["label2id"].items(), key=lambda label: label[0] != "entailment")
    head = {part: weights.read(f"classifier.out_proj.{part}")[[row for _, row in order]] for part in ("weight", "bias")}
    save_file(head, out / HEAD_NAME)
    shutil.copyfile(base / TOKENIZER_NAME, out / TOKENIZER_NAME)
