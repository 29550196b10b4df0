"""Turning a folder or a Hugging Face hub id into a local folder."""

import logging
import re
import sys
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.manifest import Manifest

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_UNANNOUNCED_BYTES = 10**7
_SHIPPED_BASES = ("facebook/bart-base", "cross-encoder/nli-MiniLM2-L6-H768")

_logger = logging.getLogger(__name__)


def local_folder(name: str, patterns: Sequence[str]) -> Path:
    """Return `name` if it is a folder; else fetch the hub model's files that match `patterns` into the hub's cache.

    If the cache has a file for each pattern, the network is not used.
    """
    path = Path(name)
    if path.is_dir():
        return path
    # A mistyped local path is not sent to the hub.
    if not _HUB_ID.fullmatch(name) or (path.parent.is_dir() and name not in _SHIPPED_BASES):
        raise PrinceError(f"{name}: no such folder. Give a folder, or a hub id such as facebook/bart-base.")
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    try:
        cached = [try_to_load_from_cache(name, pattern.replace("*", "")) for pattern in patterns]
        if all(isinstance(file, str) for file in cached):
            return Path(str(cached[0])).parents[patterns[0].count("/")]
        is_large = _announce_large_download(name, patterns)
        (enable_progress_bars if is_large and sys.stderr.isatty() else disable_progress_bars)()
        return Path(snapshot_download(name, allow_patterns=list(patterns)))
    except Exception as error:  # The hub's errors share no base class across its releases.
        cause = f"the Hugging Face hub did not supply it ({type(error).__name__})"
        if name in _SHIPPED_BASES:
            raise PrinceError(
                f"{name}: is not in the cache, and {cause}. Check the network, or point HF_HOME at a cache that has it."
            ) from error
        raise PrinceError(
            f"{name}: no such folder, and {cause}. Check the name and the network, or give a local folder."
        ) from error


def _announce_large_download(name: str, patterns: Sequence[str]) -> bool:
    from huggingface_hub import constants, model_info, try_to_load_from_cache

    try:
        files = model_info(name, files_metadata=True, timeout=constants.HF_HUB_ETAG_TIMEOUT).siblings or []
    except Exception:  # The download then makes do with the cache, or gives the reason.
        return False
    wanted = (file for file in files if any(fnmatch(file.rfilename, pattern) for pattern in patterns))
    sizes = [file.size for file in wanted if not isinstance(try_to_load_from_cache(name, file.rfilename), str)]
    total = sum(size or 0 for size in sizes)
    if total < _UNANNOUNCED_BYTES and None not in sizes:
        return False
    amount = "it" if None in sizes else f"{total / 1e6:,.0f} MB"  # A mirror may give no sizes.
    _logger.warning("%s: downloading %s from the Hugging Face hub, once, into %s", name, amount, constants.HF_HUB_CACHE)
    return True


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
