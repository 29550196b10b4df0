"""The split that outputs are scored against: its entries, its subsets, and its usual protocol."""

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import Dataset, open_dataset
from prince_fairseq.facts.readers.benchmarks.published import UNSEEN_2017, Published, is_test_set_of_2017
from prince_fairseq.facts.readers.layout import SPLIT_NAMES
from prince_fairseq.facts.records import Entry
from prince_fairseq.prepare.folder import HELD_OUT_FOLDER, PLANS_SUFFIX
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.outputs import read_outputs, read_sources

PARTS = ("seen", "unseen_entities", "unseen")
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
    reports_ter: bool = False
    encoding: str | None = None  # Of the user's files, if they named one.

    def subsets(self) -> dict[str, list[int]]:
        """Indices of the entries in "all", and in the publisher's parts or else those that new categories give."""
        parts = [entry.part for entry in self.entries]
        if self.unseen:
            parts = ["unseen" if entry.category in self.unseen else "seen" for entry in self.entries]
        found = {name: [number for number, part in enumerate(parts) if part == name] for name in PARTS}
        return {"all": list(range(len(parts))), **{name: members for name, members in found.items() if members}}

    def by_triples(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for number, entry in enumerate(self.entries):
            size = len(entry.triples)
            groups.setdefault(str(size) if size < _MOST_TRIPLES else f"{_MOST_TRIPLES}+", []).append(number)
        return dict(sorted(groups.items()))

    def read_run(self, path: Path) -> list[str]:
        """An output for each entry. Dev and test often have the same size, so the inputs are checked too, if known."""
        ids = [entry.id for entry in self.entries]
        outputs = read_outputs(path, len(ids), self.name, ids=ids, encoding=self.encoding)
        if self.sources:
            seen = read_sources(path)
            differing = sum(seen.get(number, source) != source for number, source in enumerate(self.sources))
            if 2 * differing > len(self.sources):  # A vocabulary may respell a few.
                raise PrinceError(
                    f"{path}: was generated from other inputs than those of {self.name} ({differing:,} of its S- "
                    "lines differ). Check --split and --pairs."
                )
        return outputs


def load_gold(dataset: Dataset | str | os.PathLike[str], split: str = "test", pairs: Path | None = None) -> Gold:
    """One file without splits stands for any split, unless `pairs` says which part of it was held out."""
    if not isinstance(dataset, Dataset):
        dataset = open_dataset(dataset)
    if pairs is None:
        return _of_dataset(dataset, split)

    settings = Manifest.read(pairs, "pairs").settings
    form = InputFormat.from_json(settings.get("input_format", ""))
    asks_for_plans = form.plan == "pooled" and split.endswith(PLANS_SUFFIX)
    if asks_for_plans:
        split, form = split.removesuffix(PLANS_SUFFIX), replace(form, plan="order-only")
    on_disk = "valid" if SPLIT_NAMES.get(split) == "dev" else SPLIT_NAMES.get(split, split)
    on_disk += PLANS_SUFFIX if asks_for_plans else ""
    if not (pairs / f"{on_disk}.jsonl").is_file():
        raise PrinceError(f"{pairs}: has no {on_disk} split. Check --split and --pairs, or prepare the folder again.")
    examples = list(read_examples(pairs, on_disk))
    if settings.get("held_out"):
        # The copy is in our own format, whatever it was made from. It lacks the records that --skip-bad emptied.
        gold = _of_dataset(open_dataset(pairs / HELD_OUT_FOLDER), split)
        by_id = {entry.id: entry for entry in gold.entries}
        gold = replace(
            gold,
            entries=[by_id.get(example.id, Entry(example.id, ())) for example in examples],
            protocol=settings.get("protocol") or dataset.published.protocol,
            encoding=dataset.options.encoding,
        )
    else:
        gold = _of_dataset(dataset, split)
    if [example.id for example in examples] != [entry.id for entry in gold.entries]:
        raise PrinceError(
            f"{pairs}: its {on_disk} split was not made from {gold.name}. Check DATASET, --split and --pairs."
        )
    plans, sources = [example.plans for example in examples], [example.source for example in examples]
    return replace(gold, form=form, plans=plans, sources=sources)


def _of_dataset(dataset: Dataset, split: str) -> Gold:
    chosen = "all" if dataset.splits == ("all",) else split
    entries = list(dataset.entries(chosen))
    name = dataset.name if chosen == "all" else f"the {split} split of {dataset.name}"
    if not entries:
        raise PrinceError(f"{name} is empty. Give a split with entries.")
    for reason, count in dataset.counts.items():
        _logger.info("While reading: %s: %s", reason, f"{count:,}")
    if is_test_set_of_2017(entry.category for entry in entries):  # In whatever format it was saved.
        usual, unseen = Published("webnlg2017"), UNSEEN_2017
    else:
        usual, unseen = dataset.published, _new_categories(entries, dataset)
    return Gold(name, entries, unseen, usual.protocol, reports_ter=usual.reports_ter, encoding=dataset.options.encoding)


def _new_categories(entries: list[Entry], dataset: Dataset) -> frozenset[str]:
    categories = {entry.category for entry in entries if entry.category}
    if not categories or "train" not in dataset.splits or any(entry.part for entry in entries):
        return frozenset()
    trained = {entry.category for entry in dataset.entries("train") if entry.category}
    return frozenset(categories - trained) if trained else frozenset()
