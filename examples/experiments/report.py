"""Writes a preset's tables and plots from its result files.

With --page, each replaces what stands between `<!-- NAME -->` and `<!-- /NAME -->` there. Otherwise it is printed.
"""

import argparse
import functools
import math
import re
import sys
from pathlib import Path
from typing import Any

from preset import RESULTS, Preset, Table, read_preset
from scipy import stats

from prince_fairseq.errors import PrinceError, exit_status
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.metrics.comparison import compare, read_systems
from prince_fairseq.metrics.gold import load_gold
from prince_fairseq.metrics.scoring import LABELS
from prince_fairseq.store.files import read_json

_LEVEL = 0.05


def result_files(results: Path, name: str) -> list[Path]:
    return sorted(path for path in results.glob("*.json") if re.fullmatch(rf"{re.escape(name)}-seed-?\d+", path.stem))


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (header, *rows)]
    return "\n".join([f"| {lines[0]} |", f"{'|---' * len(header)}|", *(f"| {line} |" for line in lines[1:])])


def _stored_cell(runs: list[dict[str, Any]], path: str) -> str:
    values = [functools.reduce(lambda part, key: (part or {}).get(key), path.split("."), run["scores"]) for run in runs]
    if None in values:
        return ""
    if isinstance(values[0], dict):  # One run's share, with its interval.
        return "; ".join("{:.1f} ({:.1f} to {:.1f})".format(value["mean"], *value["interval"]) for value in values)
    return f"{sum(values) / len(values):,.{0 if isinstance(values[0], int) else 2}f}"


def stored_scores(table: Table, files: dict[str, list[Path]]) -> str:
    rows = []
    for name, paths in files.items():
        runs = [read_json(path) for path in paths]
        rows.append([table.rows[name], *(_stored_cell(runs, path) for path in table.columns.values())])
    return _markdown(["", *table.columns], rows)


def seed_noise(results: dict[str, dict[str, Any]]) -> tuple[float, dict[str, float]] | None:
    """The deviation between seeds, pooled over the rows; and for each row, how far from the first seeds alone put it.

    Pooling lets a row with one seed be judged. It takes every row to vary as the others do.
    """
    freedom = sum(len(result["scores"]) - 1 for result in results.values())
    if not freedom:
        return None
    squares = sum((score - result["mean"]) ** 2 for result in results.values() for score in result["scores"])
    deviation = math.sqrt(squares / freedom)
    (_, first), *others = results.items()
    unit = deviation * stats.t.ppf(1 - _LEVEL / 2, freedom)
    return deviation, {
        name: unit * math.sqrt(1 / len(first["scores"]) + 1 / len(one["scores"])) for name, one in others
    }


def _verdict(table: Table, results: dict[str, dict[str, Any]]) -> str:
    if (noise := seed_noise(results)) is None:
        return "No row has two seeds, so the noise between seeds is not known."
    deviation, margins = noise
    words = [f"On all entries, the standard deviation between seeds is {deviation:.2f}."]
    for exceeds, opening in ((True, "Beyond that noise"), (False, "Within that noise")):
        if names := [name for name in margins if (abs(results[name]["difference"]) > margins[name]) == exceeds]:
            listed = (
                f"{table.rows[name]} ({results[name]['difference']:+.2f}, margin {margins[name]:.2f})" for name in names
            )
            words.append(f"{opening}: {'; '.join(listed)}.")
    return " ".join(words)


def _compared_cell(result: dict[str, Any]) -> str:
    cell = f"{result['mean']:.2f}" + ("" if result["deviation"] is None else f" ± {result['deviation']:.2f}")
    return cell + (" ({:+.2f} to {:+.2f})".format(*result["interval"]) if "interval" in result else "")


def _plot(table: Table, report: dict[str, Any], path: Path) -> None:
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError as error:
        raise PrinceError("plots need matplotlib. Install it: pip install matplotlib") from error

    (_, first), *_ = report["systems"].items()
    subsets = list(report["entries"])
    figure = Figure(figsize=(2.5 + 2.4 * len(subsets), 1.2 + 0.35 * len(report["systems"])), layout="constrained")
    for axes, subset in zip(figure.subplots(1, len(subsets), sharey=True, squeeze=False)[0], subsets, strict=True):
        baseline = first[subset][table.metric]["mean"]
        axes.axvline(baseline, color="grey", linewidth=0.8)
        for place, system in enumerate(report["systems"].values()):
            result = system[subset][table.metric]
            if "interval" in result:
                axes.hlines(-place, *(baseline + end for end in result["interval"]), color="C0", alpha=0.4, linewidth=6)
            axes.plot(result["scores"], [-place] * len(result["scores"]), "o", color="C0", markersize=4)
        axes.set_xlabel(f"{LABELS[table.metric]}, {subset}")
        axes.set_yticks(range(0, -len(report["systems"]), -1), [table.rows[name] for name in report["systems"]])
        axes.set_ylim(0.5 - len(report["systems"]), 0.5)
    path.parent.mkdir(exist_ok=True)
    with rc_context({"svg.hashsalt": "fixed", "svg.fonttype": "none"}):  # The same results give the same file.
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def comparison(table: Table, files: dict[str, list[Path]], data: Path, plot: Path | None) -> str:
    gold = load_gold(open_dataset(data), "test")
    texts = {name: [path.with_suffix(".txt.xz") for path in paths] for name, paths in files.items()}
    protocol = read_json(next(iter(files.values()))[0])["scores"]["protocol"]
    report = compare(gold, read_systems(gold, texts), protocol=protocol, metrics=[table.metric])
    subsets = list(report["entries"])
    header = [LABELS[table.metric], "Seeds", *(subset.capitalize() for subset in subsets)]
    rows = [
        [table.rows[name], str(system["runs"]), *(_compared_cell(system[subset][table.metric]) for subset in subsets)]
        for name, system in report["systems"].items()
    ]
    if table.reported:
        header.append("The paper reports")
        rows = [[*row, str(table.reported.get(name, ""))] for row, name in zip(rows, files, strict=True)]
    on_all = {name: system["all"][table.metric] for name, system in report["systems"].items()}
    parts = [_markdown(header, rows), _verdict(table, on_all)]
    if plot:
        _plot(table, report, plot)
        parts.append(f"![The table above, with a dot for each seed]({plot.parent.name}/{plot.name})")
    return "\n\n".join(parts)


def render(preset: Preset, name: str, results: Path, data: Path, figures: Path | None) -> str:
    table = preset.tables[name]
    found = {row: result_files(results, row) for row in table.rows}
    files = {row: paths for row, paths in found.items() if paths}
    parts = []
    if files and table.columns:
        parts.append(stored_scores(table, files))
    elif next(iter(table.rows)) in files:  # The other rows are compared with the first.
        parts.append(comparison(table, files, data / preset.data[table.data], figures and figures / f"{name}.svg"))
    if missing := [title for row, title in table.rows.items() if row not in files]:
        parts.append(f"Not run: {'; '.join(missing)}.")
    return "\n\n".join(parts)


def _report(args: argparse.Namespace) -> None:
    preset = read_preset(args.preset)
    results = args.results / preset.name
    if not args.page:
        print("\n\n".join(f"## {name}\n\n{render(preset, name, results, args.data, None)}" for name in preset.tables))
        return
    page = args.page.read_text(encoding="utf-8")
    for name in preset.tables:
        if not (place := re.search(rf"(?s)<!-- {re.escape(name)} -->(.*?)<!-- /{re.escape(name)} -->", page)):
            raise PrinceError(f"{args.page}: has no place for a table. Add <!-- {name} --> and <!-- /{name} -->.")
        table = render(preset, name, results, args.data, args.page.parent / "figures")
        page = f"{page[: place.start(1)]}\n\n{table}\n\n{page[place.end(1) :]}"
    args.page.write_text(page, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", metavar="PRESET", help="cpu, paper, or a .yaml file of your own")
    parser.add_argument("--data", type=Path, default=Path("data"), metavar="DIR", help="the data sets (default: data)")
    parser.add_argument("--results", type=Path, default=RESULTS, metavar="DIR", help="(default: examples/results)")
    parser.add_argument("--page", type=Path, metavar="FILE", help="a Markdown file to fill; plots go to figures/ by it")
    return exit_status(parser.prog, lambda: _report(parser.parse_args()))


if __name__ == "__main__":
    sys.exit(main())
