"""`prince read`: show the facts and texts understood from a data set."""

import argparse
import sys

from prince_fairseq.cli import dataset_arguments
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.facts.readers.own.jsonl import to_line


def add_dataset_arguments(parser: argparse.ArgumentParser) -> None:
    """DATASET and the options for reading it."""
    parser.add_argument("dataset", metavar="DATASET", help="a benchmark's folder or archive, a folder, a file, or -")
    dataset_arguments.add_dataset_arguments(parser)


def dataset_from(args: argparse.Namespace) -> Dataset:
    return dataset_arguments.open_from_arguments(args.dataset, args)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_arguments(parser)
    parser.add_argument("--split", help="train, dev or test (default: every split, in that order)")


def run(args: argparse.Namespace) -> None:
    dataset = dataset_from(args)
    for split in [args.split] if args.split else dataset.splits:
        entries = texts = 0
        for entry in dataset.entries(split):
            print(to_line(entry))
            entries, texts = entries + 1, texts + len(entry.references)
        print(f"{split}: {entries:,} entries, {texts:,} texts ({dataset.format(split)})", file=sys.stderr)
    for reason, count in dataset.counts.items():
        print(f"{reason}: {count:,}", file=sys.stderr)
