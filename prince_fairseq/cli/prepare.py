"""`prince prepare`."""

import argparse
import json
from pathlib import Path
from typing import Any

from prince_fairseq.cli.read import add_dataset_arguments, dataset_from
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.templates import read_templates
from prince_fairseq.prepare.folder import MAX_LENGTH, PREPARE_OPTIONS, prepare, prepare_like
from prince_fairseq.prepare.input_format import CHOICES, InputFormat
from prince_fairseq.prepare.report import describe

_CHOICE_HELP = {
    "order": "the order of the triples in the input",
    "plan": "how the model learns to plan; order-only and follow are the two models of a pipeline",
    "plan_content": "what a plan holds: indices, indices with sentence boundaries, or the triples",
    "lexicalize": "write each triple through its property's template",
    "template_choice": "which of a property's templates to use",
}
_FORM_FIELDS = (*CHOICES, "indices", "clean_names", "header_units", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to make")
    origin = parser.add_mutually_exclusive_group(required=True)
    origin.add_argument("--vocab", metavar="V", help="a hub id, or a folder from `prince import` or `prince binarize`")
    origin.add_argument(
        "--like", type=Path, metavar="PAIRS", help="take the vocabulary and input format from a prepared folder"
    )
    parser.add_argument("--json", action="store_true", help="print the counts as JSON")
    add_format_arguments(parser)


def add_format_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plans-from",
        action="append",
        default=[],
        metavar="[SPLIT=]FILE",
        help="with --plan follow: the planner's fairseq-generate output for test (the default) or valid; repeatable",
    )
    form = parser.add_argument_group("input format", argument_default=argparse.SUPPRESS)
    for name, choices in CHOICES.items():
        form.add_argument(
            f"--{name.replace('_', '-')}", choices=choices, help=f"{_CHOICE_HELP[name]} (default: {choices[0]})"
        )
    form.add_argument("--property-order", action="store_true", help="order siblings as the training texts do")
    form.add_argument("--indices", action="store_true", help="number the triples in the input")
    form.add_argument("--templates", type=Path, metavar="TSV", help="your templates, which override the shipped ones")
    form.add_argument("--raw-names", dest="clean_names", action="store_false", help="keep underscores and camel case")
    form.add_argument("--header-units", action="store_true", help="show a 14 under weight_kg as a weight of 14 kg")
    form.add_argument("--max-length", type=int, metavar="N", help=f"tokens on either side (default: {MAX_LENGTH})")
    form.add_argument("--seed", type=int, metavar="N", help="for all that is random (default: 1)")


def _plan_files(values: list[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for value in values:
        split, _, path = value.partition("=")
        if split not in ("train", "valid", "dev", "test") or not path:
            split, path = "test", value
        split = "valid" if split == "dev" else split
        if split in files:
            raise PrinceError(f"--plans-from {value}: a second file for {split}. Write valid=FILE and test=FILE.")
        files[split] = Path(path)
    return files


def format_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The fields of `InputFormat` and the options of `prepare` that were given."""
    settings = {name: getattr(args, name) for name in (*_FORM_FIELDS, *PREPARE_OPTIONS) if name in args}
    if "templates" in args:
        settings["templates"] = read_templates(args.templates, args.encoding)
    del settings["plans_from"]
    return {**settings, "plans_from": _plan_files(args.plans_from)} if args.plans_from else settings


def run(args: argparse.Namespace) -> None:
    settings = format_settings(args)
    options = {name: settings.pop(name) for name in PREPARE_OPTIONS if name in settings}
    if args.like:
        if settings or options.keys() - {"plans_from"}:
            raise PrinceError(f"--like takes the whole input format from {args.like}. Leave out the flags that set it.")
        manifest = prepare_like(dataset_from(args), args.like, args.out, **options)
    else:
        manifest = prepare(dataset_from(args), args.vocab, args.out, InputFormat(**settings), **options)
    print(json.dumps(manifest.counts, ensure_ascii=False) if args.json else describe(manifest, args.out))
