"""The values of `--arch`."""

import argparse
from collections.abc import Callable

from fairseq.models import register_model_architecture
from fairseq.models.bart.model import bart_large_architecture

from prince_fairseq.checkpoint.shapes import SHAPES
from prince_fairseq.plugin import model  # noqa: F401


def _defaults_of(arch: str) -> Callable[[argparse.Namespace], None]:
    def set_defaults(args: argparse.Namespace) -> None:
        for name, value in SHAPES[arch].items():
            if not hasattr(args, name):
                setattr(args, name, value)
        bart_large_architecture(args)

    return set_defaults


for _arch in SHAPES:
    register_model_architecture("prince", _arch)(_defaults_of(_arch))
