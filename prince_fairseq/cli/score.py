"""`prince score`: score generated texts under a named protocol."""

import argparse
import json
from pathlib import Path

from prince_fairseq.cli.read import add_dataset_arguments, dataset_from
from prince_fairseq.metrics.protocols import PROTOCOLS
from prince_fairseq.metrics.scoring import LABELS, score
from prince_fairseq.metrics.tables import score_table


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--split", default="test", help="train, dev or test (the default); for a pooled model's plans, test-plans"
    )
    parser.add_argument("--protocol", choices=PROTOCOLS, help="default: the one that is usual for DATASET")
    parser.add_argument(
        "--metrics",
        nargs="+",
        metavar="METRIC",
        help=f"among {', '.join(LABELS)} (default: all that apply, but for faithfulness)",
    )
    parser.add_argument(
        "--pairs",
        type=Path,
        metavar="DIR",
        help="the prepared folder that was decoded: gives plan accuracy, and marks unseen scores that used templates",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def metrics_from(args: argparse.Namespace) -> list[str]:
    return ",".join(args.metrics or []).replace(",", " ").lower().replace("-", "_").split()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_arguments(parser)
    parser.add_argument("hypotheses", type=Path, metavar="HYP", help="a text a line, or fairseq-generate's output")
    add_scoring_arguments(parser)


def run(args: argparse.Namespace) -> None:
    report = score(
        dataset_from(args),
        args.hypotheses,
        split=args.split,
        protocol=args.protocol,
        metrics=metrics_from(args),
        pairs=args.pairs,
    )
    print(json.dumps(report) if args.json else score_table(report))
