"""`prince export`: turn a checkpoint into a self-contained model folder."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "checkpoint", metavar="CHECKPOINT", type=Path, help="checkpoint_best.pt, its folder, or an adapter"
    )
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder to make")
    parser.add_argument(
        "--wordings",
        metavar="SOURCE",
        type=Path,
        help="replace the checkpoint's wordings: a pairs folder, an exported model, or a data set to learn them from",
    )


def run(args: argparse.Namespace) -> None:
    from prince_fairseq.check.learning import load_wordings
    from prince_fairseq.checkpoint.export import export_model  # Slow to import, and --help can do without.

    manifest = export_model(args.checkpoint, args.out, load_wordings(args.wordings) if args.wordings else None)
    use = "verbalize FILE --model" if "input_format" in manifest.settings else "train FILE --out DIR --from"
    print(f"{args.out}: {manifest.counts['parameters']:,} parameters. Try: prince {use} {args.out}")
