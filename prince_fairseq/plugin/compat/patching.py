"""Replacing a function of fairseq's with one that can still call it."""

import functools
import sys
from collections.abc import Callable
from typing import Any


def around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Decorator: `owner.name(...)` now calls the decorated function with the original as its first argument."""

    def replace(replacement: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def patched(*args: Any, **kwargs: Any) -> Any:
            return replacement(original, *args, **kwargs)

        setattr(owner, name, patched)

    return replace


def training_command() -> Any:
    """The module of fairseq-train, if that is what runs."""
    module = sys.modules.get("fairseq_cli.train", sys.modules["__main__"])
    return module if hasattr(module, "validate_and_save") else None
