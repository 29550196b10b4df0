"""`prince compare`: put systems side by side, with significance."""

import argparse
import json
from pathlib import Path

from prince_fairseq.cli.read import add_dataset_arguments, dataset_from
from prince_fairseq.cli.score import add_scoring_arguments, metrics_from
from prince_fairseq.errors import PrinceError
from prince_fairseq.metrics.comparison import compare, read_systems
from prince_fairseq.metrics.gold import load_gold
from prince_fairseq.metrics.ratings import read_ratings, write_sheet
from prince_fairseq.metrics.tables import STYLES, comparison_tables, ratings_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_arguments(parser)
    parser.add_argument(
        "systems", nargs="+", metavar="NAME=HYP[,HYP...]", help="a system, with a file for each seed; baseline first"
    )
    add_scoring_arguments(parser)
    parser.add_argument("--format", choices=STYLES, default=STYLES[0], help="of the tables (default: %(default)s)")
    parser.add_argument("--examples", type=int, default=0, metavar="N", help="show where the systems differ most")
    parser.add_argument(
        "--used-templates", nargs="+", default=[], metavar="NAME", help="mark these systems' unseen scores"
    )
    parser.add_argument("--resamples", type=int, default=1000, metavar="N", help="of the bootstrap (default: 1000)")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="for the bootstrap and the sheet (default: 1)")
    human = parser.add_argument_group("human evaluation, in place of the scores")
    step = human.add_mutually_exclusive_group()
    step.add_argument("--write-sheet", type=Path, metavar="CSV", help="write a blind, shuffled rating sheet")
    step.add_argument("--ratings", type=Path, nargs="+", metavar="CSV", help="read filled sheets, one for each rater")
    human.add_argument("--sample", type=int, default=100, metavar="N", help="entries on the sheet (default: 100)")


def _files(systems: list[str]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for system in systems:
        name, _, paths = system.partition("=")
        if not name or not all(paths.split(",")):
            raise PrinceError(f"{system}: not a system. Write NAME=FILE, or NAME=FILE,FILE for several seeds.")
        if name in files:
            raise PrinceError(f"{name}: names two systems. Rename one, or join their files with a comma.")
        files[name] = [Path(path).expanduser() for path in paths.split(",")]
    return files


def run(args: argparse.Namespace) -> None:
    files = _files(args.systems)
    gold = load_gold(dataset_from(args), args.split, args.pairs)
    systems = read_systems(gold, files)
    seed = abs(args.seed)
    if args.write_sheet:
        rows = write_sheet(gold, systems, args.write_sheet, sample=args.sample, seed=seed)
        report, text = {"rows": rows}, f"{args.write_sheet}: {rows:,} texts to rate, with 1 for yes and 0 for no"
    elif args.ratings:
        report = read_ratings(gold, systems, args.ratings)
        text = ratings_table(report, args.format)
    else:
        report = compare(
            gold,
            systems,
            protocol=args.protocol,
            metrics=metrics_from(args),
            used_templates=args.used_templates,
            examples=args.examples,
            resamples=args.resamples,
            seed=seed,
        )
        text = comparison_tables(report, args.format)
    print(json.dumps(report, ensure_ascii=False) if args.json else text)
