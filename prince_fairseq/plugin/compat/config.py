"""Repairs to flags and configuration."""

import argparse
import copy
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from fairseq import options, utils
from fairseq.models.transformer import TransformerConfig

from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.compat.patching import around


def unshare_transformer_defaults() -> None:
    """Every `TransformerConfig` shares its nested defaults, so setting one model's depth sets the next one's."""

    @around(TransformerConfig, "__init__")
    def _(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        for name in ("encoder", "decoder", "quant_noise"):
            nested = getattr(self, name)
            setattr(self, name, nested() if isinstance(nested, type) else copy.copy(nested))


def keep_bf16_off_tpus() -> None:
    """`--bf16` turns TPU mode on, whatever the device."""

    @around(options, "parse_args_and_arch")
    def _(
        original: Callable[..., Any],
        parser: argparse.ArgumentParser,
        input_args: Sequence[str] | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        parsed = original(parser, input_args, *args, **kwargs)
        flags = parsed[0] if isinstance(parsed, tuple) else parsed
        if getattr(flags, "bf16", False) and "--tpu" not in (sys.argv if input_args is None else input_args):
            flags.tpu = False
        return parsed


def refuse_interpolation() -> None:
    """omegaconf takes `${...}` in any value, a path too, for a reference to another setting."""

    @around(options, "parse_args_and_arch")
    def _(original: Callable[..., Any], parser: Any, input_args: Any = None, *args: Any, **kwargs: Any) -> Any:
        for argument in sys.argv[1:] if input_args is None else input_args:
            if "${" in argument:
                raise PrinceError(f"{argument}: fairseq reads ${{...}} as the name of a setting. Choose another name.")
        return original(parser, input_args, *args, **kwargs)


def keep_paths_with_colons_whole() -> None:
    """Colons join shards and ensembles, so a folder with one in its name is taken for two."""

    @around(utils, "split_paths")
    def _(original: Callable[..., list[str]], paths: str, *args: Any, **kwargs: Any) -> list[str]:
        return [paths] if os.path.exists(paths) else original(paths, *args, **kwargs)
