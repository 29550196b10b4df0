"""Turning a folder or a Hugging Face hub id into a local folder."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from prince_fairseq.errors import PrinceError

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def local_folder(name: str, patterns: Sequence[str]) -> Path:
    """Return `name` if it is a folder; else fetch the hub model's files that match `patterns` into the hub's cache."""
    path = Path(name)
    if path.is_dir():
        return path
    # A mistyped local path is not sent to the hub.
    if not _HUB_ID.fullmatch(name) or path.parent.is_dir():
        raise PrinceError(f"{name}: no such folder. Give a folder, or a hub id such as facebook/bart-base.")
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():  # As our own bars do.
        disable_progress_bars()
    try:
        return Path(snapshot_download(name, allow_patterns=list(patterns)))
    except Exception as error:  # The hub's errors share no base class across its releases.
        raise PrinceError(
            f"{name}: no such folder, and the Hugging Face hub did not supply it ({type(error).__name__}). "
            "Check the name and the network, or give a local folder."
        ) from error
