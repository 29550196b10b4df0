"""Running tasks in this process, in local processes or on a Dask cluster, with results in the tasks' order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from tqdm import tqdm

from prince_fairseq.errors import PrinceError

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_TASKS_IN_FLIGHT_PER_WORKER = 3


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Any] | None = None  # Returns a future. None does the work in this process.
    size: Callable[[], int] = lambda: 1  # Asked again and again, since a cluster grows as its jobs start.

    def map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[_Result]:
        """Like `map`, but it reads only a few tasks ahead: they may add up to far more than memory holds."""
        if self.submit is None:
            yield from map(function, tasks)
            return
        pending: deque[Any] = deque()
        remaining = iter(tasks)
        fault = None
        while True:
            try:
                task = next(remaining)
            except StopIteration:
                break
            except PrinceError as error:  # Damaged input: the tasks from before the damage are still finished.
                fault = error
                break
            pending.append(self.submit(function, task))
            while len(pending) >= _TASKS_IN_FLIGHT_PER_WORKER * self.size():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        if fault:
            raise fault


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _set_up_worker() -> None:
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    if count == 1:
        yield Workers()
        return
    pool = ProcessPoolExecutor(count, initializer=_set_up_worker)
    try:
        yield Workers(pool.submit, lambda: count)
    except BrokenProcessPool as error:
        raise PrinceError(
            "a worker process was killed, perhaps for lack of memory. Run the command again with fewer --workers."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise PrinceError("--scheduler needs Dask. Install it: pip install distributed") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PrinceError(
            f"--scheduler {address}: no Dask scheduler answers there ({error}). "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from error
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}.", file=sys.stderr)
        try:
            yield Workers(partial(client.submit, pure=False), lambda: max(1, sum(client.nthreads().values())))
        except KilledWorker as error:
            raise PrinceError(
                f"--scheduler {address}: several workers died on one shard. "
                "Give each 1 GB of memory or more, and run the command again."
            ) from error
        except CancelledError as error:
            raise PrinceError(
                f"--scheduler {address}: the scheduler went away, or cancelled the work. Run the command again."
            ) from error


def progress_bar(description: str, total: int, unit: str = "B") -> tqdm:
    """Progress with an ETA on stderr. Quick work shows none, and a log file gets an update twice a minute."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(desc=description, total=total, unit=unit, unit_scale=unit == "B", delay=1, mininterval=interval)
