"""The mean `score` of `prince check --relations`. It needs facts, and no references."""

from collections.abc import Sequence

from tqdm import tqdm

from prince_fairseq.metrics.batch import Batch
from prince_fairseq.metrics.protocols import Protocol


def signature(batch: Batch) -> str:
    from prince_fairseq.check.verifier.entailment import version_of
    from prince_fairseq.check.verifier.relations import SHIPPED

    return f"verifier-{version_of(SHIPPED)[:8]}"


def measure(batch: Batch) -> list[list[float]]:
    from prince_fairseq.check.streaming import Checker

    found = Checker().stream((entry.triples for entry in batch.entries), batch.hypotheses)
    progress = tqdm(found, total=len(batch.entries), unit=" texts", delay=3, leave=False, disable=None)
    return [[findings.score or 0.0, 1] for findings in progress]


def from_totals(totals: Sequence[float], protocol: Protocol) -> float:
    return 100 * totals[0] / totals[1]
