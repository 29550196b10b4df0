"""One split of a folder made by `prince binarize`, read and noised a batch at a time."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prince_fairseq.denoising.noise import Dice, Noised, NoiseSettings, draw_fragments, mask_fragments
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.binarized import Rows, require_split
from prince_fairseq.store.marks import OTHER
from prince_fairseq.store.vocabulary import BOS, PAD, Vocabulary


class Sentences:
    def __init__(self, folder: Path, split: str, vocabulary: Vocabulary, settings: NoiseSettings, seed: int) -> None:
        require_split(folder, split, ".marks")
        self._tokens, self._marks = Rows(folder / split), Rows(folder / f"{split}.marks")
        if not len(self._tokens):
            raise PrinceError(f"{folder}: the {split} split is empty. Binarize a larger corpus.")
        if not np.array_equal(self._tokens.sizes, self._marks.sizes):
            raise PrinceError(f"{folder}: the {split} split's tokens and entity marks differ. Binarize it again.")
        self._vocabulary, self.settings, self._seed = vocabulary, settings, seed
        self.is_training = split == "train"
        self.sizes = self._tokens.sizes + 1  # `<s>` is not stored.

    def __len__(self) -> int:
        return len(self.sizes)

    def clean(self, indices: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The tokens, from `<s>` to `</s>`, and their marks."""
        tokens, marks = self._tokens.padded(indices, PAD), self._marks.padded(indices, OTHER)
        return np.insert(tokens, 0, BOS, axis=1), np.insert(marks, 0, OTHER, axis=1)

    def dice(self, indices: NDArray[np.int64], epoch: int) -> Dice:
        # Validation noise follows neither epoch nor seed, so that any two runs' losses compare.
        return Dice(self._seed, epoch, indices) if self.is_training else Dice(0, 0, indices)

    def noised(self, indices: NDArray[np.int64], epoch: int) -> Noised:
        dice = self.dice(indices, epoch)
        tokens, marks = self.clean(indices)
        fragments = draw_fragments(tokens, marks, self.settings, dice)
        return mask_fragments(tokens, marks, fragments, self.settings, self._vocabulary, dice)
