"""The data and the score of unshuffle.sh. Each text of a data set becomes an example:

source   | in Colombia. | Chorizo is | eaten widely
target   1 2 0 >> Chorizo is eaten widely in Colombia.
"""

import argparse
import random
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from prince_fairseq.errors import PrinceError, exit_status
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Entry
from prince_fairseq.prepare import tags
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import Example, read_examples, write_split
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.outputs import read_outputs
from prince_fairseq.store.vocabulary import load_vocabulary


def shuffled(entries: Iterable[Entry], form: InputFormat, block_count: int) -> Iterator[Example]:
    for entry in entries:
        for number, reference in enumerate(entry.references):
            words = reference.text.split()
            dice = random.Random(reference.text)  # Every kind of target, and every seed, gets the same puzzles.
            cuts = sorted(dice.sample(range(1, len(words)), min(block_count, len(words)) - 1))
            blocks = [" ".join(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]
            shown = dice.sample(range(len(blocks)), len(blocks))
            source = " ".join(f"{tags.FACT} {tags.escape_value(blocks[index])}" for index in shown)
            plan, text = " ".join(str(shown.index(index)) for index in range(len(blocks))), " ".join(words)
            plans = () if form.plan == "none" else (plan,)
            yield Example(f"{entry.id}:{number}", source, (form.target(text, plan),), plans, (text,))


def prepare(args: argparse.Namespace) -> None:
    if args.blocks < 2:
        raise PrinceError(f"--blocks {args.blocks}: too few to shuffle. Give 2 or more.")
    dataset, vocabulary, form = open_dataset(args.dataset), load_vocabulary(args.vocab), InputFormat(plan=args.plan)
    with new_folder(args.out) as folder:
        for split in ("train", "valid", "test"):
            if not any(entry.references for entry in dataset.entries(split)):
                raise PrinceError(f"the {split} split of {dataset.name} has no texts to shuffle. Give one that has.")
            write_split(folder, split, shuffled(dataset.entries(split), form, args.blocks), vocabulary)
        vocabulary.save(folder)
        settings = {"dataset": dataset.name, "unshuffled_blocks": args.blocks, "input_format": form.to_json()}
        Manifest("pairs", settings, {}, vocabulary.hash).write(folder)


def score(args: argparse.Namespace) -> None:
    plan = Manifest.read(args.pairs, "pairs").settings["input_format"]["plan"]
    texts = [example.references[0] for example in read_examples(args.pairs, "test")]
    outputs = read_outputs(args.output, len(texts), f"the test split of {args.pairs}")
    restored = sum(split_plan(output)[1].split() == text.split() for output, text in zip(outputs, texts, strict=True))
    print(f"{plan}: exact match {100 * restored / len(texts):.2f} ({restored} of {len(texts)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(required=True, dest="step")
    step = steps.add_parser("prepare")
    step.add_argument("dataset")
    step.add_argument("--vocab", required=True)
    step.add_argument("--plan", choices=("none", "order-text", "text-order"), required=True)
    step.add_argument("--blocks", type=int, required=True)
    step.add_argument("--out", type=Path, required=True)
    step.set_defaults(run=prepare)
    step = steps.add_parser("score")
    step.add_argument("pairs", type=Path)
    step.add_argument("output", type=Path)
    step.set_defaults(run=score)
    args = parser.parse_args()
    sys.exit(exit_status(parser.prog, lambda: args.run(args)))


if __name__ == "__main__":
    main()
