"""`prince verbalize`: turn the user's facts into text."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import tee
from pathlib import Path

from tqdm import tqdm

from prince_fairseq.cli.facts_file import add_facts_arguments, read_facts
from prince_fairseq.errors import discard_output
from prince_fairseq.facts.records import Entry
from prince_fairseq.facts.results.rows_file import RowsFile, new_rows_file, refuse_bad_place
from prince_fairseq.verbalize.verbalizer import CHOICES, Verbalization, Verbalizer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_facts_arguments(parser)
    parser.add_argument(
        "--model", help="general, which ships; or a folder from `prince train` or `export` (default: templates)"
    )
    parser.add_argument("--json", action="store_true", help="print each text with its id, findings and method")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, help="write your rows with the text and findings: .csv, .tsv, .xlsx, .jsonl"
    )
    parser.add_argument("--templates", metavar="FILE", help="your own: lines of a property, a tab and a template")
    parser.add_argument("--raw-names", action="store_true", help="keep the underscores in values such as SKU_12")
    parser.add_argument("--readable", action="store_true", help="write 10 December 1815 and 2,500,000; codes stay")
    group = parser.add_argument_group("with --model")
    group.add_argument("--no-guard", action="store_true", help="print the model's best text even if it has findings")
    group.add_argument("--no-relations", action="store_true", help="guard by the rules alone, without the verifier")
    group.add_argument(
        "--verbatim",
        choices=CHOICES["verbatim"],
        default="figures",
        help="what stays as the facts spell it; figures are numbers and dates (default: %(default)s)",
    )
    group.add_argument("--beam", metavar="N", type=int, help="1 is greedy (default: the model's, 4)")
    group.add_argument("--precision", choices=CHOICES["precision"], default="int8", help="(default: %(default)s)")
    group.add_argument(
        "--shortlist",
        action=argparse.BooleanOptionalAction,
        help="in int8, score only common tokens and those of the facts, which is faster (default: on)",
    )
    group.add_argument("--threads", metavar="N", type=int, help="(default: OMP_NUM_THREADS, or else every core)")
    group.add_argument("--device", choices=CHOICES["device"], default="cpu", help="(default: %(default)s)")


def _print(line: str, *, goes_on: bool) -> None:
    try:
        print(line, flush=True)
    except BrokenPipeError:
        if not goes_on:
            raise
        discard_output()


def _as_json(result: Verbalization) -> dict[str, object]:
    left_out = ("relations_checked", "score") if result.relations_checked is None else ()
    return {name: value for name, value in asdict(result).items() if name not in left_out}


def run(args: argparse.Namespace) -> None:
    if args.model is None and (args.no_guard or args.beam or args.shortlist):
        print("--no-guard, --beam and --shortlist do nothing without --model.", file=sys.stderr)
    if args.model is None and sys.stderr.isatty():
        print("These are template sentences. For prose, add --model general.", file=sys.stderr)
    if args.out is None:
        _verbalize(args, read_facts(args), None)
        return
    refuse_bad_place(args.out, args.file, args.templates, args.model)
    blank = Verbalization("", (), (), "skipped", False if args.model and not args.no_guard else None)
    with new_rows_file(args.out, blank=_as_json(blank)) as out:
        _verbalize(args, out.hold(read_facts(args, out.kept)), out)
    for reason, count in out.counts.items():
        print(f"{reason}: {count:,}", file=sys.stderr)
    print(f"wrote {args.out}", file=sys.stderr)


def _verbalize(args: argparse.Namespace, facts: Iterator[Entry], out: RowsFile | None) -> None:
    entries, ahead = tee(facts)
    verbalizer = Verbalizer(
        args.model,
        guard=not args.no_guard,
        verbatim=args.verbatim,
        beam=args.beam,
        precision=args.precision,
        shortlist=args.shortlist is not False,
        threads=args.threads,
        device=args.device,
        templates=args.templates,
        encoding=args.encoding,
        raw_names=args.raw_names,
        readable=args.readable,
        relations=not args.no_relations,
    )
    results = verbalizer.stream(entry.triples for entry in ahead)
    methods: Counter[str] = Counter()
    flagged = 0
    prints = out is None or args.json
    progress = tqdm(results, unit=" texts", delay=3, leave=False, disable=(prints and sys.stdout.isatty()) or None)
    for result, entry in zip(progress, entries, strict=True):
        line = json.dumps({"id": entry.id, **_as_json(result)}, ensure_ascii=False) if args.json else result.text
        if out:
            out.add(_as_json(result))
        if prints:
            _print(line, goes_on=out is not None)
        methods[result.method] += 1
        flagged += bool(result.missing or result.unsupported)
    shares = ", ".join(f"{method} {count:,}" for method, count in methods.most_common())
    print(f"texts: {methods.total():,} ({shares}); with findings: {flagged:,}", file=sys.stderr)
