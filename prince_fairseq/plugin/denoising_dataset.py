"""Noised sentences as fairseq batches."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from prince_fairseq.denoising.noise import Dice, Noised, with_start
from prince_fairseq.denoising.sentences import Sentences
from prince_fairseq.plugin.dataset import BatchDataset
from prince_fairseq.store.vocabulary import PAD


class DenoisingDataset(BatchDataset):
    def __init__(self, name: str, sentences: Sentences, seed: int, adjust: Callable[[Noised, Dice], Noised]) -> None:
        super().__init__(name, sentences.sizes, shuffle_seed=seed if sentences.is_training else None)
        self._sentences, self._adjust = sentences, adjust

    def ordered_indices(self) -> NDArray[np.int64]:
        order = self.shuffled(len(self))
        # numpy sorts 16-bit keys in linear time.
        return order[np.argsort(np.minimum(self.sizes, 2**16 - 1).astype(np.uint16)[order], kind="stable")]

    def batch(self, indices: NDArray[np.int64]) -> dict[str, Any]:
        noised = self._adjust(self._sentences.noised(indices, self.epoch), self._sentences.dice(indices, self.epoch))
        noised = with_start(noised, self._sentences.settings.decoder_start)
        return {
            "id": torch.from_numpy(indices),
            "nsentences": len(indices),
            "ntokens": int((noised.target != PAD).sum()),
            "net_input": {
                "src_tokens": torch.from_numpy(noised.source),
                "src_lengths": torch.from_numpy(self.sizes[indices].astype(np.int64)),
                "prev_output_tokens": torch.from_numpy(noised.decoder_input),
                "positions": torch.from_numpy(noised.positions),
            },
            "target": torch.from_numpy(noised.target),
            "target_marks": torch.from_numpy(noised.target_marks),
        }
