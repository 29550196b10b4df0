"""`--criterion prince_cross_entropy`: label-smoothed cross entropy, logged apart by the kind of target token."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq import utils
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from omegaconf import II

from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.scores import Scores
from prince_fairseq.plugin.tuned.packing import places_of
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER, OTHER
from prince_fairseq.store.vocabulary import PAD

_MARKED_GROUPS = {"entity_first": ENTITY_FIRST, "entity_later": ENTITY_LATER, "other": OTHER}


@dataclass
class PrinceCrossEntropyConfig(FairseqDataclass):
    label_smoothing: float = field(default=0.0, metadata={"help": "probability spread over the other symbols"})
    sentence_avg: bool = II("optimization.sentence_avg")


def _group_log(name: str, scores: Scores, members: torch.Tensor) -> dict[str, torch.Tensor]:
    return {
        f"{name}_tokens": members.sum(),
        f"{name}_nll": (scores.nll * members).sum(),
        f"{name}_correct": (scores.correct & members).sum(),
    }


@register_criterion("prince_cross_entropy", dataclass=PrinceCrossEntropyConfig)
class PrinceCrossEntropy(FairseqCriterion):
    def __init__(self, task: Any, sentence_avg: bool, label_smoothing: float) -> None:
        super().__init__(task)
        if not 0 <= label_smoothing < 1:
            raise PrinceError(f"--label-smoothing {label_smoothing}: not a share. Give at least 0, and less than 1.")
        self.sentence_avg, self.label_smoothing = sentence_avg, label_smoothing

    def forward(self, model: Any, sample: dict[str, Any], reduce: bool = True) -> tuple[Any, int, dict[str, Any]]:
        if not hasattr(model, "is_tuned"):
            raise PrinceError("prince_cross_entropy needs --arch prince_large, prince_base or prince_tiny.")
        target = sample["target"]
        inputs = {**sample["net_input"], "target": target, "plan": sample.get("plan")}
        if "token_counts" in sample:
            inputs["token_counts"] = sample["token_counts"]
        scores = model(**inputs, label_smoothing=self.label_smoothing)
        loss = torch.stack([each.loss for each in scores]).sum()
        tokens = sum(len(each.nll) for each in scores)
        sample_size = len(target) if self.sentence_avg else tokens
        log = {
            "loss": loss.detach().clone(),  # fairseq zeroes the loss of a filler batch in place.
            "nll_loss": sum(each.nll.sum() for each in scores),
            "correct": sum(each.correct.sum() for each in scores),
            "ntokens": tokens,
            "nsentences": len(target),
            "sample_size": sample_size,
        }
        if "target_marks" in sample:
            marks = sample["target_marks"].flatten()[places_of(target.ne(PAD), len(scores[0].nll))]
            for name, mark in _MARKED_GROUPS.items():
                log |= _group_log(name, scores[0], marks.eq(mark))
        if "masked" in sample:
            log |= {"masked": sample["masked"], "maskable": len(scores[0].nll)}
        if len(scores) > 1:
            log |= _group_log("plan", scores[1], torch.ones_like(scores[1].correct))
        return loss, sample_size, log

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[dict[str, Any]]) -> None:
        def total(key: str) -> float:
            return float(sum(log.get(key, 0) for log in logging_outputs))

        def log_mean(name: str, key: str, count_key: str, unit: float) -> None:
            if count := total(count_key):
                metrics.log_scalar(name, total(key) / count * unit, count, round=3)

        bits, percent = 1 / math.log(2), 100
        log_mean("loss", "loss", "sample_size", bits)
        log_mean("nll_loss", "nll_loss", "ntokens", bits)
        log_mean("accuracy", "correct", "ntokens", percent)
        log_mean("masked", "masked", "maskable", percent)
        metrics.log_derived("ppl", lambda meters: utils.get_perplexity(meters["nll_loss"].avg))
        for group in (*_MARKED_GROUPS, "plan"):
            log_mean(f"{group}_loss", f"{group}_nll", f"{group}_tokens", bits)
            log_mean(f"{group}_accuracy", f"{group}_correct", f"{group}_tokens", percent)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
