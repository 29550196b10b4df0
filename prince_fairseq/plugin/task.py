"""What our two tasks share: data folders, the vocabulary, the length limit and the checks on checkpoints."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

import numpy as np
from fairseq import utils
from fairseq.data import Dictionary
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask
from numpy.typing import NDArray
from omegaconf import II

from prince_fairseq.checkpoint.keys import EMBEDDING
from prince_fairseq.checkpoint.reading import vocabulary_state
from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.dataset import BatchDataset
from prince_fairseq.plugin.dictionary import PieceCodec, build_dictionary
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import load_vocabulary

logger = logging.getLogger(__name__)


@dataclass
class PrinceTaskConfig(FairseqDataclass):
    data: Optional[str] = field(
        default=None, metadata={"help": "data folder; several, joined by colons, take turns by epoch"}
    )
    max_length: int = field(default=512, metadata={"help": "most tokens in a source or a target (the paper's: 512)"})
    skip_long_examples: bool = field(
        default=False, metadata={"help": "count and leave out training examples over the limit, instead of stopping"}
    )
    seed: int = II("common.seed")


class PrinceTask(FairseqTask):
    folder_kind: str

    def __init__(self, cfg: PrinceTaskConfig, **_: Any) -> None:
        super().__init__(cfg)
        self.folders = [Path(part) for part in utils.split_paths(cfg.data or "") if part]
        if not self.folders:
            raise PrinceError("no data folder was given. Put it first on the command line.")
        self.manifests = [Manifest.read(folder, self.folder_kind) for folder in self.folders]
        self.vocabulary = load_vocabulary(self.folders[0])
        for folder, manifest in zip(self.folders, self.manifests, strict=True):
            if manifest.vocabulary_hash != self.vocabulary.hash:
                raise PrinceError(
                    f"{folder}: has another vocabulary than {self.folders[0]}. Make both with one --vocab."
                )
        self.dictionary = build_dictionary(self.vocabulary)

    @property
    def source_dictionary(self) -> Dictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> Dictionary:
        return self.dictionary

    def build_bpe(self, args: Any) -> PieceCodec:
        return PieceCodec(self.vocabulary, self.dictionary)

    def open_split(self, folder: Path, split: str) -> BatchDataset:
        raise NotImplementedError

    def load_dataset(self, split: str, epoch: int = 1, **_: Any) -> None:
        """fairseq's convention: shards take turns at training, and the first has the other splits."""
        if split == "train" and split not in self.datasets and len(self.folders) > 1:
            for folder in self.folders:  # A bad shard must not wait for its epoch to be found.
                shard = self.open_split(folder, split)
                self.filter_indices_by_size(np.arange(len(shard)), shard, self.max_positions())
        folder = self.folders[(epoch - 1) % len(self.folders) if split == "train" else 0]
        self.datasets[split] = self.open_split(folder, split)

    def max_positions(self) -> tuple[int, int]:
        return self.cfg.max_length, self.cfg.max_length

    def get_batch_iterator(self, dataset: BatchDataset, **options: Any) -> Any:
        limits = (self.cfg.max_length, options.get("max_positions"), options.get("max_tokens"))
        options["max_positions"] = min(np.min(limit) for limit in limits if limit is not None)
        iterator = super().get_batch_iterator(dataset, **options)
        iterator.persistent_workers = False  # It serves one epoch, and its workers would linger after that.
        return iterator

    def filter_indices_by_size(
        self, indices: NDArray[np.int64], dataset: BatchDataset, max_positions: Any, ignore_invalid_inputs: bool = False
    ) -> NDArray[np.int64]:
        limit = int(np.min(max_positions))
        fits = dataset.sizes[indices] <= limit
        if fits.all():
            return indices
        first = int(indices[~fits].min())
        found = (
            f"{dataset.name}: {(~fits).sum():,} of {len(indices):,} examples are over the limit of {limit} tokens; "
            f"the first is {dataset.describe(first)}, with {dataset.sizes[first]}"
        )
        is_training = dataset.shuffle_seed is not None  # There, fairseq always asks to skip.
        if not fits.any() or not (self.cfg.skip_long_examples if is_training else ignore_invalid_inputs):
            flag = "--skip-long-examples" if is_training else "--skip-invalid-size-inputs-valid-test"
            raise PrinceError(f"{found}. Raise --max-length and --max-tokens, or leave them out with {flag}.")
        logger.warning("%s. They are left out.", found)
        return indices[fits]

    def state_dict(self) -> dict[str, Any]:
        return vocabulary_state(self.vocabulary)

    def check_same_data(self, task_state: dict[str, Any], path: Path) -> None:
        """Refuse to resume a run on other data. Pre-training may go on with further shards."""

    def check_checkpoint(self, state: dict[str, Any], path: Path, *, is_warm_start: bool) -> None:
        """Refuse a checkpoint that does not belong with this task's data."""
        rows = len(state["model"].get(EMBEDDING, ()))
        if rows == len(self.vocabulary) - 1:
            raise PrinceError(f"{path}: has no <mask> row. Start from a pre-trained BART, such as facebook/bart-base.")
        stored_hash = state.get("task_state", {}).get("vocabulary_hash", self.vocabulary.hash)
        if rows != len(self.vocabulary) or stored_hash != self.vocabulary.hash:
            raise PrinceError(
                f"{path}: its vocabulary ({rows:,} symbols) is not that of {self.folders[0]} "
                f"({len(self.vocabulary):,}). Make the data with the --vocab that the model was made with; "
                "for fairseq's own BART, run `prince import` first."
            )
