"""Systems side by side: the spread over seeds, and each one's difference from the first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from prince_fairseq.errors import PrinceError
from prince_fairseq.metrics import significance
from prince_fairseq.metrics.gold import Gold
from prince_fairseq.metrics.scoring import Measurements, measure
from prince_fairseq.prepare.plans import split_plan

Systems = Mapping[str, Sequence[Sequence[str]]]  # For each name, the outputs of each of its runs.

_RESAMPLES_RANGE = range(100, 100_001)


def read_systems(gold: Gold, files: Mapping[str, Sequence[Path]]) -> Systems:
    return {name: [gold.read_run(path) for path in runs] for name, runs in files.items()}


def compare(
    gold: Gold,
    systems: Systems,
    *,
    protocol: str | None = None,
    metrics: Sequence[str] | None = None,
    used_templates: Sequence[str] = (),
    examples: int = 0,
    resamples: int = 1000,
    seed: int = 1,
) -> dict[str, Any]:
    """What `prince compare --json` prints. The first system is the baseline."""
    if resamples not in _RESAMPLES_RANGE:
        raise PrinceError(f"--resamples {resamples}: out of range. Give 100 to 100000.")
    if unknown := [name for name in used_templates if name not in systems]:
        raise PrinceError(f"--used-templates {unknown[0]}: no such system. Choose among: {', '.join(systems)}.")
    if gold.form and gold.form.lexicalize != "none":
        used_templates = list(systems)
    measured = measure(gold, [run for runs in systems.values() for run in runs], protocol, metrics)
    numbers = count()
    runs_of = {name: [next(numbers) for _ in runs] for name, runs in systems.items()}
    subsets = gold.subsets()
    found: dict[str, dict[str, Any]] = {
        name: {"runs": len(runs), "used_templates": name in used_templates, **{subset: {} for subset in subsets}}
        for name, runs in runs_of.items()
    }
    # Without smoothing, the BLEU of one text is often zero, which tells no system from another.
    for_one_text = replace(measured, protocol=replace(measured.protocol, smoothing="exp"))
    by_entry = {metric: _scores(for_one_text, metric, rows) for metric, rows in measured.statistics.items()}
    for metric, entry_scores in by_entry.items():
        for subset, all_members in subsets.items():
            if members := [number for number in all_members if not np.isnan(entry_scores[0, number])]:
                results = _results(measured, metric, members, entry_scores, runs_of, resamples, seed)
                for name, result in results.items():
                    found[name][subset][metric] = result
    return {
        "protocol": measured.protocol.name,
        "signature": f"{measured.signature}|bootstrap:{resamples},seed={seed}",
        "metrics": measured.metrics,
        "entries": {subset: len(members) for subset, members in subsets.items()},
        "systems": found,
        "examples": _examples(gold, systems, runs_of, *next(iter(by_entry.items())), examples),
        "unavailable": measured.unavailable,
    }


def _scores(measured: Measurements, metric: str, totals: np.ndarray) -> np.ndarray:
    """Scores for an array (run, anything, statistic), with NaN where there is none."""
    return np.array([[measured.value(metric, row) for row in run] for run in totals], dtype=float)


def _results(
    measured: Measurements,
    metric: str,
    members: Sequence[int],
    entry_scores: np.ndarray,
    runs_of: Mapping[str, list[int]],
    resamples: int,
    seed: int,
) -> dict[str, dict[str, Any]]:
    rows, entry_scores = measured.statistics[metric][:, members], entry_scores[:, members]
    scores = _scores(measured, metric, rows.sum(1, keepdims=True))[:, 0]
    results: dict[str, dict[str, Any]] = {
        name: {
            "mean": float(scores[runs].mean()),
            "deviation": float(scores[runs].std(ddof=1)) if len(runs) > 1 else None,
            "scores": scores[runs].tolist(),
        }
        for name, runs in runs_of.items()
    }
    (_, baseline), *others = runs_of.items()
    if not others:
        return results
    # Every run is scored on the same samples of entries: that is what pairs the bootstrap.
    weights = significance.resample_weights(len(members), resamples, seed)
    resampled = np.hstack([_scores(measured, metric, block @ rows) for block in weights])
    for name, runs in others:
        difference = float(scores[runs].mean() - scores[baseline].mean())
        differences = resampled[runs].mean(0) - resampled[baseline].mean(0)
        results[name] |= {
            "difference": difference,
            "interval": np.percentile(differences, [2.5, 97.5]).tolist(),
            "p_two_sample_t": significance.two_sample_t(scores[runs].tolist(), scores[baseline].tolist()),
            "p_paired_t": significance.paired_t(entry_scores[runs].mean(0), entry_scores[baseline].mean(0)),
            "p_bootstrap": significance.bootstrap_p(difference, differences),
        }
    return results


def _examples(
    gold: Gold, systems: Systems, runs_of: Mapping[str, list[int]], metric: str, entry_scores: np.ndarray, wanted: int
) -> list[dict[str, Any]]:
    """The entries on which the systems' first runs are furthest apart."""
    spread = np.nan_to_num(np.ptp(entry_scores[[runs[0] for runs in runs_of.values()]], axis=0))
    return [
        {
            "id": gold.entries[number].id,
            "triples": gold.entries[number].triples,
            "references": [reference.text for reference in gold.entries[number].references],
            "metric": metric,
            "systems": {
                name: {"text": split_plan(runs[0][number])[1], "score": float(entry_scores[runs_of[name][0], number])}
                for name, runs in systems.items()
            },
        }
        for number in np.argsort(-spread, kind="stable")[: max(0, wanted)]
        if spread[number]
    ]
