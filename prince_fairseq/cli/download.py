"""`prince download`: fetch a benchmark or a Wikimedia dump from its publisher."""

import argparse
from pathlib import Path

from prince_fairseq.facts.downloads.catalog import CATALOG
from prince_fairseq.facts.downloads.download import download


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n".join(
        ["names and licences:", *(f"  {name:24}{item.licence}" for name, item in CATALOG.items())]
    )
    parser.add_argument("name", metavar="NAME", help="one of the names below")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to make")
    parser.add_argument("--date", metavar="YYYYMMDD", help="of a Wikimedia dump (default: the newest)")
    parser.add_argument("--mirror", metavar="URL", help="a server that holds the publisher's paths under this address")


def run(args: argparse.Namespace) -> None:
    manifest = download(args.name, args.out, date=args.date, mirror=args.mirror)
    for split, count in manifest.counts.items():
        print(f"{split}: {count:,} entries")
    print(f"{args.name} is in {args.out}")
