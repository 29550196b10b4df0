"""Sorting what is written about texts, the worst text first."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

from prince_fairseq.check.checker import Findings

_WORST_COUNT = 50  # Texts with this many findings or more stay in input order.
_SCORE_STEPS = 50


class WorstFirst(ExitStack):
    """The writings wait on disk, in a file for each rank, so that sorting them needs no memory."""

    def __init__(self) -> None:
        super().__init__()
        self._by_rank: dict[tuple[int, int], IO[str]] = {}

    def add(self, findings: Findings, writing: str) -> None:
        if findings.score is None:
            rank = min(findings.count, _WORST_COUNT), int(bool(findings.approximate))
        else:
            rank = int(bool(findings.count)), round((1 - findings.score) * _SCORE_STEPS)
        if rank not in self._by_rank:
            file = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="\n")  # noqa: SIM115
            self._by_rank[rank] = self.enter_context(file)
        self._by_rank[rank].write(writing)

    def lines(self) -> Iterator[str]:
        for _, file in sorted(self._by_rank.items(), reverse=True):
            file.seek(0)
            yield from file
