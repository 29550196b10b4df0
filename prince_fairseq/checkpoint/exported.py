"""The folder that transformers loads as BART, and that `prince verbalize` runs. Writing it needs no torch."""

import json
import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors.numpy import save_file

from prince_fairseq.check.wordings import Wordings
from prince_fairseq.checkpoint.model_card import model_card
from prince_fairseq.checkpoint.parts import ENGINES, PARTS, WEIGHTS_NAME, require_weights
from prince_fairseq.checkpoint.shortlist import write_vocabulary_map
from prince_fairseq.checkpoint.stored_weights import StoredWeights, readers_of
from prince_fairseq.checkpoint.to_ctranslate2 import Weights, write_ctranslate2
from prince_fairseq.checkpoint.to_tokenizer import write_tokenizer
from prince_fairseq.store.files import read_json
from prince_fairseq.store.low_rank import merged
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import BOS, EOS, PAD, UNK, Vocabulary, load_vocabulary

BEAM = 4  # The PRINCE paper's.
TOKEN_IDS = {"bos_token_id": BOS, "pad_token_id": PAD, "eos_token_id": EOS, "decoder_start_token_id": EOS}

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bart:
    """`weights` and `config` are transformers', with any adapter's beside them. Only
    a fine-tuned model's manifest has an `input_format`."""

    weights: Weights
    config: Mapping[str, Any]
    vocabulary: Vocabulary
    wordings: Wordings
    manifest: Manifest


def read_exported(folder: Path) -> Bart:
    require_weights(folder)
    weights, config = StoredWeights(readers_of(folder / WEIGHTS_NAME)), read_json(folder / "config.json")
    return Bart(weights, config, load_vocabulary(folder), Wordings.read(folder), Manifest.read(folder))


def write_exported(folder: Path, bart: Bart, parts: Sequence[str] = PARTS) -> Manifest:
    is_fine_tuned = "input_format" in bart.manifest.settings
    if "transformers" in parts:
        bart = replace(bart, weights=merged(bart.weights))
        max_length = bart.manifest.settings["generation"]["max_length"]
        _write_json(folder / "config.json", bart.config)
        _write_json(folder / "generation_config.json", _generation_config(max_length, bart.vocabulary))
        save_file(dict(bart.weights), folder / WEIGHTS_NAME, metadata={"format": "pt"})
        shutil.copymode(folder / "config.json", folder / WEIGHTS_NAME)  # safetensors ignores the umask.
        write_tokenizer(folder, bart.vocabulary, max_length, reads_masks=not is_fine_tuned)
    (folder / "README.md").write_text(model_card(bart.manifest, bart.config, parts), encoding="utf-8")
    return write_engines(folder, bart, [part for part in parts if part in ENGINES and is_fine_tuned])


def write_engines(folder: Path, bart: Bart, precisions: Sequence[str]) -> Manifest:
    """All that `prince verbalize` reads."""
    bart.vocabulary.save(folder)
    if "input_format" in bart.manifest.settings:
        bart.wordings.write(folder)
    for precision in precisions:
        engine = folder / "ctranslate2" / precision
        write_ctranslate2(engine, bart.weights, bart.config, bart.vocabulary.pieces, precision)
    shortlist = None
    if "int8" in precisions and bart.wordings.free_words:
        shortlist = write_vocabulary_map(folder / "ctranslate2" / "int8", bart.vocabulary, bart.wordings.free_words)
    elif "int8" in precisions:
        _logger.info("The model has no wordings, so it gets no output shortlist. See prince export --wordings.")
    manifest = replace(bart.manifest, counts={**bart.manifest.counts, "shortlist_tokens": shortlist})
    manifest.write(folder)
    return manifest


def _generation_config(max_length: int, vocabulary: Vocabulary) -> dict[str, Any]:
    """Ours alone: bart-base's `no_repeat_ngram_size` would forbid many faithful texts."""
    return {
        **TOKEN_IDS,
        "forced_bos_token_id": BOS,
        "suppress_tokens": [UNK, *range(vocabulary.ordinary_ids.stop, len(vocabulary))],
        "num_beams": BEAM,
        "early_stopping": True,
        "max_length": max_length,
    }


def _write_json(path: Path, value: Mapping[str, Any]) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")
