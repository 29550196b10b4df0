"""`prince export`: turn a checkpoint into a self-contained model folder."""

import argparse
from pathlib import Path

from prince_fairseq.checkpoint.parts import PARTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "checkpoint", metavar="CHECKPOINT", type=Path, help="checkpoint_best.pt, its folder, an adapter, or a model"
    )
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder to make")
    parser.add_argument(
        "--only",
        choices=PARTS,
        help="write one set of weights, not all three. verbalize runs int8, the smallest, or float32; "
        "transformers' are also those to train from",
    )
    parser.add_argument(
        "--wordings",
        metavar="SOURCE",
        type=Path,
        help="replace the checkpoint's wordings: a pairs folder, an exported model, or a data set to learn them from",
    )


def run(args: argparse.Namespace) -> None:
    from prince_fairseq.check.learning import load_wordings
    from prince_fairseq.checkpoint.export import export_model  # Slow to import, and --help can do without.

    wordings = load_wordings(args.wordings) if args.wordings else None
    manifest = export_model(args.checkpoint, args.out, wordings, args.only)
    if "input_format" not in manifest.settings or args.only == "transformers":
        use = f"train FILE --out DIR --from {args.out}"
    else:
        use = f"verbalize FILE --model {args.out}{' --precision float32' if args.only == 'float32' else ''}"
    print(f"{args.out}: {manifest.counts['parameters']:,} parameters. Try: prince {use}")
