"""The entry point: picks the subcommand and runs it."""

import argparse
import importlib
import io
import logging
import signal
import sys
from collections.abc import Sequence

from prince_fairseq.cli.installation import LIGHT_REQUIREMENTS, explained_missing_modules
from prince_fairseq.errors import exit_status
from prince_fairseq.store.extensions import import_extensions

_COMMANDS = {
    "demo": "run the whole chain on a small built-in sample",
    "download": "fetch a benchmark or a Wikimedia dump from its publisher",
    "align": "turn dumps or annotated text into an entity-marked corpus",
    "binarize": "turn a corpus into pre-training data",
    "train": "turn facts with texts, or a corpus, into a model",
    "import": "turn a Hugging Face or fairseq BART into a starting checkpoint",
    "read": "show the facts and texts understood from a data set",
    "prepare": "turn facts and texts into fine-tuning data",
    "preview": "show what the model will see",
    "score": "score generated texts under a named protocol",
    "compare": "put systems side by side, with significance",
    "export": "turn a checkpoint into a self-contained model folder",
    "verbalize": "turn your facts into text",
    "check": "find what texts leave out of their facts, and what they add",
}


class _PrintLightRequirements(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(LIGHT_REQUIREMENTS)
        parser.exit()


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="prince", description="Turn facts into faithful text.")
    if "--version" in argv:  # Looking it up slows every start.
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("prince-fairseq"))
    parser.add_argument(
        "--light-requirements",
        action=_PrintLightRequirements,
        nargs=0,
        help="print the path of a file for `pip install -r`: all that verbalize and check need",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv and argv[0] == name:  # Only the chosen command pays for its imports.
            module = importlib.import_module(f"prince_fairseq.cli.{'import_' if name == 'import' else name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    if argv[:1] == ["train"] and "--" in argv:  # argparse would take what follows for DATA.
        cut = argv.index("--")
        return parser.parse_args(argv[:cut], argparse.Namespace(fairseq_flags=argv[cut + 1 :]))
    return parser.parse_args(argv)


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Whatever the locale says.
    for package in ("prince_fairseq", "prince_preprocess"):
        logger = logging.getLogger(package)
        logger.handlers = [logging.StreamHandler(sys.stderr)]
        logger.setLevel(logging.INFO)
        logger.propagate = False


def _run(argv: list[str]) -> int:
    with explained_missing_modules(argv[0] if argv else ""):
        args = _parse(argv)
        return exit_status("prince", import_extensions) or args.run(args)


def main(argv: Sequence[str] | None = None) -> int:
    _set_up_streams()
    arguments = sys.argv[1:] if argv is None else list(argv)
    status = exit_status(" ".join(["prince", *arguments[:1]]), lambda: _run(arguments))
    if argv is None and status == 128 + signal.SIGINT:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python now waits for its threads. Another Ctrl-C ends that.
    return status
