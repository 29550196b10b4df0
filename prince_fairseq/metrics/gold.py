"""The split that outputs are scored against: its entries, its subsets, and its usual protocol."""

import logging
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import Dataset, open_dataset
from prince_fairseq.facts.readers.layout import SPLIT_NAMES
from prince_fairseq.facts.records import Entry
from prince_fairseq.prepare.folder import HELD_OUT_FOLDER
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.store.manifest import Manifest

# The 2017 test file is often given alone, with no training split to tell which categories are new.
_UNSEEN_2017 = frozenset(["Artist", "Athlete", "CelestialBody", "MeanOfTransportation", "Politician"])
_SIZES_2017 = ({False: 971, True: 891}, {True: 891})
_MOST_TRIPLES = 8  # Larger inputs share one group.

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gold:
    name: str
    entries: list[Entry]
    unseen: frozenset[str]  # Categories that the training split lacks.
    protocol: str
    # Only with a prepared folder: its format, each entry's gold plans as the model would write them, and its input.
    form: InputFormat | None = None
    plans: list[tuple[str, ...]] | None = None
    sources: list[str] | None = None

    def subsets(self) -> dict[str, list[int]]:
        """Indices of the entries in "all" and, if some categories are new, in "seen" and "unseen"."""
        found = {"all": list(range(len(self.entries)))}
        for name in ("seen", "unseen") if self.unseen else ():
            found[name] = [n for n in found["all"] if (self.entries[n].category in self.unseen) == (name == "unseen")]
        return {name: members for name, members in found.items() if members}

    def by_triples(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for number, entry in enumerate(self.entries):
            size = len(entry.triples)
            groups.setdefault(str(size) if size < _MOST_TRIPLES else f"{_MOST_TRIPLES}+", []).append(number)
        return dict(sorted(groups.items()))


def load_gold(dataset: Dataset | str | os.PathLike[str], split: str = "test", pairs: Path | None = None) -> Gold:
    """One file without splits stands for any split, unless `pairs` says which part of it was held out."""
    on_disk = "valid" if SPLIT_NAMES.get(split) == "dev" else SPLIT_NAMES.get(split, split)
    settings = Manifest.read(pairs, "pairs").settings if pairs else {}
    if not isinstance(dataset, Dataset):
        dataset = open_dataset(dataset)
    given_format = dataset.format(dataset.splits[-1])  # The held-out copy is in our own, whatever it was made from.
    if pairs and settings.get("held_out"):
        dataset = open_dataset(pairs / HELD_OUT_FOLDER)
    chosen = "all" if dataset.splits == ("all",) else split
    entries = list(dataset.entries(chosen))
    name = dataset.name if chosen == "all" else f"the {split} split of {dataset.name}"
    if not entries:
        raise PrinceError(f"{name} is empty. Give a split with entries.")
    for reason, count in dataset.counts.items():
        _logger.info("While reading: %s: %s", reason, f"{count:,}")

    categories = {entry.category for entry in entries if entry.category}
    protocol = "kgpt" if given_format.startswith("WebNLG") else "wikibio" if given_format == "WikiBio" else "sacrebleu"
    if Counter(entry.category in _UNSEEN_2017 for entry in entries) in _SIZES_2017:
        protocol, unseen = "webnlg2017", _UNSEEN_2017
    else:
        unseen = _new_categories(categories, dataset)
    if pairs is None:
        return Gold(name, entries, unseen, protocol)

    examples = list(read_examples(pairs, on_disk)) if (pairs / f"{on_disk}.jsonl").is_file() else []
    if settings.get("held_out"):  # The copy lacks the records that --skip-bad emptied, and the outputs do not.
        by_id = {entry.id: entry for entry in entries}
        entries = [by_id.get(example.id, Entry(example.id, ())) for example in examples]
    if [example.id for example in examples] != [entry.id for entry in entries]:
        raise PrinceError(f"{pairs}: its {on_disk} split was not made from {name}. Check DATASET, --split and --pairs.")
    form = InputFormat.from_json(settings.get("input_format", ""))
    plans, sources = [example.plans for example in examples], [example.source for example in examples]
    return Gold(name, entries, unseen, protocol, form, plans, sources)


def _new_categories(categories: set[str], dataset: Dataset) -> frozenset[str]:
    if not categories or "train" not in dataset.splits:
        return frozenset()
    trained = {entry.category for entry in dataset.entries("train") if entry.category}
    return frozenset(categories - trained) if trained else frozenset()
