"""Importing the user's own readers, input formats and metrics, at the start of a command."""

import importlib
import os

from prince_fairseq.errors import PrinceError


def import_extensions() -> None:
    for name in os.environ.get("PRINCE_EXTENSIONS", "").replace(",", " ").split():
        try:
            importlib.import_module(name)
        except ImportError as error:
            raise PrinceError(f"PRINCE_EXTENSIONS: cannot import {name} ({error}). Put it on PYTHONPATH.") from error
