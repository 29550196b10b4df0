"""ROUGE-L as the COCO caption scorers compute it."""

from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from prince_fairseq.metrics.batch import Batch
from prince_fairseq.metrics.protocols import Protocol, Tokens

_BETA = 1.2


def signature(batch: Batch) -> str:
    return f"{batch.protocol.overlap_tokens},beta={_BETA}"


def measure(batch: Batch) -> list[tuple[float, int]]:
    return [(_f_score(*sides), 1) for sides in batch.tokens(batch.protocol.overlap_tokens)]


def from_totals(totals: Sequence[float], protocol: Protocol) -> float:
    return 100 * totals[0] / totals[1]


def _f_score(hypothesis: Tokens, references: Sequence[Tokens]) -> float:
    """The best precision and the best recall may come from different references."""
    shared = [LCSseq.similarity(hypothesis, reference) for reference in references]
    if not any(shared):
        return 0.0
    precision = max(shared) / len(hypothesis)
    recall = max(length / len(reference) for length, reference in zip(shared, references, strict=True) if length)
    return (1 + _BETA**2) * precision * recall / (recall + _BETA**2 * precision)
