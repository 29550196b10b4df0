"""Folders that are made once from an adapter and its base, and kept in the user's cache."""

import os
from collections.abc import Callable
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import lock_folder, new_folder


def made_once(name: str, make: Callable[[Path], object]) -> Path:
    """`make` fills an empty folder, unless the cache has one called `name`."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "prince-fairseq", "merged")
    folder = cache / name
    if not any(folder.glob("*")):
        try:
            cache.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PrinceError(
                f"{cache}: cannot be created ({error.strerror}). Set XDG_CACHE_HOME to a folder that you can write to."
            ) from error
        with lock_folder(cache, wait=True):
            if not any(folder.glob("*")):  # Another process may just have made it.
                with new_folder(folder) as scratch:
                    make(scratch)
    return folder
