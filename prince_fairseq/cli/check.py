"""`prince check`: find what texts leave out of their facts, and what they add."""

import argparse
import json
import sys
from contextlib import nullcontext
from pathlib import Path

from tqdm import tqdm

from prince_fairseq.check.checker import Findings
from prince_fairseq.check.learning import load_wordings
from prince_fairseq.check.report import new_report
from prince_fairseq.check.texts import check_texts
from prince_fairseq.check.verifier.relations import shipped_relations
from prince_fairseq.check.worst_first import WorstFirst
from prince_fairseq.cli.facts_file import add_facts_arguments, read_facts
from prince_fairseq.errors import PrinceError, discard_output
from prince_fairseq.facts.templates import read_templates, shipped_templates
from prince_fairseq.prepare.written_texts import read_texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits 1 if any text has a finding. Only --relations sees a wrong relation between the right names."
    add_facts_arguments(parser)
    parser.add_argument(
        "texts", metavar="TEXTS", help="a text a line, or the output of verbalize --json or fairseq-generate"
    )
    parser.add_argument(
        "--relations", action="store_true", help="also ask the verifier, which downloads a model of 330 MB once"
    )
    parser.add_argument(
        "--json", action="store_true", help="print id, missing and unsupported; with --relations, misstated and score"
    )
    parser.add_argument("--html", metavar="PAGE", type=Path, help="also write each text beside its facts, worst first")
    parser.add_argument("--strict", action="store_true", help="count a misspelt, rounded or shortened name as missing")
    parser.add_argument("--templates", metavar="FILE", type=Path, help="accept the words of your own templates")
    parser.add_argument(
        "--wordings",
        metavar="SOURCE",
        type=Path,
        help="accept wordings from training texts: an exported model, a pairs folder, or a data set to learn from",
    )
    parser.add_argument("--threads", metavar="N", type=int, help="for --relations (default: OMP_NUM_THREADS, or all)")


def _print(line: str) -> None:
    try:
        print(line)
    except BrokenPipeError:  # The exit status and the page still count every text.
        discard_output()


def _as_json(found: Findings) -> dict[str, object]:
    verdicts = {} if found.score is None else {"misstated": found.misstated, "score": found.score}
    return {"missing": found.missing, "unsupported": found.unsupported, **verdicts}


def _lines(entry_id: str, found: Findings) -> list[str]:
    kinds = {
        "missing": found.missing,
        "unsupported": found.unsupported,
        "misstated": [" | ".join(triple) for triple in found.wrong_relations],
        "in the sentence": [found.text[start:end] for start, end in found.misstating_sentences],
    }
    return [" ".join(f"{entry_id}: {kind}: {name}".split()) for kind, names in kinds.items() for name in names]


def run(args: argparse.Namespace) -> int:
    if args.file == args.texts == "-":
        raise PrinceError("FILE and TEXTS cannot both be standard input. Give one of them as a file.")
    inputs = (args.file, args.texts, args.templates, args.wordings)
    if args.html and args.html.resolve() in (Path(path).resolve() for path in inputs if path):
        raise PrinceError(f"{args.html}: is an input, and --html would replace it. Choose another name.")
    written, entries = read_texts(args.texts, args.encoding), read_facts(args)
    wordings = load_wordings(args.wordings) if args.wordings else None
    templates = {**shipped_templates(), **(read_templates(args.templates, args.encoding) if args.templates else {})}
    judge = shipped_relations(templates, args.threads) if args.relations else None
    checked = check_texts(entries, written, args.texts, wordings, strict=args.strict, templates=templates, judge=judge)
    is_sorted = args.relations and not args.json
    hides_progress = (sys.stdout.isatty() and not is_sorted) or None
    texts = flagged = 0
    with new_report(args.html) if args.html else nullcontext() as report, WorstFirst() as held:
        for entry, found in tqdm(checked, unit=" texts", delay=3, leave=False, disable=hides_progress):
            texts, flagged = texts + 1, flagged + bool(found.count)
            if args.json:
                _print(json.dumps({"id": entry.id, **_as_json(found)}, ensure_ascii=False))
            elif is_sorted:
                held.add(found, "".join(f"{line}\n" for line in _lines(entry.id, found)))
            else:
                for line in _lines(entry.id, found):
                    _print(line)
            if report:
                report.add(entry, found)
        for line in held.lines():
            _print(line.rstrip("\n"))
    print(f"texts: {texts:,}; with findings: {flagged:,}", file=sys.stderr)
    return 1 if flagged else 0
