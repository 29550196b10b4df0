"""Reading fairseq checkpoints without running anything in them. Needs torch, but not fairseq.

Our checkpoints keep the model's flags in `cfg["model"]`, and in `task_state`:

    vocabulary_files, vocabulary_hash   always
    decoder_start, target               after pre-training, unless a release from before these flags made it
    settings, counts                    after fine-tuning: the pairs' manifest, with `settings["input_format"]`
    wordings                            after fine-tuning, if the pairs' folder has `wordings.json`
"""

import argparse
import os
import pickle
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from prince_fairseq.denoising.noise import NoiseSettings
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.manifest import MANIFEST_NAME
from prince_fairseq.store.vocabulary import Vocabulary, load_vocabulary, vocabulary_from_files


def allow_plain_values() -> None:
    """Let `torch.load` build what fairseq stores beside tensors, and nothing else."""
    builders = [np.zeros(1).__reduce__()[0], np.float64().__reduce__()[0]]
    number_types = {type(np.dtype(code)) for code in "?bhilqBHILQefd"}
    numpy_1_names = [(builder, f"numpy.core.multiarray.{builder.__name__}") for builder in builders]  # type: ignore[union-attr]
    allowed: list[Any] = [argparse.Namespace, np.ndarray, np.dtype, *builders, *numpy_1_names, *number_types]
    torch.serialization.add_safe_globals(allowed)


@contextmanager
def explained_load_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (pickle.UnpicklingError, EOFError, OSError, RuntimeError, LookupError, ValueError, TypeError) as error:
        if foreign := re.search(r"GLOBAL (\S+)", str(error)):
            raise PrinceError(
                f"{path}: holds a pickled {foreign[1]}, which could run code, so it was not loaded. "
                "Ask its maker for a checkpoint of tensors and plain values."
            ) from error
        if not Path(path).is_file():
            raise PrinceError(f"{path}: no such file. Give a checkpoint, such as checkpoint_best.pt.") from error
        raise PrinceError(f"{path}: not a checkpoint, or a damaged one. Copy or make it again.") from error


def read_tensors(path: Path) -> dict[str, Any]:
    """What `torch.save` wrote. Tensors stay on disk until they are used."""
    allow_plain_values()
    with explained_load_errors(path):
        return dict(torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path)))


def read_checkpoint(path: Path) -> dict[str, Any]:
    state = read_tensors(path)
    if not isinstance(state.get("model"), dict) or not (state.get("cfg") or state.get("args")):
        raise PrinceError(f"{path}: not a fairseq checkpoint. For Hugging Face weights, run `prince import` first.")
    return state


def model_flags(state: dict[str, Any]) -> dict[str, Any]:
    """The flags that the checkpoint's model was built with, such as `encoder_layers`."""
    flags = state.get("args") or state["cfg"]["model"]
    return dict(vars(flags) if isinstance(flags, argparse.Namespace) else flags)


def _task_flags(state: dict[str, Any]) -> dict[str, Any]:
    flags = state.get("args") or state["cfg"].get("task") or {}
    return dict(vars(flags) if isinstance(flags, argparse.Namespace) else flags)


def vocabulary_of(state: dict[str, Any], path: Path) -> Vocabulary:
    """fairseq's own tasks store none, so for those it is that of the data folder."""
    if files := (state.get("task_state") or {}).get("vocabulary_files"):
        return vocabulary_from_files(files, str(path))
    folder = Path(str(_task_flags(state).get("data")).split(os.pathsep)[0])
    if not (folder / MANIFEST_NAME).is_file():
        raise PrinceError(
            f"{path}: holds no vocabulary, and its data folder is gone or not ours. "
            "Run `prince import` on it with --vocab, and give the model.pt that this writes."
        )
    return load_vocabulary(folder)


def pretraining_settings(state: dict[str, Any]) -> NoiseSettings | None:
    """The objective of the run that saved the checkpoint, if its task was `prince_denoising` or a subclass."""
    task = _task_flags(state)
    own = state.get("task_state") or {}
    if task.get("_name") != "prince_denoising" and "decoder_start" not in own:
        return None
    start, target = own.get("decoder_start", "mass"), own.get("target", "fragment")
    return NoiseSettings(task["mask_ratio"], task["fragments"], task["decoder_noise"], start, target)


def vocabulary_state(vocabulary: Vocabulary) -> dict[str, Any]:
    return {"vocabulary_files": vocabulary.files, "vocabulary_hash": vocabulary.hash}
