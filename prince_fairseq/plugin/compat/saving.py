"""Repairs to saving checkpoints."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from fairseq import checkpoint_utils
from fairseq.file_io import PathManager

from prince_fairseq.plugin.compat.patching import around
from prince_fairseq.store.atomic import new_file


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` once it is whole and on the disk."""
    with new_file(path) as scratch:
        yield scratch
        with scratch.open("rb") as stream:
            os.fsync(stream.fileno())


def save_atomically() -> None:
    """`checkpoint_last.pt` is a plain copy, so a kill or a full disk during a save corrupts it."""

    @around(checkpoint_utils, "torch_persistent_save")
    def _(original: Callable[..., None], state: Any, filename: str, async_write: bool = False) -> None:
        if async_write or PathManager.path_requires_pathmanager(filename):
            original(state, filename, async_write)
            return
        with _replacing(Path(filename)) as scratch, scratch.open("wb") as stream:
            torch.save(state, stream)

    @around(PathManager, "copy")
    def _(original: Callable[..., bool], src_path: str, dst_path: str, overwrite: bool = False) -> bool:
        if not dst_path.endswith(".pt") or PathManager.path_requires_pathmanager(dst_path):
            return original(src_path, dst_path, overwrite)
        with _replacing(Path(dst_path)) as scratch:
            try:
                os.link(src_path, scratch)  # Checkpoints are replaced, never rewritten, so they can share a file.
            except OSError:
                shutil.copyfile(src_path, scratch)
        return True
