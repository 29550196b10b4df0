"""The options for reading a data set, the same in every command that takes one."""

import argparse
import os
from dataclasses import fields

from prince_fairseq.facts.readers import Dataset, ReadOptions, open_dataset
from prince_fairseq.facts.readers.reading import DOCRED_SENTENCES


def add_dataset_arguments(parser: argparse.ArgumentParser) -> None:
    """The options only: each command names its own positional argument."""
    group = parser.add_argument_group("reading the facts")
    group.add_argument("--subject", metavar="COLUMN", help="each row is one entity, and this column or key names it")
    group.add_argument(
        "--columns",
        metavar="NAME[=LABEL],...",
        help="tell only these columns, keys or properties, in this order and under these labels",
    )
    group.add_argument(
        "--skip-bad", action="store_true", help="warn of a bad record and go on; it keeps its place, with no facts"
    )
    group.add_argument("--encoding", metavar="NAME", help="of a text file, such as cp1251 (default: detected)")
    group.add_argument(
        "--docred-sentences",
        choices=DOCRED_SENTENCES,
        default=ReadOptions.docred_sentences,
        help="DocRED: a relation goes to the sentences that mention either argument, or both (default: %(default)s)",
    )
    group.add_argument(
        "--max-infobox-words",
        type=int,
        metavar="N",
        default=ReadOptions.max_infobox_words,
        help="WikiBio: cut longer infoboxes at a field boundary (default: %(default)s)",
    )


def open_from_arguments(path: str | os.PathLike[str], args: argparse.Namespace) -> Dataset:
    """`path` may be `-`, for standard input."""
    options = ReadOptions(**{option.name: getattr(args, option.name) for option in fields(ReadOptions)})
    return open_dataset(path, options)
