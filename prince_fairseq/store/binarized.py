"""Token rows on disk, in fairseq's memory-mapped format (`PREFIX.bin` and `PREFIX.idx`).

fairseq's own reader pulls the whole file through the page cache when it opens it, and gives one row at a time. This one
touches only the rows asked for, a batch at once, and needs no torch.
"""

import struct
from array import array
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prince_fairseq.errors import PrinceError

_MAGIC = b"MMIDIDX\x00\x00"
_HEADER = struct.Struct("<9sQBQ")  # magic, version, type code, rows
_INDEX_BLOCK_ROWS = 2**16
_TYPE_CODES: dict[int, np.dtype[Any]] = {1: np.dtype("<u1"), 4: np.dtype("<i4"), 8: np.dtype("<u2")}


def _paths(prefix: Path) -> tuple[Path, Path]:
    return Path(f"{prefix}.bin"), Path(f"{prefix}.idx")


def require_split(folder: Path, split: str, part: str) -> None:
    """Refuse a split for which `folder` has no `SPLIT{part}.idx`."""
    splits = sorted(path.name.removesuffix(f"{part}.idx") for path in folder.glob(f"*{part}.idx"))
    if split not in splits:
        raise PrinceError(f"{folder}: has no split named {split}. Choose one of: {', '.join(splits) or 'none'}.")


class RowWriter:
    """Appends rows of integers in `range(limit)`. Use it as a context manager: the index is written on leaving."""

    def __init__(self, prefix: Path, limit: int) -> None:
        self._code = 1 if limit <= 2**8 else 8 if limit <= 2**16 else 4
        data_path, self._index_path = _paths(prefix)
        self._data = data_path.open("wb")
        self._sizes = array("i")

    def __len__(self) -> int:
        return len(self._sizes)

    def add(self, rows: Sequence[Sequence[int]]) -> None:
        self.add_flat(np.fromiter(chain.from_iterable(rows), np.int64), [len(row) for row in rows])

    def add_flat(self, values: NDArray[Any], sizes: Sequence[int]) -> None:
        """Append rows given end to end."""
        self._data.write(values.astype(_TYPE_CODES[self._code]).tobytes())
        self._sizes.extend(sizes)

    def __enter__(self) -> "RowWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self._data.close()
        sizes = np.asarray(self._sizes, dtype="<i4")  # A view, not a copy.
        itemsize, done = _TYPE_CODES[self._code].itemsize, 0
        with self._index_path.open("wb") as index:
            index.write(_HEADER.pack(_MAGIC, 1, self._code, len(sizes)))
            index.write(sizes.data)
            for first in range(0, len(sizes), _INDEX_BLOCK_ROWS):
                block = sizes[first : first + _INDEX_BLOCK_ROWS]
                ends = done + np.cumsum(block, dtype=np.int64)
                index.write(((ends - block) * itemsize).astype("<i8").data)
                done = int(ends[-1])


class Rows:
    """The rows that a `RowWriter` wrote."""

    def __init__(self, prefix: Path) -> None:
        self._prefix = prefix
        data_path, index_path = _paths(prefix)
        try:
            index = np.memmap(index_path, mode="r")
            magic, _, code, count = _HEADER.unpack(bytes(index[: _HEADER.size]))
            self.sizes = np.frombuffer(index.data, "<i4", count, _HEADER.size)
            self._pointers = np.frombuffer(index.data, "<i8", count, _HEADER.size + self.sizes.nbytes)
            dtype = _TYPE_CODES[code]
            length = int(self._pointers[-1]) + int(self.sizes[-1]) * dtype.itemsize if count else 0
            if magic != _MAGIC or data_path.stat().st_size != length:
                raise ValueError("the index does not match the data")
            self._values = np.asarray(np.memmap(data_path, dtype, mode="r")) if length else np.empty(0, dtype)
        except (OSError, ValueError, KeyError, struct.error) as error:
            raise PrinceError(f"{data_path}: missing or damaged ({error}). Make its folder again.") from error

    def __reduce__(self) -> tuple[type["Rows"], tuple[Path]]:
        return Rows, (self._prefix,)  # A spawned data worker maps the files again instead of copying them.

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> NDArray[np.int64]:
        start = self._pointers[index] // self._values.itemsize
        return self._values[start : start + self.sizes[index]].astype(np.int64)

    def padded(self, indices: NDArray[np.int64], fill: int) -> NDArray[np.int64]:
        """The chosen rows as one matrix, filled on the right."""
        sizes = self.sizes[indices]
        columns = np.arange(sizes.max())
        real = columns < sizes[:, None]
        matrix = np.full(real.shape, fill, dtype=np.int64)
        matrix[real] = self._values[(self._pointers[indices, None] // self._values.itemsize + columns)[real]]
        return matrix
