"""The FILE argument of `verbalize` and `check`."""

import argparse
import sys
from collections.abc import Iterator

from prince_fairseq.cli.dataset_arguments import add_dataset_arguments, open_from_arguments
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.facts.readers.kept_rows import KeptRows
from prince_fairseq.facts.records import Entry


def add_facts_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="facts in any format that `prince read` knows; - is stdin")
    parser.add_argument("--split", help="if FILE has splits: train, dev or test (default: test)")
    add_dataset_arguments(parser)


def read_facts(args: argparse.Namespace, kept: KeptRows | None = None) -> Iterator[Entry]:
    dataset = open_from_arguments(args.file, args)
    only = dataset.splits[0] if len(dataset.splits) == 1 else "test"
    return _then_counts(dataset, dataset.entries(args.split or only, kept))


def _then_counts(dataset: Dataset, entries: Iterator[Entry]) -> Iterator[Entry]:
    yield from entries
    for reason, count in dataset.counts.items():
        print(f"{reason}: {count:,}", file=sys.stderr)
