"""Repairs to what fairseq's commands tell the user."""

import io
import logging
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from fairseq.optim.dynamic_loss_scaler import DynamicLossScaler
from fairseq.trainer import Trainer

from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.compat.patching import around


def report_without_traceback() -> None:
    """fairseq's commands show every fault as a traceback. Bad input gets one message and exit status 2."""

    @around(sys, "excepthook")
    def _(original: Callable[..., None], kind: type, error: BaseException, traceback: Any) -> None:
        if not isinstance(error, PrinceError) or hasattr(sys, "ps1"):
            original(kind, error, traceback)
            return
        # torch.distributed swaps `sys.stderr` for a buffer here, and would never get to write it out.
        print(f"{Path(sys.argv[0]).name}: error: {error}", file=sys.__stderr__, flush=True)
        raise SystemExit(2)


def stop_on_non_finite_loss() -> None:
    """After a NaN, fairseq saves the broken model, replays the batch under a debugger and prints every weight."""

    @around(Trainer, "_check_grad_norms")
    def _(original: Callable[..., None], self: Any, grad_norm: torch.Tensor) -> None:
        if not self.cfg.common.amp and not torch.isfinite(grad_norm).all():  # --amp retries at a lower loss scale.
            raise PrinceError(
                f"{self.cfg.checkpoint.save_dir}, update {self.get_num_updates() + 1}: the loss or its gradient is not "
                "finite. The update was not applied, and earlier checkpoints are intact. Lower --lr, or raise "
                "--warmup-updates."
            )
        original(self, grad_norm)

    @around(DynamicLossScaler, "check_overflow")
    def _(original: Callable[..., None], self: Any, grad_norm: torch.Tensor) -> None:
        try:
            original(self, grad_norm)
        except FloatingPointError as error:
            raise PrinceError(
                "--fp16: the loss or its gradient is not finite, even at the smallest loss scale. Earlier checkpoints "
                "are intact. Lower --lr, or use --bf16."
            ) from error


def log_what_a_person_reads() -> None:
    """The commands open with their whole configuration and model, and the PyPI rebuilds log at the debug level.

    LOGLEVEL=DEBUG brings all that back.
    """
    level = os.environ.get("LOGLEVEL", "INFO").upper()
    if level == "DEBUG":
        return
    if logging.getLogger().level == logging.DEBUG:
        logging.getLogger().setLevel(level)
    logging.getLogger("fairseq.tasks.fairseq_task").setLevel(logging.WARNING)
    for command in ("train", "generate", "interactive", "validate"):
        logging.getLogger(f"fairseq_cli.{command}").addFilter(lambda record: isinstance(record.msg, str))


def hide_dependency_warnings() -> None:
    """Every command starts with a screen of warnings about how fairseq calls hydra and torch."""
    warnings.filterwarnings("ignore", module=r"hydra\.")
    logging.getLogger("hydra").setLevel(logging.INFO)  # Importing the PyPI rebuilds sets the root logger to DEBUG.
    for text in (
        r"\s*'config' is validated",
        r"`torch\.cuda\.amp\.autocast",
        "'pin_memory' argument",
        "Support for mismatched key_",
    ):
        warnings.filterwarnings("ignore", message=text)


def write_utf8() -> None:
    """Under a locale that is not UTF-8, the first accented output crashes `fairseq-generate`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() not in ("utf-8", "utf8"):
            stream.reconfigure(encoding="utf-8")
