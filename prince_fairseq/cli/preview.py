"""`prince preview`."""

import argparse
import json
import os
import sys
from functools import partial
from itertools import islice
from pathlib import Path

from prince_fairseq.denoising import preview as sentences
from prince_fairseq.denoising.noise import DECODER_NOISE_MODES, DECODER_STARTS, FRAGMENT_MODES, TARGETS, NoiseSettings
from prince_fairseq.prepare import preview as pairs
from prince_fairseq.store.manifest import Manifest


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of 1 or more")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder made by `prince binarize` or `prepare`")
    parser.add_argument("--split", help="train, valid (or dev), or test (default: the first that DIR has)")
    parser.add_argument("-n", type=_count, default=5, help="how many to show (default: 5)")
    parser.add_argument("--epoch", type=_count, default=1, help="the epoch whose noise to show (default: 1)")
    parser.add_argument("--json", action="store_true", help="a JSON object a line")
    task = parser.add_argument_group("as for --task prince_denoising")
    task.add_argument("--seed", type=int, default=1, help="of the noise (default: 1)")
    task.add_argument("--mask-ratio", type=float, default=NoiseSettings.mask_ratio, help="share of a sentence to mask")
    task.add_argument(
        "--fragments",
        choices=FRAGMENT_MODES,
        default=NoiseSettings.fragments,
        help="one span, or spans around entities",
    )
    task.add_argument(
        "--decoder-noise",
        choices=DECODER_NOISE_MODES,
        default=NoiseSettings.decoder_noise,
        help="which earlier tokens the decoder cannot see",
    )
    task.add_argument(
        "--decoder-start", choices=DECODER_STARTS, default=NoiseSettings.decoder_start, help="the decoder's first input"
    )
    task.add_argument("--target", choices=TARGETS, default=NoiseSettings.target, help="what the decoder writes")


def run(args: argparse.Namespace) -> None:
    settings = NoiseSettings(args.mask_ratio, args.fragments, args.decoder_noise, args.decoder_start, args.target)
    present = (split for split in ("train", "valid", "test") if any(args.folder.glob(f"{split}.*idx")))
    split = "valid" if args.split == "dev" else args.split or next(present, "train")
    if Manifest.read(args.folder, "binarized", "pairs").kind == "pairs":
        records, render = pairs.preview(args.folder, split), partial(pairs.render)
    else:
        records = sentences.preview(args.folder, split, settings, seed=args.seed, epoch=args.epoch)
        render = partial(sentences.render, colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
    for record in islice(records, args.n):
        print(json.dumps(record, ensure_ascii=False) if args.json else render(record))
