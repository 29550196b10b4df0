"""Training on as many threads as there are free cores.

Each operation ends when its slowest thread does. So one thread too many, beside a busy process or under a container's
CPU quota, makes all the others wait for it, and is slower than one thread alone.
"""

import logging
import os
import time
from collections.abc import Callable
from typing import Any

import joblib
import psutil
import torch
from fairseq.trainer import Trainer

from prince_fairseq.plugin.compat.patching import around

logger = logging.getLogger(__name__)

_WINDOW_SECONDS = 1.0
_SPARE = 0.25  # Of a core, which other work may use without costing us a thread.


class _Others:
    """How much of our cores other processes use."""

    def __init__(self) -> None:
        self.cores = sorted(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(psutil.cpu_count()))
        self._since, self._seconds = time.monotonic(), self._used()

    def _used(self) -> float:
        times = psutil.cpu_times(percpu=True)
        ours = [times[core] for core in self.cores] if max(self.cores) < len(times) else times
        return sum(one.user + one.nice + one.system for one in ours) - time.process_time()

    def busy_cores(self) -> float | None:
        """Since the last answer; None if that is too recent to tell."""
        if (elapsed := time.monotonic() - self._since) < _WINDOW_SECONDS:
            return None
        before, self._since, self._seconds = self._seconds, time.monotonic(), self._used()
        return max(self._seconds - before, 0) / elapsed


def thread_count(most: int, cores: int, busy: float) -> int:
    return max(1, min(most, int(cores - busy + _SPARE)))


def install() -> None:
    """A run that names its threads keeps them, as it must to repeat bit for bit."""
    if os.environ.get("OMP_NUM_THREADS") or os.environ.get("MKL_NUM_THREADS"):
        return
    others, most, chosen = _Others(), min(torch.get_num_threads(), joblib.cpu_count()), torch.get_num_threads()

    @around(Trainer, "train_step")
    def _(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal chosen
        is_ours_to_set = not self.cuda and torch.get_num_threads() == chosen
        if is_ours_to_set and (busy := others.busy_cores()) is not None:
            wanted = thread_count(most, len(others.cores), busy)
            if wanted != chosen:
                logger.info("threads: %d, as other processes use %.1f of %d cores", wanted, busy, len(others.cores))
                torch.set_num_threads(chosen := wanted)
        return original(self, *args, **kwargs)
