"""Repairs to resuming a run."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fairseq import checkpoint_utils
from fairseq.optim.fp16_optimizer import FP16Optimizer
from fairseq.trainer import Trainer
from omegaconf import OmegaConf

from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.compat.patching import around, training_command
from prince_fairseq.plugin.task import PrinceTask

logger = logging.getLogger(__name__)

_SAME_RUN = {
    "task": ("_name", "decoder_noise", "fragments", "mask_ratio"),
    "model": ("adapter_rank",),
    "criterion": ("_name",),
    "optimizer": ("_name",),
    "common": ("bf16", "fp16", "amp"),
}
_BEFORE_THE_FLAG = {"decoder_noise": "none"}  # Fine-tuning runs of earlier releases stored none.
_SAME_BATCHES = ("batch_size", "max_tokens", "required_batch_size_multiple")


def refuse_another_runs_state() -> None:
    """fairseq takes up whatever `checkpoint_last.pt` it finds, and its place in the epoch under any batch size."""

    @around(Trainer, "load_checkpoint")
    def _(
        original: Callable[..., Any], self: Any, filename: str, reset_optimizer: bool = False, *args: Any, **kw: Any
    ) -> Any:
        state = {} if reset_optimizer or not Path(filename).is_file() else read_checkpoint(Path(filename))
        stored = state.get("cfg")
        if not stored or "dataset" not in stored:  # An imported model has no run behind it.
            return original(self, filename, reset_optimizer, *args, **kw)
        current: Any = OmegaConf.to_container(self.cfg, resolve=True, enum_to_str=True)
        _check_same_run(stored, current, filename)
        if isinstance(self.task, PrinceTask):
            self.task.check_same_data(state.get("task_state", {}), Path(filename))
        extra_state = original(self, filename, reset_optimizer, *args, **kw)
        _move_place(extra_state["train_iterator"], stored, current)
        return extra_state


def _setting(cfg: dict[str, Any], group: str, name: str) -> Any:
    return (cfg[group] if isinstance(cfg[group], dict) else vars(cfg[group])).get(name, _BEFORE_THE_FLAG.get(name))


def _check_same_run(stored: dict[str, Any], current: dict[str, Any], filename: str) -> None:
    for group, names in _SAME_RUN.items():
        for name in names:
            then, now = _setting(stored, group, name), _setting(current, group, name)
            if then != now:
                flag = group if name == "_name" else name.replace("_", "-")
                raise PrinceError(
                    f"{filename}: is from a run whose --{flag} was {then}, not {now}. To resume it, use its settings; "
                    "to start from its weights, give it as --finetune-from-model (INIT) and save to a new folder."
                )


def _move_place(place: dict[str, Any], stored: dict[str, Any], current: dict[str, Any]) -> None:
    """The place counts the batches that each process has taken in turn from the epoch's one list."""
    if any(stored["dataset"][name] != current["dataset"][name] for name in _SAME_BATCHES):
        if place["iterations_in_epoch"]:
            logger.warning("the batch size has changed, so epoch %d starts again from its beginning", place["epoch"])
        place["iterations_in_epoch"] = 0
    then, now = (cfg["distributed_training"]["distributed_world_size"] for cfg in (stored, current))
    place["iterations_in_epoch"] = place["iterations_in_epoch"] * then // now


def _patience_state() -> dict[str, Any]:
    """fairseq keeps it in the attributes of a function."""
    command = training_command()
    return vars(command.should_stop_early) if command else {}


def keep_finished_runs_finished() -> None:
    """A resume forgets how much `--patience` is spent, and a finished run trains on each time that it is started."""

    @around(Trainer, "save_checkpoint")
    def _(original: Callable[..., Any], self: Any, filename: str, extra_state: dict[str, Any]) -> Any:
        return original(self, filename, {**extra_state, "patience": dict(_patience_state())})

    @around(checkpoint_utils, "load_checkpoint")
    def _(original: Callable[..., Any], cfg: Any, trainer: Any, **kwargs: Any) -> Any:
        extra_state, iterator = original(cfg, trainer, **kwargs)
        if updates := trainer.get_num_updates():
            patience = extra_state.get("patience", {})
            _patience_state().update(patience)
            if 0 < trainer.cfg.optimization.max_update <= updates or 0 < cfg.patience <= patience.get("num_runs", 0):
                logger.info("this run ended after %d updates; raise --max-update or --patience to go on", updates)
                raise SystemExit(0)
        return extra_state, iterator


def keep_master_weights() -> None:
    """Under `--bf16` and `--fp16` the float32 weights are not saved, so each resume rounds some learning away."""

    def masters(optimizer: Any) -> list[Any]:
        return [weight.data for weight in optimizer.fp32_optimizer.params]

    @around(FP16Optimizer, "state_dict")
    def _(original: Callable[..., Any], self: Any) -> Any:
        return {**original(self), "master_weights": masters(self)}

    @around(FP16Optimizer, "load_state_dict")
    def _(original: Callable[..., None], self: Any, state: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if "master_weights" in state:
            for weight, stored in zip(masters(self), state.pop("master_weights"), strict=True):
                weight.copy_(stored)
        original(self, state, *args, **kwargs)
