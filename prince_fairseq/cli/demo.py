"""`prince demo`: the whole chain on the sample that ships in the package."""

import argparse
import tempfile
from pathlib import Path

from prince_fairseq.sample.demo import run_demo
from prince_fairseq.store.atomic import new_folder

_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="keep the data, models and logs in this new folder")


def run(args: argparse.Namespace) -> None:
    with new_folder(args.out) if args.out else tempfile.TemporaryDirectory(prefix="prince-demo-") as folder:
        outcome = run_demo(Path(folder))
    print(f"\nThe first {_SHOWN} of {len(outcome.texts)} held-out inputs, and the texts generated for them:")
    for entry, text in outcome.texts[:_SHOWN]:
        print("", *(f"  {' | '.join(triple)}" for triple in entry.triples), f"  -> {text}", sep="\n")
    print(
        "\nThis is a toy: a tiny model, trained from scratch on a model-written sample. The held-out inputs are new\n"
        "combinations of facts that it has seen, in the same few sentence frames. Its score says that the chain\n"
        "works, and nothing about real data.\n"
    )
    if args.out:
        print(f"Try: prince export {args.out / 'finetuned'} --out {args.out / 'model'}\n")
    else:
        print("Its data and models are now deleted. Give --out DIR to keep them.\n")
    print(f"BLEU = {outcome.bleu:.1f}")
