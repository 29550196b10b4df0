"""Scoring outputs against a split, under a named protocol."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import one_line
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.facts.records import Entry
from prince_fairseq.metrics import bleu, chrf, faithfulness, meteor, parent, rouge_l, ser, ter
from prince_fairseq.metrics.batch import Batch
from prince_fairseq.metrics.custom import MeanMetric
from prince_fairseq.metrics.gold import Gold, load_gold
from prince_fairseq.metrics.java import JavaUnavailable
from prince_fairseq.metrics.protocols import Protocol, protocol_named
from prince_fairseq.prepare.plans import split_plan

PLAN_ACCURACY = "plan_accuracy"
LABELS = {
    "bleu": "BLEU",
    "meteor": "METEOR",
    "rouge_l": "ROUGE-L",
    "chrf": "chrF++",
    "ter": "TER",
    "ser": "SER",
    "parent": "PARENT",
    "faithfulness": "Faithfulness",
    PLAN_ACCURACY: "Plan accuracy",
}
_TEXT_METRICS: dict[str, ModuleType | MeanMetric] = {
    "bleu": bleu,
    "meteor": meteor,
    "rouge_l": rouge_l,
    "chrf": chrf,
    "ter": ter,
    "ser": ser,
    "parent": parent,
    "faithfulness": faithfulness,
}
_PLANS_IN_OUTPUT = ("order-text", "text-order", "order-only")

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measurements:
    """For each metric, an array (run, entry, statistic). Any sum over entries gives a score."""

    protocol: Protocol
    metrics: list[str]
    statistics: dict[str, np.ndarray]
    unavailable: dict[str, str]
    signature: str

    def value(self, metric: str, totals: np.ndarray) -> float | None:
        """Each row ends in a 1 if its entry was scored, so that a subset with no such entry gets no score."""
        if not totals[-1]:
            return None
        if metric == PLAN_ACCURACY:
            return float(100 * totals[0] / totals[1])
        return float(_TEXT_METRICS[metric].from_totals(totals[:-1].tolist(), self.protocol))

    def scores(self, run: int, members: Sequence[int]) -> dict[str, float | None]:
        found = {metric: self.value(metric, rows[run, members].sum(0)) for metric, rows in self.statistics.items()}
        return {metric: found.get(metric) for metric in self.metrics}


def register_metric(name: str, of_text: Callable[[str, Entry], float]) -> None:
    """Let `score` and `compare` report the mean of `of_text(text, entry)` as `name`."""
    if name in LABELS:
        raise PrinceError(f"{name}: there is already a metric of that name. Choose another.")
    LABELS[name], _TEXT_METRICS[name] = name, MeanMetric(of_text)


def score(
    dataset: Dataset | str | os.PathLike[str],
    hypotheses: str | os.PathLike[str],
    *,
    split: str = "test",
    protocol: str | None = None,
    metrics: Sequence[str] | None = None,
    pairs: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """What `prince score --json` prints for a file of `hypotheses`. Scores are in percent, or None if unavailable."""
    gold = load_gold(dataset, split, Path(pairs) if pairs else None)
    return _report(gold, gold.read_run(Path(hypotheses)), protocol, metrics)


def score_texts(
    entries: Sequence[Entry], texts: Sequence[str], *, protocol: str = "kgpt", metrics: Sequence[str] | None = None
) -> dict[str, Any]:
    """Like `score`, for entries and their texts in memory. Only parts that the entries name are told apart."""
    if len(texts) != len(entries) or not texts:
        raise PrinceError(f"{len(texts):,} texts for {len(entries):,} entries. Give entries, and one text for each.")
    return _report(Gold("the list of entries", list(entries), frozenset(), protocol), texts, protocol, metrics)


def _report(gold: Gold, outputs: Sequence[str], protocol: str | None, metrics: Sequence[str] | None) -> dict[str, Any]:
    measured = measure(gold, [outputs], protocol, metrics)
    subsets, sizes = gold.subsets(), gold.by_triples()
    report: dict[str, Any] = {
        "protocol": measured.protocol.name,
        "signature": measured.signature,
        **{name: measured.scores(0, members) for name, members in subsets.items()},
        "by_triples": {size: measured.scores(0, members) for size, members in sizes.items()},
        "entries": {name: len(members) for name, members in (subsets | sizes).items()},
        "unavailable": measured.unavailable,
    }
    if gold.form and "unseen" in subsets:
        report["unseen_used_templates"] = gold.form.lexicalize != "none"
    return report


def measure(
    gold: Gold, runs: Sequence[Sequence[str]], protocol: str | None, metrics: Sequence[str] | None
) -> Measurements:
    """Measure every output of every run. Plans are taken off the texts."""
    rules = protocol_named(protocol or gold.protocol)
    chosen = _chosen(gold, metrics)
    scorable = _scorable(gold, chosen)
    texts = [split_plan(run[number])[1] for run in runs for number in scorable]
    batch = Batch(texts, [gold.entries[number] for number in scorable] * len(runs), rules)
    statistics, unavailable = {}, {}
    settings = [f"protocol:{rules.name}", f"entries:{len(scorable)}", f"refs:{rules.references or 'all'}"]
    for metric in chosen:
        if metric == PLAN_ACCURACY:
            statistics[metric] = _plan_statistics(gold, runs)
            continue
        try:
            rows = np.array(_TEXT_METRICS[metric].measure(batch), dtype=float)
        except JavaUnavailable as error:
            unavailable[metric] = str(error)
            continue
        statistics[metric] = np.zeros((len(runs), len(gold.entries), rows.shape[1] + 1))
        statistics[metric][:, scorable, :-1] = rows.reshape(len(runs), len(scorable), -1)
        statistics[metric][:, scorable, -1] = 1
        settings.append(f"{metric}:{_TEXT_METRICS[metric].signature(batch)}")
    if not statistics:
        raise PrinceError(f"{LABELS[chosen[0]]} is unavailable: {unavailable[chosen[0]]}.")
    return Measurements(rules, chosen, statistics, unavailable, "|".join(settings))


def _chosen(gold: Gold, metrics: Sequence[str] | None) -> list[str]:
    if not metrics:
        on_request = ("faithfulness",) if gold.reports_ter else ("faithfulness", "ter")
        usual = [metric for metric in _TEXT_METRICS if metric not in on_request]
        of_texts = usual if gold.form is None or gold.form.writes_text else []
        return of_texts + ([PLAN_ACCURACY] if gold.form and gold.form.plan in _PLANS_IN_OUTPUT else [])
    for metric in metrics:
        if metric not in LABELS:
            raise PrinceError(f"{metric}: no such metric. Choose among: {', '.join(LABELS)}.")
    return list(dict.fromkeys(metrics))


def _scorable(gold: Gold, metrics: Sequence[str]) -> list[int]:
    """Entries with facts and references. Only the slot error rate and faithfulness can do without references."""
    needs_references = not set(metrics) <= {"ser", "faithfulness", PLAN_ACCURACY}
    numbers = [
        n for n, entry in enumerate(gold.entries) if entry.triples and (entry.references or not needs_references)
    ]
    if not numbers:
        raise PrinceError(f"{gold.name} has no references. Give one that has, or ask only for ser or faithfulness.")
    if left_out := len(gold.entries) - len(numbers):
        _logger.warning("entries left out of the scores, with no reference or no facts: %s", f"{left_out:,}")
    return numbers


def _plan_statistics(gold: Gold, runs: Sequence[Sequence[str]]) -> np.ndarray:
    """(the plan is that of one of the references, the entry has gold plans)."""
    if not gold.plans or not any(gold.plans):
        raise PrinceError("plan_accuracy needs gold plans. Give --pairs, a folder prepared with --plan.")
    if gold.form and gold.form.plan == "pooled" and all(split_plan(text)[0] is None for run in runs for text in run):
        raise PrinceError("a pooled model writes plans only when asked. Decode and score the split test-plans.")
    rows = [
        [(_plan_of(text) in plans, bool(plans)) for text, plans in zip(run, gold.plans, strict=True)] for run in runs
    ]
    return np.array(rows, dtype=float)


def _plan_of(output: str) -> str:
    """A second decoder writes its plan with no tag."""
    plan, text = split_plan(output)
    return one_line(text if plan is None else plan)
