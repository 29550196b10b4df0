"""An adapter folder: low-rank weights, and all else that makes a model of them and their base. Needs no torch.

adapter.safetensors   `LAYER.lora_a` and `LAYER.lora_b`, under transformers' names; float16 or float32
manifest.json         an exported model's settings; `base_model`, `base_hash`, `rank`, and transformers' `config`
wordings.json, README.md
"""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from prince_fairseq.check.wordings import WORDINGS_NAME, Wordings
from prince_fairseq.checkpoint.exported import Bart, write_engines
from prince_fairseq.checkpoint.model_card import model_card
from prince_fairseq.checkpoint.parts import WEIGHTS_NAME
from prince_fairseq.checkpoint.stored_weights import StoredWeights, readers_of, weights_hash
from prince_fairseq.checkpoint.to_ctranslate2 import Weights
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.cache import made_once
from prince_fairseq.store.files import files_hash
from prince_fairseq.store.hub import adapter_base, local_folder
from prince_fairseq.store.low_rank import adapter_part, rank_of
from prince_fairseq.store.manifest import MANIFEST_NAME, Manifest
from prince_fairseq.store.vocabulary import load_vocabulary

ADAPTER_NAME = "adapter.safetensors"
_OWN_SETTINGS = ("base_model", "base_hash", "rank", "config")
_EMBEDDINGS = ("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")

_logger = logging.getLogger(__name__)


def _weights_file(base: str) -> Path:
    path = local_folder(base, [WEIGHTS_NAME]) / WEIGHTS_NAME
    if not path.is_file():
        raise PrinceError(f"{base}: has no {WEIGHTS_NAME}, so it is no adapter's base model. Restore that file.")
    return path


def _halved(weight: np.ndarray) -> np.ndarray:
    """float16 errs far less than the int8 that a model runs in, but its range ends."""
    return weight.astype(np.float16) if np.abs(weight).max() <= np.finfo(np.float16).max else weight


def write_adapter(out: Path, bart: Bart, base: str, *, beside: Path) -> None:
    """`bart` was trained with `--adapter-rank` from `base`: a hub id, or a folder with `model.safetensors`.

    A base in the folder `beside`, where the adapter will lie, is named so that the two can move together.
    """
    name = base
    if Path(base).is_dir():
        folder = Path(base).resolve()
        name = f"../{folder.name}" if folder.parent == beside.resolve() else str(folder)
    weights = {name: _halved(weight) for name, weight in adapter_part(bart.weights).items()}
    own = {
        "base_model": name,
        "base_hash": weights_hash(_weights_file(base)),
        "rank": rank_of(weights),
        "config": bart.config,
    }
    manifest = replace(bart.manifest, kind="adapter", settings={**bart.manifest.settings, **own})
    with new_folder(out) as folder:
        bart.wordings.write(folder)
        save_file(weights, folder / ADAPTER_NAME)
        shutil.copymode(folder / WORDINGS_NAME, folder / ADAPTER_NAME)  # safetensors ignores the umask.
        (folder / "README.md").write_text(model_card(manifest, bart.config), encoding="utf-8")
        manifest.write(folder)


def checked_base(folder: Path) -> Path:
    """The weights' file of an adapter's base model, if it is still the one that the adapter was trained on."""
    base = adapter_base(folder)
    path = _weights_file(base)
    if weights_hash(path) != Manifest.read(folder, "adapter").settings.get("base_hash"):
        raise PrinceError(
            f"{folder}: its base model {base} differs from the one that it was trained on (the hash of {WEIGHTS_NAME} "
            f"has changed). Give that one as base_model in its {MANIFEST_NAME}, or train the adapter again."
        )
    return path


def read_adapter(folder: Path) -> Bart:
    """The base model's weights with the adapter's beside them."""
    manifest, base = Manifest.read(folder, "adapter"), readers_of(checked_base(folder))
    vocabulary, own = load_vocabulary(folder), readers_of(folder / ADAPTER_NAME)
    base = {name.removeprefix("model."): read for name, read in base.items()}
    read_embedding = next(base[name] for name in _EMBEDDINGS if name in base)
    layers = {
        f"model.{name}": read
        for name, read in base.items()
        if name.startswith(("encoder.", "decoder.")) and name not in _EMBEDDINGS and not name.endswith(".version")
    }
    ends = {
        "model.shared.weight": lambda: read_embedding()[: len(vocabulary)],
        "final_logits_bias": lambda: np.zeros((1, len(vocabulary)), np.float32),
    }
    weights, config = StoredWeights({**ends, **layers, **own}), manifest.settings.get("config")
    adapted = {name.rpartition(".")[0] for name in own}
    if not own or not isinstance(config, dict) or not all(_fits(layer, weights) for layer in adapted):
        raise PrinceError(f"{folder}: its weights or its manifest do not fit its base model. Copy or make it again.")
    settings = {name: value for name, value in manifest.settings.items() if name not in _OWN_SETTINGS}
    return Bart(
        weights, config, vocabulary, Wordings.read(folder), replace(manifest, kind="exported", settings=settings)
    )


def _fits(layer: str, weights: Weights) -> bool:
    down, up, weight = (weights.get(f"{layer}.{part}") for part in ("lora_a", "lora_b", "weight"))
    if down is None or up is None or weight is None:
        return False
    return (up.shape, down.shape) == ((len(weight), len(down)), (len(down), weight.shape[-1]))


def merged_folder(folder: Path, precision: str) -> Path:
    """What `prince verbalize` runs for an adapter. It is made once, and kept in the user's cache."""
    files = (folder / name for name in (MANIFEST_NAME, ADAPTER_NAME, WORDINGS_NAME))

    def merge(scratch: Path) -> None:
        bart = read_adapter(folder)
        _logger.info("%s: merging it with its base model, once, into %s", folder, scratch.parent)
        write_engines(scratch, bart, [precision])

    return made_once(f"{files_hash(*filter(Path.is_file, files))[:24]}-{precision}", merge)
