"""Turning a folder or a Hugging Face hub id into a local folder."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.manifest import Manifest

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def local_folder(name: str, patterns: Sequence[str]) -> Path:
    """Return `name` if it is a folder; else fetch the hub model's files that match `patterns` into the hub's cache."""
    path = Path(name)
    if path.is_dir():
        return path
    # A mistyped local path is not sent to the hub.
    if not _HUB_ID.fullmatch(name) or path.parent.is_dir():
        raise PrinceError(f"{name}: no such folder. Give a folder, or a hub id such as facebook/bart-base.")
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    try:
        is_cached = any(isinstance(try_to_load_from_cache(name, pattern.replace("*", "")), str) for pattern in patterns)
        (disable_progress_bars if is_cached or not sys.stderr.isatty() else enable_progress_bars)()
        return Path(snapshot_download(name, allow_patterns=list(patterns)))
    except Exception as error:  # The hub's errors share no base class across its releases.
        raise PrinceError(
            f"{name}: no such folder, and the Hugging Face hub did not supply it ({type(error).__name__}). "
            "Check the name and the network, or give a local folder."
        ) from error


def adapter_base(folder: Path) -> str:
    """The hub id or the folder of an adapter's base model."""
    base = str(Manifest.read(folder, "adapter").settings.get("base_model"))
    if (folder / base).is_dir():
        return str(folder / base)
    if not _HUB_ID.fullmatch(base):
        raise PrinceError(
            f"{folder}: its base model {base} is gone. Put it back, or give its place as base_model in manifest.json."
        )
    return base
