"""BLEU over all references during validation, from counts that add up across batches and processes."""

from collections.abc import Sequence
from typing import Any

from fairseq.logging import metrics

from prince_fairseq.metrics.bleu import from_totals, statistics
from prince_fairseq.metrics.protocols import protocol_named, tokenize
from prince_fairseq.prepare.pairs import Example
from prince_fairseq.prepare.plans import split_plan

_KEYS = [f"_bleu_{index}" for index in range(10)]  # As many as `statistics` gives. fairseq prints no `_` names.


class ValidationBleu:
    def __init__(self, protocol: str, writes_text: bool) -> None:
        self._protocol, self._writes_text = protocol_named(protocol), writes_text

    def count(self, outputs: Sequence[str], examples: Sequence[Example]) -> dict[str, int]:
        """A model that writes only plans is scored on them."""
        hypotheses = [split_plan(output)[self._writes_text] or "" for output in outputs]
        references = [(each.references if self._writes_text else each.plans) or each.targets for each in examples]
        kept = [texts[: self._protocol.references] for texts in references]
        sides = tokenize(hypotheses, kept, self._protocol.bleu_tokens) if outputs else ([], [])
        rows = [statistics(hypothesis, texts, self._protocol) for hypothesis, texts in zip(*sides, strict=True)]
        return {key: sum(row[index] for row in rows) for index, key in enumerate(_KEYS)}

    def log(self, logging_outputs: Sequence[dict[str, Any]]) -> None:
        if any(_KEYS[0] in log for log in logging_outputs):
            for key in _KEYS:
                metrics.log_scalar(key, float(sum(log.get(key, 0) for log in logging_outputs)))
            metrics.log_derived(
                "bleu", lambda meters: round(from_totals([meters[key].sum for key in _KEYS], self._protocol), 2)
            )
