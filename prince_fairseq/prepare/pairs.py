"""The splits of a folder made by `prince prepare`.

SPLIT.jsonl              an `Example` a line
SPLIT.source.{bin,idx}   a row for each example: `<s>` tokens `</s>`
SPLIT.target.{bin,idx}   a row for each target, an example's targets side by side
SPLIT.plan.{bin,idx}     for a model with two decoders, a row for each target
SPLIT.counts.{bin,idx}   one row: how many targets each example has

With `prince train --mix`, the training split has one data set's examples after another's, and the manifest's
`settings["mix"]` gives each set's number of `examples`, and how many of them are `drawn` in an epoch.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from prince_fairseq.store.binarized import RowWriter
from prince_fairseq.store.files import files_hash, read_json_lines
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import BOS, EOS, Vocabulary

_BATCH = 1000


@dataclass(frozen=True)
class Example:
    """One model input. Outside `train`, there is exactly one for each entry, in the data set's order."""

    id: str
    source: str
    targets: tuple[str, ...] = ()  # What the decoder learns to write, with any plan.
    plans: tuple[str, ...] = ()  # The gold plan of each target as a model would write it, if the format has plans.
    references: tuple[str, ...] = ()  # What validation BLEU compares with.


def write_split(
    folder: Path, split: str, examples: Iterable[Example], vocabulary: Vocabulary, *, plan_rows: bool = False
) -> None:
    """Stream `examples` into the files of one split."""
    counts: list[int] = []
    remaining = iter(examples)
    with ExitStack() as stack:
        lines = stack.enter_context((folder / f"{split}.jsonl").open("w", encoding="utf-8"))
        sides = ["source", "target", *(["plan"] if plan_rows else [])]
        writers = {side: stack.enter_context(RowWriter(folder / f"{split}.{side}", len(vocabulary))) for side in sides}
        while batch := list(islice(remaining, _BATCH)):
            lines.writelines(json.dumps(vars(example), ensure_ascii=False) + "\n" for example in batch)
            counts.extend(len(example.targets) for example in batch)
            texts = {
                "source": [example.source for example in batch],
                "target": [target for example in batch for target in example.targets],
                "plan": [plan for example in batch for plan in example.plans],
            }
            for side, writer in writers.items():
                writer.add([[BOS, *ids, EOS] for ids in vocabulary.encode_batch(texts[side])])
    with RowWriter(folder / f"{split}.counts", 2**31) as writer:
        writer.add([counts])


def read_examples(folder: Path, split: str) -> Iterator[Example]:
    for _, line in read_json_lines(folder / f"{split}.jsonl"):
        yield Example(
            line["id"], line["source"], tuple(line["targets"]), tuple(line["plans"]), tuple(line["references"])
        )


def pairs_hash(folder: Path) -> str:
    """Equal for two folders that train and validate a model alike."""
    settings = Manifest.read(folder, "pairs").settings
    rows = files_hash(*sorted(path for split in ("train", "valid") for path in folder.glob(f"{split}.*.bin")))
    described = json.dumps([rows, settings.get("mix"), settings.get("input_format")], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()[:16]
