"""The mean of several checkpoints' weights."""

from collections.abc import Sequence
from pathlib import Path

import torch

from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.store.atomic import new_file


def write_average(paths: Sequence[Path], out: Path) -> Path:
    """All but the weights is the latest checkpoint's. It has no optimizer, so it is a start and not a run to resume."""
    states = [read_checkpoint(path) for path in paths]
    latest = max(states, key=lambda state: state["optimizer_history"][-1]["num_updates"])
    weights = {name: sum(state["model"][name].float() for state in states) / len(states) for name in latest["model"]}
    with new_file(out) as scratch, scratch.open("wb") as stream:
        torch.save({**latest, "model": weights, "last_optimizer_state": None}, stream)
    return out
