"""`prince import`."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a hub id, a Hugging Face folder, or fairseq's bart.* folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="new folder for model.pt and vocabulary")
    parser.add_argument("--vocab", help="hub id or folder with the vocabulary (default: the model's own, or BART's)")


def run(args: argparse.Namespace) -> None:
    from prince_fairseq.checkpoint.import_bart import import_bart  # Imports torch, which --help can do without.

    manifest = import_bart(args.model, args.out, args.vocab)
    print(f"Imported {manifest.counts['parameters']:,} parameters. Make data with --vocab {args.out}, and train with:")
    print(f"  {manifest.settings['train_flags']} --finetune-from-model {args.out / 'model.pt'}")
