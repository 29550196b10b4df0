"""Weights that stay in their safetensors file until they are used, so that a conversion holds each only once."""

import functools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import files_hash

Readers = Mapping[str, Callable[[], np.ndarray]]


class StoredWeights(Mapping[str, np.ndarray]):
    def __init__(self, readers: Readers) -> None:
        self._readers = readers

    def __getitem__(self, name: str) -> np.ndarray:
        return self._readers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "numpy") as stored:
            yield stored
    except (SafetensorError, OSError, TypeError) as error:
        raise PrinceError(f"{path}: missing or damaged ({error}). Copy or make it again.") from error


def _read(path: Path, name: str) -> np.ndarray:
    with _opened(path) as stored:  # Anew for each: an open file keeps all that was read from it in memory.
        return stored.get_tensor(name).astype("float32", copy=False)


def readers_of(path: Path) -> Readers:
    """For each name in a file, a function that reads its array as float32."""
    with _opened(path) as stored:
        return {name: functools.partial(_read, path, name) for name in list(stored.keys())}


def weights_hash(*paths: Path) -> str:
    """`files_hash`, which is slow for weights, worked out again only if a file has changed."""
    states = tuple((state.st_ino, state.st_size, state.st_ctime_ns) for state in map(Path.stat, paths))
    return _hash_once(tuple(path.resolve() for path in paths), states)


@functools.cache
def _hash_once(paths: tuple[Path, ...], states: tuple[tuple[int, ...], ...]) -> str:
    return files_hash(*paths)
