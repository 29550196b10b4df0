"""Taking a stream in windows, for work that is quicker in batches."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from prince_fairseq.errors import PrinceError

_GROWTH = 8
Item = TypeVar("Item")


def windows_of(items: Iterable[Item], first: int, most: int) -> Iterator[list[Item]]:
    """They start small, for an early first result. If reading fails, all earlier items come before the error."""
    rest, size = iter(items), first
    while True:
        window: list[Item] = []
        try:
            window.extend(islice(rest, size))
        except PrinceError:
            yield window
            raise
        yield window
        if len(window) < size:
            return
        size = min(size * _GROWTH, most)
