"""Taking a stream in windows, for work that is quicker in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from prince_fairseq.errors import PrinceError

_GROWTH = 8
_LANES = 3
Item = TypeVar("Item")
Result = TypeVar("Result")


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


def in_lanes(
    work: Callable[[Sequence[Item]], list[Result]], window: Sequence[Item], size: int, cost: Callable[[Item], int]
) -> list[Result]:
    """`work(window)`, done on slices of like cost, several at once: one's Python runs beside another's native code.

    The cheapest come last, so that no core waits long at the end.
    """
    if len(window) <= size:
        return work(window)
    order = sorted(range(len(window)), key=lambda index: -cost(window[index]))
    slices = [[window[index] for index in order[start : start + size]] for start in range(0, len(order), size)]
    lanes = ThreadPoolExecutor(_LANES)
    try:
        results = dict(zip(order, chain.from_iterable(lanes.map(work, slices)), strict=True))
    finally:
        lanes.shutdown(wait=False, cancel_futures=True)  # After an error or Ctrl-C, no other slice begins.
    return [results[index] for index in range(len(window))]
