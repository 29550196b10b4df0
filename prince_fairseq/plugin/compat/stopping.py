"""Repairs to starting and stopping a run."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from fairseq import checkpoint_utils
from fairseq.distributed import utils as distributed

from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.compat.patching import around, training_command
from prince_fairseq.store.atomic import lock_folder

logger = logging.getLogger(__name__)

_ECHO_SECONDS = 2  # One Ctrl-C may arrive several times: from the terminal, and from each launcher in between.


def keep_second_run_out() -> None:
    """Two runs with one `--save-dir` overwrite each other's checkpoints."""
    locks = ExitStack()
    os.register_at_fork(after_in_child=locks.close)  # A data worker may outlive a killed run.

    @around(checkpoint_utils, "verify_checkpoint_directory")
    def _(original: Callable[[str], None], save_dir: str) -> None:
        locks.close()
        Path(save_dir).mkdir(parents=True, exist_ok=True)
        if locks.enter_context(lock_folder(Path(save_dir))) is False:
            raise PrinceError(f"{save_dir}: is in use by another run. Wait for it, or choose another folder.")
        original(save_dir)


class _StopRequest:
    def __init__(self) -> None:
        self.signal, self._when = 0, 0.0
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._note)

    def _note(self, number: int, _: Any) -> None:
        if not self.signal:
            self.signal, self._when = number, time.monotonic()
        elif time.monotonic() - self._when > _ECHO_SECONDS:
            raise SystemExit(128 + number)

    def agreed(self, trainer: Any) -> int:
        """The signal that any process has had, so that all stop after the same update."""
        if trainer.data_parallel_world_size == 1:
            return self.signal
        number = torch.tensor([self.signal], device=trainer.device)
        return int(distributed.all_reduce(number, trainer.data_parallel_process_group, op="max"))


def save_when_stopped() -> None:
    """Ctrl-C and SIGTERM lose all since the last save. Now the update in hand ends, and is saved."""

    @around(checkpoint_utils, "load_checkpoint")
    def _(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        loaded, command = original(*args, **kwargs), training_command()
        if command and threading.current_thread() is threading.main_thread():
            _stop_on_request(command, _StopRequest())
        return loaded


def _stop_on_request(command: Any, request: _StopRequest) -> None:
    @around(command, "validate_and_save")
    def _(original: Callable[..., Any], cfg: Any, trainer: Any, task: Any, iterator: Any, *args: Any) -> Any:
        losses, has_ended = original(cfg, trainer, task, iterator, *args)
        if not has_ended and (number := request.agreed(trainer)):
            checkpoint_utils.save_checkpoint(cfg.checkpoint, trainer, iterator, None)
            kept = "Nothing is saved" if cfg.checkpoint.no_save else "It is saved, and the same command resumes it"
            logger.warning("The run is stopped after update %d. %s.", trainer.get_num_updates(), kept)
            sys.exit(128 + number)
        return losses, has_ended
