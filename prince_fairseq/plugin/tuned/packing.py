"""Real tokens end to end for the linear layers, and in padded rows only for attention."""

from typing import NamedTuple

import torch
from torch import Tensor


def places_of(mask: Tensor, count: int) -> Tensor:
    """Where the flattened `mask` holds its `count` true values. Without that number, the host would wait for a GPU."""
    return mask.flatten().nonzero_static(size=count).squeeze(1)


class Packing(NamedTuple):
    slots: Tensor  # Sentence by column: the packed row to put there. Padding repeats row 0, and is masked or dropped.
    real: Tensor  # Sentence by column.
    places: Tensor  # For each packed row, its place in the flattened grid.

    @classmethod
    def of(cls, lengths: Tensor, width: int, count: int) -> "Packing":
        columns = torch.arange(width, device=lengths.device)
        real = columns < lengths[:, None]
        slots = ((lengths.cumsum(0) - lengths)[:, None] + columns) * real
        return cls(slots, real, places_of(real, count))

    @property
    def columns(self) -> Tensor:
        """For each packed row, its index in its sentence."""
        return self.places % self.real.shape[1]

    def repeated(self, sentences: Tensor) -> "Packing":
        """For `spread` alone: a grid with the given sentences as its rows."""
        return self._replace(slots=self.slots[sentences], real=self.real[sentences])

    def spread(self, packed: Tensor, heads: int) -> Tensor:
        """Packed rows to sentence by head by column by feature."""
        return packed.index_select(0, self.slots.flatten()).view(*self.slots.shape, heads, -1).transpose(1, 2)

    def pack(self, grid: Tensor) -> Tensor:
        """The inverse of `spread`."""
        return grid.transpose(1, 2).reshape(self.slots.numel(), -1).index_select(0, self.places)
