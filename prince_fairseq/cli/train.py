"""`prince train`: turn facts with texts, or a corpus, into a model."""

import argparse
import json
import shlex
import sys
from pathlib import Path
from typing import Any

import yaml

from prince_fairseq.cli.dataset_arguments import add_dataset_arguments, open_from_arguments
from prince_fairseq.cli.prepare import add_format_arguments, format_settings
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.metrics.scoring import LABELS
from prince_fairseq.store.manifest import kind_of
from prince_fairseq.training.data import READY_KINDS
from prince_fairseq.training.machine import DEVICES, PRECISIONS
from prince_fairseq.training.recipe import SHIPPED
from prince_fairseq.training.run import STEPS, Trained, train
from prince_fairseq.training.start import DEFAULT_START

_PASSED_ON = "start recipe updates adapter shots vocab device precision processes stop_after dry_run"


class _ShowRecipe(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, _: Any, name: Any, __: Any = None) -> None:
        sys.stdout.write(SHIPPED[name].read_text(encoding="utf-8"))
        parser.exit()


def _weighted(text: str) -> tuple[str, float]:
    name, _, weight = text.rpartition(":")
    try:
        return (text, 1.0) if Path(text).exists() or not name else (name, float(weight))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text}: write DATA:WEIGHT, such as more.csv:0.5") from None


def _setting(text: str) -> tuple[str, Any]:
    name, has_value, value = text.partition("=")
    try:
        if has_value:
            return name, yaml.safe_load(value)
    except (yaml.YAMLError, RecursionError):
        pass
    raise argparse.ArgumentTypeError(f"{text}: write NAME=VALUE, such as lr=3e-5")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Flags after -- go to fairseq-train, and win over the recipe's. Run the same command again to resume."
    )
    add = parser.add_argument
    add("data", metavar="DATA", help="facts with texts; or a folder from `prince prepare`, `align` or `binarize`")
    add("--out", type=Path, required=True, metavar="DIR", help="the run's folder; the model goes to DIR/model")
    add(
        "--from",
        dest="start",
        metavar="MODEL",
        help=f"a hub id, or anything that prince imports, trains or exports (default: {DEFAULT_START})",
    )
    add("--recipe", default="default", metavar="NAME", help=f"{', '.join(SHIPPED)}, or a YAML file (default: default)")
    add("--show-recipe", action=_ShowRecipe, choices=SHIPPED, metavar="NAME", help="print a recipe, to copy and edit")
    add("--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="change a recipe's setting")
    add("--updates", type=int, metavar="N", help="train for this many updates")
    add("--adapter", type=int, metavar="RANK", help="train a low-rank adapter, and also write it to DIR/adapter")
    add(
        "--mix",
        type=_weighted,
        action="append",
        default=[],
        metavar="DATA:WEIGHT",
        help="also train on this data, with WEIGHT of its texts for each of the first's; repeatable",
    )
    add("--shots", type=int, metavar="N", help="train on only N of the inputs, which --seed chooses")
    add("--vocab", metavar="V", help="a hub id or a folder, for random weights (default: that of MODEL)")
    add("--device", choices=DEVICES, help="(default: cuda if there is one)")
    add("--precision", choices=PRECISIONS, help="(default: the quickest that the device has)")
    add("--processes", type=int, metavar="N", help="(default: one for each GPU, or one)")
    add("--stop-after", choices=STEPS, default=STEPS[-1], help="the last step to take (default: %(default)s)")
    add("--dry-run", action="store_true", help="check the data, print the fairseq-train command, and write nothing")
    add("--json", action="store_true", help="print the paths and the scores as JSON")
    add_dataset_arguments(parser)
    add_format_arguments(parser)


def run(args: argparse.Namespace) -> None:
    def opened(name: str) -> Dataset | str:
        return name if kind_of(name) in READY_KINDS else open_from_arguments(name, args)

    prepare = format_settings(args)
    trained = train(
        opened(args.data),
        args.out,
        settings=dict(args.set),
        mix=[(opened(name), weight) for name, weight in args.mix],
        seed=prepare.pop("seed", 1),
        prepare=prepare,
        fairseq_flags=getattr(args, "fairseq_flags", ()),
        **{name: getattr(args, name) for name in _PASSED_ON.split()},
    )
    if args.json:
        print(json.dumps(vars(trained), default=str, ensure_ascii=False))
    elif args.dry_run:
        print(shlex.join(trained.command))
    elif trained.model:
        _describe(trained, is_fine_tuned=kind_of(args.data) not in ("corpus", "binarized"))


def _describe(trained: Trained, *, is_fine_tuned: bool) -> None:
    if scores := trained.scores:
        figures = (
            f"{LABELS.get(name, name)} {value:.2f}" for name, value in scores["all"].items() if value is not None
        )
        how = (
            f" (inputs: {scores['entries']['all']:,}; protocol {scores['protocol']}; guard off)"
            if is_fine_tuned
            else ""
        )
        print(f"On the {scores['split']} split{how}: {', '.join(figures)}")
    if trained.adapter:
        print(f"The adapter is {trained.adapter}.")
    use = "verbalize FILE --model" if is_fine_tuned else "train FILE --out DIR --from"
    print(f"The model is {trained.model}. Try: prince {use} {shlex.quote(str(trained.model))}")
