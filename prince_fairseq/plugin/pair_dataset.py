"""Prepared facts and texts as fairseq batches."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from prince_fairseq.denoising.noise import Dice
from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.dataset import BatchDataset
from prince_fairseq.plugin.mention_noise import MentionNoise
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.store.binarized import Rows, require_split
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import EOS, PAD


def _decoder_input(target: NDArray[np.int64]) -> torch.Tensor:
    """BART's convention: `<s> a b </s>` is predicted from `</s> <s> a b`."""
    return torch.from_numpy(np.where(target == PAD, PAD, np.insert(target[:, :-1], 0, EOS, axis=1)))


class _Split:
    def __init__(self, folder: Path, split: str) -> None:
        require_split(folder, split, ".source")
        self.folder, self.split = folder, split
        self.sources, self.targets = Rows(folder / f"{split}.source"), Rows(folder / f"{split}.target")
        self.counts = Rows(folder / f"{split}.counts")[0]
        self.first_targets = np.cumsum(self.counts) - self.counts
        if not len(self.sources):
            raise PrinceError(f"{folder}: the {split} split is empty. Prepare a data set that has one.")

    def describe(self, source: int) -> str:
        return f"id {next(islice(read_examples(self.folder, self.split), source, None)).id}"


class PairDataset(BatchDataset):
    """An item for each target. An input's targets stay together, so that a batch encodes the input once for all."""

    def __init__(
        self, folder: Path, split: str, *, with_plans: bool, shuffle_seed: int | None, noise: MentionNoise | None = None
    ) -> None:
        self._noise = noise
        self._mix = Manifest.read(folder).settings.get("mix") if split == "train" else None
        self._rows = rows = _Split(folder, split)
        if not len(rows.targets):
            raise PrinceError(f"{folder}: the {split} split has no texts to learn from. Prepare one that has.")
        self._plans = Rows(folder / f"{split}.plan") if with_plans else None
        self._source_of = np.repeat(np.arange(len(rows.counts)), rows.counts)
        sizes = np.maximum(rows.sources.sizes[self._source_of], rows.targets.sizes)
        sizes = sizes if self._plans is None else np.maximum(sizes, self._plans.sizes)
        super().__init__(f"{folder}, {split} split", sizes, shuffle_seed=shuffle_seed)
        self._examples = None if split == "train" else list(read_examples(folder, split))

    def describe(self, index: int) -> str:
        return self._rows.describe(int(self._source_of[index]))

    def ordered_indices(self) -> NDArray[np.int64]:
        if not self._mix:
            return np.argsort(self.shuffled(len(self._rows.counts))[self._source_of], kind="stable")
        drawn, first = [], 0
        for part in self._mix:  # Each epoch goes on in a set's one order from where the last stopped.
            order = np.random.default_rng([self.shuffle_seed or 0, first]).permutation(part["examples"])
            turns = np.arange((self.epoch - 1) * part["drawn"], self.epoch * part["drawn"])
            drawn.append(first + order[turns % len(order)])
            first += len(order)
        sources = np.concatenate(drawn)
        sources = sources[self.shuffled(len(sources))]
        counts = self._rows.counts[sources]
        return np.repeat(self._rows.first_targets[sources] - (counts.cumsum() - counts), counts) + np.arange(
            counts.sum()
        )

    def batch_by_size(self, indices: NDArray[np.int64], max_tokens: int | None = None, **limits: Any) -> Any:
        # Mixed lengths make better updates, and cost the tuned path little. --max-tokens counts padding, though.
        if max_tokens is not None or self.shuffle_seed is None:
            indices = indices[np.argsort(self._rows.sources.sizes[self._source_of[indices]], kind="stable")]
        return super().batch_by_size(indices, max_tokens=max_tokens, **limits)

    def batch(self, indices: NDArray[np.int64]) -> dict[str, Any]:
        sources, source_index = np.unique(self._source_of[indices], return_inverse=True)
        target = self._rows.targets.padded(indices, PAD)
        batch: dict[str, Any] = {
            "id": torch.from_numpy(indices),
            "nsentences": len(indices),
            "ntokens": int(self._rows.targets.sizes[indices].sum()),
            "net_input": {
                "src_tokens": torch.from_numpy(self._rows.sources.padded(sources, PAD)),
                "src_lengths": torch.from_numpy(self._rows.sources.sizes[sources].astype(np.int64)),
                "prev_output_tokens": _decoder_input(target),
                "source_index": torch.from_numpy(source_index),
            },
            "target": torch.from_numpy(target),
        }
        if self._noise is not None:
            inputs, dice = batch["net_input"], Dice(self.shuffle_seed or 0, self.epoch, indices)
            marks = self._noise.marks(inputs["src_tokens"].numpy()[source_index], target)
            clean = inputs["prev_output_tokens"].numpy()
            noised = self._noise.apply(clean, marks, dice)
            inputs["prev_output_tokens"] = torch.from_numpy(noised)
            batch |= {"target_marks": torch.from_numpy(marks), "masked": int((noised != clean).sum())}
        if self._plans is not None:
            plan = self._plans.padded(indices, PAD)
            batch["plan"] = {"prev_output_tokens": _decoder_input(plan), "target": torch.from_numpy(plan)}
        if self._examples is not None:
            # An input whose targets straddle two batches is decoded in the one that has its first.
            scored = np.flatnonzero(np.isin(self._rows.first_targets[sources], indices))
            batch["scored"] = {
                "rows": torch.from_numpy(scored),
                "examples": [self._examples[source] for source in sources[scored]],
            }
        return batch


class SourceDataset(BatchDataset):
    """An item for each input, for decoding. `target` is its first text, if all inputs of the batch have one."""

    def __init__(self, folder: Path, split: str) -> None:
        self._rows = _Split(folder, split)
        super().__init__(f"{folder}, {split} split", self._rows.sources.sizes, shuffle_seed=None)

    def describe(self, index: int) -> str:
        return self._rows.describe(index)

    def ordered_indices(self) -> NDArray[np.int64]:
        return np.argsort(self.sizes, kind="stable")

    def batch(self, indices: NDArray[np.int64]) -> dict[str, Any]:
        batch = _decoding_batch(indices, torch.from_numpy(self._rows.sources.padded(indices, PAD)))
        if self._rows.counts[indices].all():
            target = self._rows.targets.padded(self._rows.first_targets[indices], PAD)
            batch["net_input"]["prev_output_tokens"] = _decoder_input(target)
            batch["target"] = torch.from_numpy(target)
        return batch


class TypedDataset(BatchDataset):
    """The lines that `fairseq-interactive` has read."""

    def __init__(self, sources: Sequence[torch.Tensor]) -> None:
        super().__init__("input", np.array([len(source) for source in sources]), shuffle_seed=None)
        self._sources = sources

    def batch(self, indices: NDArray[np.int64]) -> dict[str, Any]:
        return _decoding_batch(indices, pad_sequence([self._sources[index] for index in indices], True, PAD))


def _decoding_batch(indices: NDArray[np.int64], sources: torch.Tensor) -> dict[str, Any]:
    lengths = sources.ne(PAD).sum(dim=1)
    return {
        "id": torch.from_numpy(indices),
        "nsentences": len(indices),
        "ntokens": int(lengths.sum()),
        "net_input": {"src_tokens": sources, "src_lengths": lengths},
        "target": None,
    }
