"""A data set to the folder of pairs that `fairseq-train --task prince_data_to_text` reads."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from prince_fairseq.check.learning import learn_wordings
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.facts.readers.own.jsonl import to_line
from prince_fairseq.facts.records import Entry
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.prepare.examples import SplitMaker
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import Example, read_examples, write_split
from prince_fairseq.prepare.predicted_plans import read_predictions
from prince_fairseq.prepare.property_order import learn_property_order
from prince_fairseq.prepare.splitting import Partition
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import load_vocabulary

MAX_LENGTH = 512
HELD_OUT_FOLDER = "dataset"
PREPARE_OPTIONS = ("property_order", "max_length", "plans_from")
PLANS_SUFFIX = "-plans"  # Of the splits that ask a pooled model for plans, such as `test-plans`.

_log = logging.getLogger(__name__)
_LENGTH_RANGE = range(8, 1025)  # BART has 1,024 positions.
_SPOOL = "unsplit.tmp"
_TRAINED_FACTS = "train.fingerprints"  # Eight bytes for each training entry, for `prepare_like` to find overlap.
_FINGERPRINT = "<i8"
_ON_DISK = {"train": "train", "dev": "valid", "test": "test"}
_Splits = dict[str, Callable[[], Iterable[Entry]]]


def prepare(
    dataset: Dataset,
    vocab: str | Path,
    out: Path,
    form: InputFormat | None = None,
    *,
    property_order: bool = False,
    plans_from: Mapping[str, Path] | None = None,
    max_length: int = MAX_LENGTH,
) -> Manifest:
    """Write the splits train, valid and, if there is one, test. Entries are streamed.

    `form.templates` override the shipped ones. With `property_order`, the order of sibling properties is learned from
    the training split. `plans_from` maps "valid" and "test" to a planner's `fairseq-generate` output.
    """
    form = form or InputFormat()
    if form.lexicalize != "none":
        form = replace(form, templates={**shipped_templates(), **form.templates})
    return _write(dataset, vocab, out, form, property_order, plans_from or {}, max_length, for_training=True)


def prepare_like(
    dataset: Dataset, trained_on: Path, out: Path, *, plans_from: Mapping[str, Path] | None = None
) -> Manifest:
    """Write a data set's own splits with the vocabulary, input format and length limit of the folder `trained_on`.

    One file without splits becomes the split test, with or without texts.
    """
    settings = Manifest.read(trained_on, "pairs").settings
    form = InputFormat.from_json(settings.get("input_format", ""))
    max_length = settings.get("max_length", MAX_LENGTH)
    return _write(dataset, trained_on, out, form, False, plans_from or {}, max_length, for_training=False)


def _write(
    dataset: Dataset,
    vocab: str | Path,
    out: Path,
    form: InputFormat,
    learn_order: bool,
    plans_from: Mapping[str, Path],
    max_length: int,
    *,
    for_training: bool,
) -> Manifest:
    if max_length not in _LENGTH_RANGE:
        raise PrinceError(f"--max-length {max_length}: out of range. Give {_LENGTH_RANGE[0]} to {_LENGTH_RANGE[-1]}.")
    if plans_from and form.plan != "follow":
        raise PrinceError("--plans-from is for the second model of a pipeline. Add --plan follow.")
    with new_folder(out) as folder:
        vocabulary = load_vocabulary(vocab)
        splits: _Splits = {
            "test" if name == "all" and not for_training else name: partial(dataset.entries, name)
            for name in dataset.splits
        }
        held_out = _hold_out(splits, dataset.name, form.seed, folder / _SPOOL) if for_training else []
        names = {split: name for name, split in _ON_DISK.items() if name in splits}
        labels = {split: f"the {name} split of {dataset.name}" for split, name in names.items()}
        predicted = {}
        for split, path in plans_from.items():
            if split == "train" or split not in names:
                raise PrinceError(f"--plans-from {split}={path}: give a valid or test split that {dataset.name} has.")
            predicted[split] = read_predictions(path, sum(1 for _ in splits[names[split]]()), labels[split])
        counts: dict[str, Any] = {}
        if for_training:  # Before the whole pass, whose reading counts are the ones to keep.
            learn_wordings(_progress(splits["train"](), "wordings")).write(folder)
        if learn_order:
            learned = learn_property_order(_progress(splits["train"](), "property order"))
            counts["property_order"] = {"sibling_pairs": learned.pairs, "in_order": learned.agreeing}
            form = replace(form, property_order=learned.keys)
        makers: dict[str, SplitMaker] = {}
        trained = [] if for_training else _trained_facts(Path(vocab))
        for split, name in names.items():
            maker = makers[split] = SplitMaker(labels[split], form, vocabulary, max_length, predicted.get(split, ()))
            entries = _progress(splits[name](), split)
            if held_out:
                entries = _copied(entries, folder / HELD_OUT_FOLDER / f"{name}.jsonl")
            examples = maker.examples(entries, training=split == "train")
            write_split(folder, split, examples, vocabulary, plan_rows=form.plan == "two-decoders")
            if form.plan == "pooled" and split != "train":
                asked = (_asking_for_plan(example, form) for example in read_examples(folder, split))
                write_split(folder, f"{split}{PLANS_SUFFIX}", asked, vocabulary)
            _refuse_empty(maker.counts, labels[split], needs_texts=for_training and split != "test")
            counts[split] = dict(+maker.counts)
            if split == "train":
                trained.append(np.array(maker.fingerprints, _FINGERPRINT))
            elif trained:
                counts[split]["inputs_also_in_train"] = int(np.isin(maker.fingerprints, np.concatenate(trained)).sum())
            if split != "train" and form.plan == "follow" and split not in predicted:
                _log.warning("%s has no --plans-from, so its triples are shown in the order of --order.", split)
        if trained:
            np.concatenate(trained).tofile(folder / _TRAINED_FACTS)
        if for_training:
            form = replace(form, max_triples=makers["train"].max_triples)
        counts |= {"max_triples": form.max_triples, "reading": dict(dataset.counts)}
        settings = {
            "dataset": dataset.name,
            "protocol": dataset.published.protocol,
            "held_out": [_ON_DISK[name] for name in held_out],
            "max_length": max_length,
            "two_decoders": form.plan == "two-decoders",
            "input_format": form.to_json(),
        }
        manifest = Manifest("pairs", settings, counts, vocabulary.hash)
        (folder / _SPOOL).unlink(missing_ok=True)
        vocabulary.save(folder)
        manifest.write(folder)
    return manifest


def _asking_for_plan(example: Example, form: InputFormat) -> Example:
    targets = tuple(form.target("", plan, task="plan") for plan in example.plans)
    return replace(example, source=f"plan:{example.source.removeprefix('text:')}", targets=targets)


def _trained_facts(pairs: Path) -> list[np.ndarray]:
    """A model of one WebNLG release has seen test facts of another, which that one's own train split does not show."""
    return [np.fromfile(pairs / _TRAINED_FACTS, _FINGERPRINT)] if (pairs / _TRAINED_FACTS).is_file() else []


def _hold_out(splits: _Splits, dataset: str, seed: int, spool: Path) -> list[str]:
    """Take the splits that training needs, and `splits` lacks, from its training entries. Returns their names."""
    if "all" in splits:
        whole, held_out = splits.pop("all"), ["dev", "test"]
    elif "train" not in splits:
        raise PrinceError(
            f"{dataset}: has no train split, only {', '.join(splits)}. Add one; or, to decode this data with a trained "
            "model, give the folder that it was trained on as --like."
        )
    elif "dev" not in splits:
        whole, held_out = splits["train"], ["dev"]
    else:
        return []
    partition = Partition(_progress(whole(), "splitting"), held_out, seed, spool, dataset)
    splits.update({name: partial(partition.entries, name) for name in ["train", *held_out]})
    return held_out


def _progress(entries: Iterable[Entry], label: str) -> Iterable[Entry]:
    return tqdm(entries, desc=label, unit=" entries", delay=2, leave=False, disable=None)


def _copied(entries: Iterable[Entry], path: Path) -> Iterator[Entry]:
    """Keep the entries as a data set of their own, which `prince score` can read."""
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8") as lines:
        for entry in entries:
            if entry.triples:  # --skip-bad leaves entries without any, and the file would be unreadable.
                lines.write(to_line(entry) + "\n")
            yield entry


def _refuse_empty(counts: Counter[str], name: str, *, needs_texts: bool) -> None:
    if not counts["entries"]:
        raise PrinceError(f"{name} is empty. Put entries in it, or remove it.")
    if needs_texts and not counts["pairs"]:
        if counts["dropped_texts_too_long"]:
            raise PrinceError(f"{name} has only texts that are too long. Raise --max-length.")
        raise PrinceError(f"{name} has no reference texts, and training needs them. Add texts to its entries.")
