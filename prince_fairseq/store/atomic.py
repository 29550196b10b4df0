"""Writing files and folders that appear whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from prince_fairseq.errors import PrinceError


@contextmanager
def _scratch_folder(path: Path, parent: Path) -> Iterator[Path]:
    scratch = parent / f".{path.resolve().name}.partial-{uuid.uuid4().hex[:8]}"
    try:
        scratch.mkdir(parents=True)
    except OSError as error:
        raise PrinceError(f"{path}: cannot be created ({error.strerror}). Choose another place.") from error
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` if the block succeeds. Two processes may write one file at once."""
    with _scratch_folder(path, path.parent) as scratch:
        yield scratch / path.name
        os.replace(scratch / path.name, path)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` if the block succeeds, and is removed if it does not."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise PrinceError(f"{path}: already exists and is not an empty folder. Remove it, or choose another --out.")
    with _scratch_folder(path, path.resolve().parent) as scratch:
        yield scratch
        os.replace(scratch, path.resolve())
