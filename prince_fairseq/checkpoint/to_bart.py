"""A checkpoint as a plain BART, with all that its task knows of it."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from prince_fairseq.check.wordings import Wordings
from prince_fairseq.checkpoint import keys
from prince_fairseq.checkpoint.exported import BEAM, TOKEN_IDS, Bart
from prince_fairseq.checkpoint.reading import model_flags, pretraining_settings, read_checkpoint, vocabulary_of
from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import Vocabulary

# fairseq's flags that change what a model computes without changing its weights' names. BART has them all off.
_SWITCHES = ("encoder_normalize_before", "decoder_normalize_before", "cross_self_attention")


def _config(flags: Mapping[str, Any], vocabulary: Vocabulary, origin: Path) -> dict[str, Any]:
    shape = {theirs: flags[ours] for ours, theirs in keys.SHAPE_FIELDS.items()}
    odd = [ours for ours, theirs in keys.SHAPE_FIELDS.items() if flags[ours] != shape[theirs]]
    odd += [name for name in _SWITCHES if flags.get(name)]
    if str(flags["activation_fn"]) not in ("gelu", "relu"):
        odd.append("activation_fn")
    if odd:
        raise PrinceError(f"{origin}: its --{odd[0].replace('_', '-')} does not fit a plain BART. Train without it.")
    return {
        "architectures": ["BartForConditionalGeneration"],
        "model_type": "bart",
        "is_encoder_decoder": True,
        "vocab_size": len(vocabulary),
        "scale_embedding": not flags.get("no_scale_embedding", True),
        **shape,
        "activation_function": str(flags["activation_fn"]),
        **TOKEN_IDS,
    }


def read_bart(checkpoint: Path) -> Bart:
    state = read_checkpoint(checkpoint)
    task, vocabulary = state.get("task_state") or {}, vocabulary_of(state, checkpoint)
    weights = keys.to_transformers(state["model"], str(checkpoint))
    weights = {name: weight.float().contiguous() for name, weight in weights.items()}
    if not all(weight.isfinite().all() for weight in weights.values()):
        raise PrinceError(f"{checkpoint}: holds NaN or infinite weights. Export an earlier checkpoint.")
    config = _config(model_flags(state), vocabulary, checkpoint)
    trained_on, positions = task.get("settings", {}), config["max_position_embeddings"]
    settings: dict[str, Any] = {
        "generation": {"beam": BEAM, "max_length": min(trained_on.get("max_length", positions), positions)}
    }
    counts = {
        "parameters": sum(weight.numel() for name, weight in weights.items() if name.endswith((".weight", ".bias"))),
        "updates": state["optimizer_history"][-1]["num_updates"],
    }
    if "input_format" in trained_on:
        settings["input_format"] = InputFormat.from_json(trained_on["input_format"]).to_json()
        settings["dataset"] = Path(trained_on.get("dataset", "")).name  # The folder may be published: no paths.
        counts["training_pairs"] = task.get("counts", {}).get("train", {}).get("pairs", 0)
    elif objective := pretraining_settings(state):
        settings["pretraining"] = asdict(objective)
    wordings = Wordings.from_json(task["wordings"], str(checkpoint)) if "wordings" in task else Wordings()
    arrays = {name: weight.numpy() for name, weight in weights.items()}
    return Bart(arrays, config, vocabulary, wordings, Manifest("exported", settings, counts, vocabulary.hash))
