"""A folder of pairs again with another training split: a few-shot subset of it, or other data mixed in by weight."""

import logging
import math
import random
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from prince_fairseq.check.wordings import WORDINGS_NAME
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.prepare.examples import SplitMaker
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import Example, read_examples, write_split
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import Vocabulary, load_vocabulary

_MAX_WEIGHT = 100

_logger = logging.getLogger(__name__)


def _few(pairs: Path, shots: int | None, seed: int) -> Iterable[Example]:
    """With one seed, a smaller subset is part of a larger one."""
    if shots is None:
        return read_examples(pairs, "train")
    names = list(dict.fromkeys(example.id for example in read_examples(pairs, "train")))
    if not 0 < shots <= len(names):
        raise PrinceError(f"--shots {shots}: the training split has {len(names):,} inputs. Give 1 to that number.")
    draw = random.Random(seed).random
    chosen = set(sorted(names, key=lambda _: draw())[:shots])
    return (example for example in read_examples(pairs, "train") if example.id in chosen)


def _training_examples(data: Dataset | Path, settings: dict[str, Any], vocabulary: Vocabulary) -> Iterator[Example]:
    form = InputFormat.from_json(settings["input_format"])
    if isinstance(data, Path):
        theirs = InputFormat.from_json(Manifest.read(data, "pairs").settings["input_format"])
        if differing := form.differences(theirs):
            raise PrinceError(
                f"--mix {data}: has another input format ({', '.join(differing)}). Give its facts instead."
            )
        yield from read_examples(data, "train")
        return
    maker = SplitMaker(data.name, form, vocabulary, settings["max_length"])
    entries = data.entries("all" if "all" in data.splits else "train")
    yield from maker.examples(tqdm(entries, data.name, unit=" entries", delay=2, disable=None), training=True)
    for reason, count in (maker.counts + data.counts).items():
        if reason in data.counts or reason.startswith(("dropped", "cut")):
            _logger.info("%s: %s: %s", data.name, reason.replace("_", " "), f"{count:,}")


def remix(pairs: Path, out: Path, *, shots: int | None, mix: Sequence[tuple[Dataset | Path, float]], seed: int) -> None:
    """An epoch has all of the folder's own texts, and `weight` times as many of each other set's."""
    manifest, vocabulary = Manifest.read(pairs, "pairs"), load_vocabulary(pairs)
    if "mix" in manifest.settings:
        raise PrinceError(f"{pairs}: is already a mixture. Give the data that it was made from.")
    names = [data.name if isinstance(data, Dataset) else str(data) for data, _ in mix]
    for name, (_, weight) in zip(names, mix, strict=True):
        if not 0 < weight <= _MAX_WEIGHT:
            raise PrinceError(f"--mix {name}:{weight}: out of range. Give a weight above 0, and at most {_MAX_WEIGHT}.")
    held_out = (split for split in ("valid", "test") if (pairs / f"{split}.jsonl").is_file())
    unseen = {example.source for split in held_out for example in read_examples(pairs, split)}
    others = (_training_examples(data, manifest.settings, vocabulary) for data, _ in mix)
    tallies: list[Counter[str]] = []

    def counted() -> Iterator[Example]:
        for number, examples in enumerate([_few(pairs, shots, seed), *others]):
            tallies.append(Counter())
            tally = tallies[-1]
            for example in examples:
                if number and example.source in unseen:
                    tally["held_out"] += 1
                else:
                    tally.update(examples=1, pairs=len(example.targets))
                    yield example

    with new_folder(out) as folder:
        # Wordings are learned from all the training texts, which a few-shot model must not know.
        left_out = shutil.ignore_patterns("train.*", *([WORDINGS_NAME] if shots else []))
        shutil.copytree(
            pairs, folder, dirs_exist_ok=True, ignore=lambda at, names: left_out(at, names) if Path(at) == pairs else ()
        )
        write_split(folder, "train", counted(), vocabulary, plan_rows=bool(manifest.settings.get("two_decoders")))
        own, *rest = tallies
        parts = [{"examples": own["examples"], "drawn": own["examples"]}]
        for name, (_, weight), tally in zip(names, mix, rest, strict=True):
            if tally["held_out"]:
                _logger.info("%s: left out, as they are validation or test inputs: %d", name, tally["held_out"])
            if not tally["pairs"]:
                raise PrinceError(f"--mix {name}: has no texts to learn from. Give data that has.")
            drawn = math.ceil(weight * own["pairs"] * tally["examples"] / tally["pairs"])
            parts.append({"examples": tally["examples"], "drawn": drawn})
        settings = {**manifest.settings, "mix": parts} if mix else manifest.settings
        train = {name: sum(tally[name] for tally in tallies) for name in ("examples", "pairs")}
        replace(manifest, settings=settings, counts={**manifest.counts, "train": train}).write(folder)
