"""Tables of scores for a terminal, Markdown or LaTeX. Users' text stays text in each."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from prince_fairseq.metrics.gold import PARTS
from prince_fairseq.metrics.scoring import LABELS

STYLES = ("terminal", "markdown", "latex")
TEMPLATES_NOTE = "* The input used templates for the unseen properties, so these categories are not strictly unseen."

_LATEX = {
    **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
    **{symbol: f"{{{symbol}}}" for symbol in "[]*"},  # After a row's `\\`, these would be read as its options.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
}


def escape(text: str, style: str) -> str:
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)
    if style == "latex":
        return text.translate(str.maketrans(_LATEX))
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text) if style == "markdown" else text


def table(header: Sequence[str], rows: Sequence[Sequence[str]], style: str = "terminal", text_columns: int = 1) -> str:
    """The first `text_columns` are set flush left, and the others flush right."""
    return tabulate(
        [[escape(cell, style) for cell in row] for row in rows],
        [escape(cell, style) for cell in header],
        tablefmt={"terminal": "simple", "markdown": "pipe", "latex": "latex_raw"}[style],
        disable_numparse=True,
        colalign=["left" if column < text_columns else "right" for column in range(len(header))],
    )


def number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2f}"


def unavailable_notes(report: Mapping[str, Any]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for metric, reason in report["unavailable"].items():
        by_reason.setdefault(reason, []).append(LABELS[metric])
    return [f"{', '.join(labels)} unavailable: {reason}." for reason, labels in by_reason.items()]


def _notes(report: Mapping[str, Any], is_marked: bool) -> list[str]:
    return [*([TEMPLATES_NOTE] if is_marked else []), *unavailable_notes(report), report["signature"]]


def _part_label(part: str, report: Mapping[str, Any], is_marked: bool = False) -> str:
    if part != "unseen":
        return part.replace("_", " ")
    label = "unseen categories" if "unseen_entities" in report["entries"] else part
    return f"{label}*" if is_marked else label


def score_table(report: Mapping[str, Any]) -> str:
    """What `score` returned, for reading."""
    is_marked = report.get("unseen_used_templates", False)
    groups = [(name, _part_label(name, report, is_marked), report[name]) for name in ("all", *PARTS) if name in report]
    for size, scores in report["by_triples"].items():
        groups.append((size, "1 triple" if size == "1" else f"{size} triples", scores))
    rows = [[label, f"{report['entries'][key]:,}", *map(number, scores.values())] for key, label, scores in groups]
    header = [report["protocol"], "entries", *(LABELS[metric] for metric in report["all"])]
    return "\n".join([table(header, rows), "", *_notes(report, is_marked)])


def comparison_tables(report: Mapping[str, Any], style: str = "terminal") -> str:
    """What `compare` returned, for reading: the scores, the differences from the baseline, and any examples."""
    systems, metrics = report["systems"], report["metrics"]
    scores, tests, is_marked = [], [], False
    for subset in report["entries"]:
        part = _part_label(subset, report)
        for name, system in systems.items():
            label = f"{name}*" if subset == "unseen" and system["used_templates"] else name
            is_marked |= label != name
            found = system[subset]
            scores.append([part, label, str(system["runs"]), *(_mean(found.get(metric)) for metric in metrics)])
            tests += [[part, label, LABELS[key], *_difference(one)] for key, one in found.items() if "interval" in one]
    parts = [table([report["protocol"], "system", "runs", *(LABELS[metric] for metric in metrics)], scores, style, 2)]
    if tests:
        header = ["metric", "difference", "95% interval", "p two-sample t", "p paired t", "p bootstrap"]
        parts.append(table([f"against {next(iter(systems))}", "system", *header], tests, style, 3))
    parts += [_example(example, style) for example in report["examples"]]
    return "\n\n".join([*parts, *(escape(note, style) for note in _notes(report, is_marked))])


def ratings_table(report: Mapping[str, Any], style: str = "terminal") -> str:
    """What `read_ratings` returned, for reading."""
    systems, rows = report["systems"], []
    baseline = next(iter(systems))
    for subset, questions in systems[baseline].items():
        for question in questions:
            for name, system in systems.items():
                one = system[subset][question]
                test = [str(one["wins"]), str(one["losses"]), _p(one["p_mcnemar"])] if "wins" in one else [""] * 3
                rows.append([subset, question.replace("_", " "), name, str(one["entries"]), f"{one['yes']:.1f}", *test])
    header = [f"against {baseline}", "question", "system", "entries", "% yes", "wins", "losses", "p McNemar"]
    notes = [escape(f"{reason}: {count:,}", style) for reason, count in report["counts"].items()]
    return "\n\n".join([table(header, rows, style, 3), *notes])


def _mean(result: Mapping[str, Any] | None) -> str:
    if result is None or result["deviation"] is None:
        return number(result["mean"] if result else None)
    return f"{number(result['mean'])} ± {number(result['deviation'])}"


def _p(value: float | None) -> str:
    return "n/a" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def _difference(result: Mapping[str, Any]) -> list[str]:
    low, high = result["interval"]
    tests = (result[key] for key in ("p_two_sample_t", "p_paired_t", "p_bootstrap"))
    return [f"{result['difference']:+.2f}", f"{low:+.2f} to {high:+.2f}", *map(_p, tests)]


def _example(example: Mapping[str, Any], style: str) -> str:
    rows = [["fact", " | ".join(triple)] for triple in example["triples"]]
    rows += [["reference", text] for text in example["references"][:1]]
    for name, output in example["systems"].items():
        rows.append([f"{name} ({LABELS[example['metric']]} {output['score']:.1f})", output["text"]])
    lines = [["entry", example["id"]], *rows]
    if style == "terminal":  # A rule as long as the longest text would wrap.
        width = max(len(label) for label, _ in lines)
        return "\n".join(f"{escape(label, style):{width}}  {escape(text, style)}" for label, text in lines)
    return table(lines[0], rows, style, 2).replace("{tabular}{ll}", r"{tabular}{lp{0.7\linewidth}}", 1)
