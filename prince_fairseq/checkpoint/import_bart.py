"""A Hugging Face or fairseq BART to a folder with `model.pt`, ready for `--finetune-from-model`."""

import argparse
import logging
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from prince_fairseq.checkpoint import keys
from prince_fairseq.checkpoint.adapter import read_adapter
from prince_fairseq.checkpoint.parts import require_weights
from prince_fairseq.checkpoint.reading import model_flags, read_checkpoint, read_tensors, vocabulary_state
from prince_fairseq.checkpoint.shapes import shape_flags
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.files import read_json, read_lines
from prince_fairseq.store.hub import local_folder
from prince_fairseq.store.manifest import Manifest, kind_of, model_of
from prince_fairseq.store.vocabulary import SPECIAL_PIECES, Vocabulary, load_vocabulary

logger = logging.getLogger(__name__)

_BART_VOCABULARY = "facebook/bart-base"
_ACTIVATIONS = ("gelu", "relu")
_METERS = [
    f"fairseq.{module}.{kind}Meter"
    for module in ("meters", "logging.meters")
    for kind in ("Average", "Time", "Stopwatch")
]


class _Bart(NamedTuple):
    weights: dict[str, torch.Tensor]
    shape: dict[str, Any]
    vocabulary: Vocabulary


def import_bart(
    model: str, out: Path, vocabulary_source: str | None = None, *, decoder_layers: int | None = None
) -> Manifest:
    """`model` is a hub id, a folder, or fairseq's `model.pt`. The manifest's `train_flags` select its shape."""
    with new_folder(out) as folder:
        path = model_of(model)
        require_weights(path)
        checkpoint = path if path.is_file() else path / "model.pt"
        if kind_of(path) == "adapter":
            bart = _read_adapter(path)
        elif checkpoint.is_file():
            bart = _read_fairseq(checkpoint, vocabulary_source)
        else:
            bart = _read_transformers(str(path) if path.is_dir() else model, vocabulary_source)
        if bart.shape["activation_fn"] not in _ACTIVATIONS:
            raise PrinceError(f"{model}: uses the activation {bart.shape['activation_fn']}. Give a plain BART.")
        keys.check_complete(bart.weights, bart.shape["encoder_layers"], bart.shape["decoder_layers"], model)
        bart = _with_fewer_layers(bart, decoder_layers) if decoder_layers else bart
        arch, *other_flags = shape_flags(bart.shape)
        with (folder / "model.pt").open("wb") as stream:  # Given a path, torch hides why a write failed.
            torch.save(_checkpoint(bart, arch), stream)
        bart.vocabulary.save(folder)
        train_flags = " ".join([f"--arch {arch}", *other_flags])
        parameters = sum({id(weight): weight.numel() for weight in bart.weights.values()}.values())
        manifest = Manifest(
            "model", {"source": model, "train_flags": train_flags}, {"parameters": parameters}, bart.vocabulary.hash
        )
        manifest.write(folder)
    return manifest


def _with_fewer_layers(bart: _Bart, count: int) -> _Bart:
    """The decoder keeps `count` evenly spaced layers, from its first to its last."""
    stack, last = "decoder.layers.", bart.shape["decoder_layers"] - 1
    weights = {name: weight for name, weight in bart.weights.items() if not name.startswith(stack)}
    for place in range(count):
        kept = f"{stack}{place * last // max(count - 1, 1)}."
        weights |= {
            name.replace(kept, f"{stack}{place}."): weight
            for name, weight in bart.weights.items()
            if name.startswith(kept)
        }
    return _Bart(weights, {**bart.shape, "decoder_layers": count}, bart.vocabulary)


def _without_heads(weights: dict[str, torch.Tensor], origin: str) -> dict[str, torch.Tensor]:
    heads = [key for key in weights if key.startswith(("classification_head", "qa_outputs"))]
    if heads:
        logger.info("%s: leaving out its classification head (%d tensors)", origin, len(heads))
    return {key: weight.float() for key, weight in weights.items() if key not in heads}


def _no_mask_row(origin: str) -> PrinceError:
    return PrinceError(
        f"{origin}: has no <mask> row, which PRINCE needs; summarization models lack it. "
        "Import a pre-trained BART, such as facebook/bart-base."
    )


def _read_adapter(folder: Path) -> _Bart:
    """The adapter stays apart from its base, so that training can go on with it."""
    bart = read_adapter(folder)
    weights = {name: torch.from_numpy(array) for name, array in bart.weights.items()}
    shape = {ours: bart.config[theirs] for ours, theirs in keys.SHAPE_FIELDS.items()}
    return _Bart(keys.from_transformers(weights, str(folder)), shape, bart.vocabulary)


def _added_tokens(model: str, vocabulary: Vocabulary) -> list[str]:
    """Those that the model's owner put after `<mask>`."""
    folder = local_folder(model, ["tokenizer.json", "added_tokens.json"])
    ids: dict[str, int] = {}
    try:
        if (folder / "added_tokens.json").is_file():
            ids |= read_json(folder / "added_tokens.json")
        if (folder / "tokenizer.json").is_file():
            ids |= {token["content"]: token["id"] for token in read_json(folder / "tokenizer.json")["added_tokens"]}
        return [piece for piece, token in ids.items() if token > vocabulary.mask_id]
    except (KeyError, TypeError, ValueError):
        return []


def _read_transformers(model: str, vocabulary_source: str | None) -> _Bart:
    config_path = local_folder(model, ["config.json"]) / "config.json"
    config = read_json(config_path) if config_path.is_file() else None
    if not isinstance(config, dict) or config.get("model_type") != "bart":
        raise PrinceError(f"{model}: has neither a BART's config.json nor fairseq's model.pt. Give a BART.")
    if config.get("scale_embedding") or not config.keys() >= set(keys.SHAPE_FIELDS.values()):
        raise PrinceError(f"{config_path}: scales its embeddings, or lacks a size. Give a plain BART.")
    vocabulary = load_vocabulary(vocabulary_source or model)
    rows = config.get("vocab_size")
    added = _added_tokens(model, vocabulary) if isinstance(rows, int) and rows > len(vocabulary) else []
    _check_rows(rows, len(added), vocabulary, model)  # Before the weights are fetched.
    weights = keys.from_transformers(_without_heads(_read_weight_files(model), model), model)
    _check_rows(len(weights[keys.EMBEDDING]), len(added), vocabulary, model)
    if added:
        logger.warning("%s: leaving out its %d added tokens, such as %r", model, len(added), added[0])
        weights = keys.from_fairseq(weights, list(range(len(vocabulary))), model)
    return _Bart(weights, {ours: config[theirs] for ours, theirs in keys.SHAPE_FIELDS.items()}, vocabulary)


def _check_rows(rows: int | None, added: int, vocabulary: Vocabulary, origin: str) -> None:
    if rows == len(vocabulary) - 1:
        raise _no_mask_row(origin)
    if rows not in (None, len(vocabulary) + added):
        raise PrinceError(
            f"{origin}: has {rows:,} embedding rows, but the vocabulary has {len(vocabulary):,} symbols. "
            "Give the model's own with --vocab."
        )


def _read_weight_files(model: str) -> dict[str, torch.Tensor]:
    for pattern, read in (("model*.safetensors", load_file), ("pytorch_model*.bin", read_tensors)):
        weights: dict[str, torch.Tensor] = {}
        for path in sorted(local_folder(model, [pattern]).glob(pattern)):
            try:
                weights.update(read(path))
            except SafetensorError as error:
                raise PrinceError(f"{path}: damaged ({error}). Fetch it again.") from error
        if weights:
            return weights
    raise PrinceError(f"{model}: has no model.safetensors or pytorch_model.bin. Give a folder with the weights.")


class _Ignored:
    """Stands in for the training meters that early fairseq pickled."""


def _read_fairseq(path: Path, vocabulary_source: str | None) -> _Bart:
    with torch.serialization.safe_globals([(_Ignored, name) for name in _METERS]):
        state = read_checkpoint(path)
    flags = {"max_source_positions": 1024, "max_target_positions": 1024, **model_flags(state)}
    if not flags.keys() >= keys.SHAPE_FIELDS.keys() or not flags.get("no_scale_embedding"):
        raise PrinceError(f"{path}: not a BART (its architecture is {flags.get('arch')}). Give fairseq's bart.*.")
    has_own = any(path.with_name(name).is_file() for name in ("vocab.json", "sentencepiece.model"))
    vocabulary = load_vocabulary(vocabulary_source or (path.parent if has_own else _BART_VOCABULARY))
    rows = len(state["model"].get(keys.EMBEDDING, ()))
    listed = path.with_name("dict.txt")
    symbols = len(SPECIAL_PIECES) + sum(1 for _ in read_lines(listed)) if listed.is_file() else len(vocabulary) - 1
    if rows == symbols:
        raise _no_mask_row(str(path))
    if rows != symbols + 1 or rows < len(vocabulary):
        raise PrinceError(
            f"{path}: its {rows:,} embedding rows fit neither the dict.txt beside it nor the vocabulary. "
            "Keep the release's dict.txt beside model.pt, and give the model's own vocabulary with --vocab."
        )
    # bart.base pads its dictionary with filler symbols, and has `<mask>` after them.
    kept_rows = [*range(vocabulary.mask_id), rows - 1]
    weights = keys.from_fairseq(_without_heads(state["model"], str(path)), kept_rows, str(path))
    return _Bart(weights, {name: flags[name] for name in keys.SHAPE_FIELDS}, vocabulary)


def _checkpoint(bart: _Bart, arch: str) -> dict[str, Any]:
    """The least that fairseq needs to start training from, or to decode with."""
    flags = argparse.Namespace(_name=arch, arch=arch, task="prince_data_to_text", **bart.shape)
    return {
        "args": None,
        "cfg": {"model": flags, "task": {"_name": flags.task}},
        "model": bart.weights,
        "task_state": vocabulary_state(bart.vocabulary),
        "optimizer_history": [{"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}],
        "extra_state": {"train_iterator": {"version": 2, "epoch": 1, "iterations_in_epoch": 0}},
    }
