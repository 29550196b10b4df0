"""A metric from outside the package: a function of one text and its entry, averaged over the entries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from prince_fairseq.facts.records import Entry
from prince_fairseq.metrics.batch import Batch
from prince_fairseq.metrics.protocols import Protocol


@dataclass(frozen=True)
class MeanMetric:
    of_text: Callable[[str, Entry], float]

    def signature(self, batch: Batch) -> str:
        return "mean"

    def measure(self, batch: Batch) -> list[list[float]]:
        return [[self.of_text(text, entry), 1] for text, entry in zip(batch.hypotheses, batch.entries, strict=True)]

    def from_totals(self, totals: Sequence[float], protocol: Protocol) -> float:
        return totals[0] / totals[1]
