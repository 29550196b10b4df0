"""`prince check`: find what texts leave out of their facts, and what they add."""

import argparse
import json
import sys
from contextlib import nullcontext
from pathlib import Path

from tqdm import tqdm

from prince_fairseq.check.learning import load_wordings
from prince_fairseq.check.report import new_report
from prince_fairseq.check.texts import check_texts
from prince_fairseq.cli.facts_file import add_facts_arguments, read_facts
from prince_fairseq.errors import PrinceError, discard_output
from prince_fairseq.facts.templates import read_templates, shipped_templates
from prince_fairseq.prepare.written_texts import read_texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits 1 if any text has a finding. A wrong relation between the right entities is not detected."
    add_facts_arguments(parser)
    parser.add_argument(
        "texts", metavar="TEXTS", help="a text a line, or the output of verbalize or fairseq-generate; - is stdin"
    )
    parser.add_argument("--json", action="store_true", help="print id, missing and unsupported for every text")
    parser.add_argument("--html", metavar="PAGE", type=Path, help="also write each text beside its facts, worst first")
    parser.add_argument("--strict", action="store_true", help="count a misspelt, rounded or shortened name as missing")
    parser.add_argument("--templates", metavar="FILE", type=Path, help="accept the words of your own templates")
    parser.add_argument(
        "--wordings",
        metavar="SOURCE",
        type=Path,
        help="accept wordings from training texts: an exported model, a pairs folder, or a data set to learn from",
    )


def _print(line: str) -> None:
    try:
        print(line)
    except BrokenPipeError:  # The exit status and the page still count every text.
        discard_output()


def run(args: argparse.Namespace) -> int:
    if args.file == args.texts == "-":
        raise PrinceError("FILE and TEXTS cannot both be standard input. Give one of them as a file.")
    if args.html and args.html.resolve() in (Path(args.file).resolve(), Path(args.texts).resolve()):
        raise PrinceError(f"{args.html}: is an input, and --html would replace it. Choose another name.")
    wordings = load_wordings(args.wordings) if args.wordings else None
    templates = {**shipped_templates(), **read_templates(args.templates, args.encoding)} if args.templates else None
    written = read_texts(args.texts, args.encoding)
    checked = check_texts(read_facts(args), written, args.texts, wordings, strict=args.strict, templates=templates)
    texts = flagged = 0
    with new_report(args.html) if args.html else nullcontext() as report:
        for entry, found in tqdm(checked, unit=" texts", delay=3, leave=False, disable=sys.stdout.isatty() or None):
            texts, flagged = texts + 1, flagged + bool(found.count)
            lists = {"missing": found.missing, "unsupported": found.unsupported}
            if args.json:
                _print(json.dumps({"id": entry.id, **lists}, ensure_ascii=False))
            else:
                for line in (f"{entry.id}: {kind}: {name}" for kind, names in lists.items() for name in names):
                    _print(" ".join(line.split()))
            if report:
                report.add(entry, found)
    print(f"texts: {texts:,}; with findings: {flagged:,}", file=sys.stderr)
    return 1 if flagged else 0
