"""Choosing the devices and the precision, and splitting an update among the devices."""

import logging
import shutil
from dataclasses import dataclass
from pathlib import Path

from prince_fairseq.errors import PrinceError

DEVICES, PRECISIONS = ("cpu", "cuda"), ("fp32", "bf16", "fp16")

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Machine:
    """What is None is chosen by `settled`."""

    device: str | None = None
    precision: str | None = None
    processes: int | None = None

    def settled(self) -> "Machine":
        if self.device not in (None, *DEVICES) or self.precision not in (None, *PRECISIONS):
            raise PrinceError(f"{self}: not known. Devices are {DEVICES}, and precisions {PRECISIONS}.")
        if self.processes is not None and self.processes < 1:
            raise PrinceError(f"--processes {self.processes}: out of range. Give 1 or more.")
        gpus, quickest = (0, _cpu_precision()) if self.device == "cpu" else _gpus()
        if self.device == "cuda" and not gpus:
            raise PrinceError("--device cuda: torch sees no GPU. Check the driver, or leave the option out.")
        if self.precision == "fp16" and not gpus:
            raise PrinceError("--precision fp16: needs a GPU. Choose fp32 or bf16.")
        return Machine("cuda" if gpus else "cpu", self.precision or quickest, self.processes or max(gpus, 1))

    def launcher(self) -> list[str]:
        if self.processes == 1:
            return ["fairseq-train", "--distributed-world-size", "1"]
        return ["torchrun", "--standalone", "--nproc-per-node", str(self.processes), "--no-python", "fairseq-train"]

    def flags(self) -> list[str]:
        # LAMB scales each tensor apart, so fp16 must not flatten them.
        precision = {"bf16": ["--bf16"], "fp16": ["--fp16", "--fp16-no-flatten-grads"]}.get(str(self.precision), [])
        return ["--cpu", *precision] if self.device == "cpu" else precision

    def split_update(self, total: int, most: int) -> tuple[int, int]:
        """A device's batch, of at most `most`, and `--update-freq`: as near to `total` an update as can be."""
        devices = self.processes or 1
        share = max(1, (total + devices // 2) // devices)
        steps = -(-share // most)
        while share % steps * 100 > share:
            steps += 1
        if (reached := share // steps * steps * devices) != total:
            _logger.warning(
                "An update of %d does not split evenly among %d devices: using %d.", total, devices, reached
            )
        return share // steps, steps


def _cpu_precision() -> str:
    """Without instructions of its own, bf16 is many times slower than fp32."""
    details = Path("/proc/cpuinfo")
    return "bf16" if details.is_file() and {"avx512_bf16", "amx_bf16"} & set(details.read_text().split()) else "fp32"


def _gpus() -> tuple[int, str]:
    if shutil.which("nvidia-smi"):
        import torch

        if count := torch.cuda.device_count():
            return count, "bf16" if torch.cuda.get_device_capability()[0] >= 8 else "fp16"
    return 0, _cpu_precision()
