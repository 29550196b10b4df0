"""How many cores a command may use."""

import os

from prince_fairseq.errors import PrinceError

MAX_THREADS = 1024


def threads_to_use(wanted: int | None) -> int:
    """`wanted`, or OMP_NUM_THREADS, or else every core."""
    if wanted is not None:
        if wanted not in range(1, MAX_THREADS + 1):
            raise PrinceError(f"--threads {wanted}: out of range. Give 1 to {MAX_THREADS}.")
        return wanted
    setting = os.environ.get("OMP_NUM_THREADS", "")
    if setting.isdecimal() and int(setting):
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
