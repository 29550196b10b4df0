"""Counting a batch's tokens while it is still on the host. They set every packed shape, so a step need not wait."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from fairseq.trainer import Trainer
from torch import Tensor

from prince_fairseq.store.vocabulary import PAD


def count_tokens(grids: Sequence[Tensor]) -> list[int]:
    return torch.stack([grid.ne(PAD).sum() for grid in grids]).tolist()


def with_token_counts(sample: dict[str, Any]) -> dict[str, Any]:
    inputs, plans = sample["net_input"], [sample["plan"]] if "plan" in sample else []
    fed = [inputs["src_tokens"], *(part["prev_output_tokens"] for part in (inputs, *plans))]
    return {**sample, "token_counts": count_tokens([*fed, *(part["target"] for part in (sample, *plans))])}


def _can_count(trainer: Any) -> bool:
    """Code of the user's own may change a batch after it has been counted. The model then counts, and waits once."""
    model, task = trainer.get_model(), trainer.task
    return (
        getattr(model, "is_tuned", False)
        and not model._forward_pre_hooks
        and all(_is_from(part.forward, "prince_fairseq") for part in (model, trainer.get_criterion()))
        and all(_is_from(step, "prince_fairseq", "fairseq") for step in (task.train_step, task.valid_step))
    )


def _is_from(function: Any, *packages: str) -> bool:
    return function.__module__.partition(".")[0] in packages


def install() -> None:
    move_to_device: Callable[..., Any] = Trainer._prepare_sample

    def prepare_sample(trainer: Any, sample: Any, is_dummy: bool = False) -> Any:
        if isinstance(sample, dict) and "net_input" in sample and _can_count(trainer):
            sample = with_token_counts(sample)
        return move_to_device(trainer, sample, is_dummy)

    Trainer._prepare_sample = prepare_sample
