"""The tuned training path: the plain path's arithmetic on the same modules, with less waste."""

from prince_fairseq.plugin.tuned import adam, counts
from prince_fairseq.plugin.tuned.transformer import prepare, score, unsupported_flag

__all__ = ["install", "prepare", "score", "unsupported_flag"]


def install() -> None:
    adam.install()
    counts.install()
