"""The sizes behind each `--arch`. Run as a module, it prints the flags that give a checkpoint's shape."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from prince_fairseq.checkpoint.keys import SHAPE_FIELDS
from prince_fairseq.checkpoint.reading import model_flags, read_checkpoint
from prince_fairseq.errors import PrinceError, exit_status


def _shape(layers: int, width: int, heads: int) -> dict[str, int]:
    return {
        "encoder_layers": layers,
        "decoder_layers": layers,
        "encoder_embed_dim": width,
        "encoder_ffn_embed_dim": 4 * width,
        "encoder_attention_heads": heads,
        "decoder_attention_heads": heads,
    }


SHAPES = {
    "prince_large": _shape(layers=12, width=1024, heads=16),  # The PRINCE paper's, and bart-large's.
    "prince_base": _shape(layers=6, width=768, heads=12),
    "prince_tiny": _shape(layers=2, width=128, heads=4),
}


def shape_flags(shape: Mapping[str, Any]) -> list[str]:
    """The architecture that needs the fewest further flags to give `shape`, then those flags."""

    def flags_for(arch: str) -> list[str]:
        implied = {
            "decoder_embed_dim": shape.get("encoder_embed_dim"),
            "decoder_ffn_embed_dim": shape.get("encoder_ffn_embed_dim"),
            "max_source_positions": 1024,
            "max_target_positions": 1024,
            "activation_fn": "gelu",
            **SHAPES[arch],
        }
        differing = [name for name in SHAPE_FIELDS if name in shape and str(shape[name]) != str(implied[name])]
        return [arch, *(f"--{name.replace('_', '-')} {_one_word(shape[name])}" for name in differing)]

    return min(map(flags_for, SHAPES), key=len)


def _one_word(value: Any) -> str:
    """The recipes split these flags at spaces, so a checkpoint must not be able to add its own."""
    if not str(value).isidentifier() and not str(value).isdecimal():
        raise PrinceError(f"the model's shape holds {value!r}, which is not a size. Give a plain BART.")
    return str(value)


if __name__ == "__main__":
    sys.exit(
        exit_status("shapes", lambda: print("--arch", *shape_flags(model_flags(read_checkpoint(Path(sys.argv[1]))))))
    )
