"""A fine-tuned checkpoint to a folder that transformers loads as BART, and that `prince verbalize` runs."""

import json
import logging
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors.torch import save_file

from prince_fairseq.check.wordings import Wordings
from prince_fairseq.checkpoint import keys
from prince_fairseq.checkpoint.model_card import model_card
from prince_fairseq.checkpoint.reading import model_flags, read_checkpoint
from prince_fairseq.checkpoint.shortlist import write_vocabulary_map
from prince_fairseq.checkpoint.to_ctranslate2 import write_ctranslate2
from prince_fairseq.checkpoint.to_tokenizer import write_tokenizer
from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import BOS, EOS, PAD, UNK, Vocabulary, vocabulary_from_files

_logger = logging.getLogger(__name__)

_BEAM = 4  # The PRINCE paper's.
_TOKEN_IDS = {"bos_token_id": BOS, "pad_token_id": PAD, "eos_token_id": EOS, "decoder_start_token_id": EOS}
# fairseq's flags that change what a model computes without changing its weights' names, and BART's setting of each.
_BART_SWITCHES = {"encoder_normalize_before": False, "decoder_normalize_before": False, "cross_self_attention": False}


def _config(flags: Mapping[str, Any], vocabulary: Vocabulary, origin: Path) -> dict[str, Any]:
    shape = {theirs: flags[ours] for ours, theirs in keys.SHAPE_FIELDS.items()}
    odd = [ours for ours, theirs in keys.SHAPE_FIELDS.items() if flags[ours] != shape[theirs]]
    odd += [name for name, setting in _BART_SWITCHES.items() if bool(flags.get(name)) != setting]
    odd += ["activation_fn"] * (str(flags["activation_fn"]) not in ("gelu", "relu"))
    if odd:
        raise PrinceError(f"{origin}: its --{odd[0].replace('_', '-')} does not fit a plain BART. Train without it.")
    return {
        "architectures": ["BartForConditionalGeneration"],
        "model_type": "bart",
        "is_encoder_decoder": True,
        "vocab_size": len(vocabulary),
        "scale_embedding": not flags.get("no_scale_embedding"),
        **shape,
        "activation_function": str(flags["activation_fn"]),
        **_TOKEN_IDS,
    }


def _generation_config(max_length: int, vocabulary: Vocabulary) -> dict[str, Any]:
    """Ours alone: bart-base's `no_repeat_ngram_size` would forbid many faithful texts."""
    return {
        **_TOKEN_IDS,
        "forced_bos_token_id": BOS,
        "suppress_tokens": [UNK, *range(vocabulary.ordinary_ids.stop, len(vocabulary))],
        "num_beams": _BEAM,
        "early_stopping": True,
        "max_length": max_length,
    }


def _write_json(path: Path, value: Mapping[str, Any]) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")


def export_model(checkpoint: Path, out: Path, wordings: Wordings | None = None) -> Manifest:
    """`wordings` replace those in the checkpoint."""
    with new_folder(out) as folder:
        state = read_checkpoint(checkpoint)
        task = state.get("task_state") or {}
        if "input_format" not in task.get("settings", {}):
            raise PrinceError(
                f"{checkpoint}: was not trained to write texts from facts. "
                "Fine-tune it with --task prince_data_to_text, and export that checkpoint."
            )
        vocabulary = vocabulary_from_files(task["vocabulary_files"], str(checkpoint))
        input_format = InputFormat.from_json(task["settings"]["input_format"])
        if wordings is None:
            wordings = Wordings.from_json(task["wordings"], str(checkpoint)) if "wordings" in task else Wordings()
        weights = keys.to_transformers(state["model"], str(checkpoint))
        weights = {name: weight.float().contiguous() for name, weight in weights.items()}
        if not all(weight.isfinite().all() for weight in weights.values()):
            raise PrinceError(f"{checkpoint}: holds NaN or infinite weights. Export an earlier checkpoint.")
        config = _config(model_flags(state), vocabulary, checkpoint)
        max_length = min(task["settings"]["max_length"], config["max_position_embeddings"])

        _write_json(folder / "config.json", config)
        _write_json(folder / "generation_config.json", _generation_config(max_length, vocabulary))
        save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
        shutil.copymode(folder / "config.json", folder / "model.safetensors")  # safetensors ignores the umask.
        vocabulary.save(folder)
        write_tokenizer(folder, vocabulary, max_length)
        wordings.write(folder)
        arrays = {name: weight.numpy() for name, weight in weights.items()}
        for precision in ("int8", "float32"):
            write_ctranslate2(folder / "ctranslate2" / precision, arrays, config, vocabulary.pieces, precision)
        shortlist = None
        if wordings.free_words:
            shortlist = write_vocabulary_map(folder / "ctranslate2" / "int8", vocabulary, wordings.free_words)
        else:
            _logger.info("%s: holds no wordings, so the model gets no output shortlist. See --wordings.", checkpoint)

        settings = {
            "input_format": input_format.to_json(),
            "generation": {"beam": _BEAM, "max_length": max_length},
            "dataset": Path(task["settings"].get("dataset", "")).name,  # The folder may be published: no paths.
        }
        counts = {
            "parameters": sum(weight.numel() for weight in weights.values()) - len(vocabulary),  # Less the zero bias.
            "updates": state["optimizer_history"][-1]["num_updates"],
            "training_pairs": task.get("counts", {}).get("train", {}).get("pairs", 0),
            "shortlist_tokens": shortlist,
        }
        manifest = Manifest("exported", settings, counts, vocabulary.hash)
        (folder / "README.md").write_text(model_card(manifest, config), encoding="utf-8")
        manifest.write(folder)
    return manifest
