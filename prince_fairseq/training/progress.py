"""Running `fairseq-train`: all that it prints goes to a log, and a person sees its progress."""

import io
import os
import re
import signal
import subprocess
import sys
import sysconfig
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from prince_fairseq.errors import PrinceError

_RECORD = re.compile(r"\d{4}-\S+ \S+ \| (\w+) \| (\S+) \| (.*)")
_FIGURE = re.compile(r'(?:valid_)?(\w+)(?:=| |": "?)(-?[\d.]+(?:e[-+]?\d+)?|nan|inf)\b')
_REACHED = re.compile(r"(?:^Saved checkpoint .* @|^this run ended after) (\d+) updates")
_LINES_OFF_A_TERMINAL = 10
_TEXT_WIDTH = 160
_BAR = "update {n}/{total} |{bar:20}| {remaining} left{postfix}"
_LINE = "update {n}/{total}, {remaining} left{postfix}"


class _Nowhere(io.StringIO):
    """Off a terminal the bar is not drawn, but it still reckons the time left."""

    def write(self, text: str) -> int:
        return len(text)


class _Progress:
    def __init__(self, updates: int, epochs: int) -> None:
        self._limits = updates, epochs
        self._bar: tqdm | None = None
        self._figures: dict[str, str] = {}
        self._shown_share = 0
        self._texts: list[str] = []
        self.reached = 0
        self.validation: dict[str, float] = {}

    def read(self, level: str, name: str, message: str) -> None:
        if reached := _REACHED.search(message):
            self.reached = int(reached[1])
        if name == "train_inner":
            self._step(message)
        elif name == "valid":
            self._validated(dict(_FIGURE.findall(message)))
        elif message.startswith("validation text: "):
            self._texts.append(message.removeprefix("validation text: "))
        elif level != "INFO" or message.startswith(("Loaded checkpoint", "this run ended", "early stop")):
            self._say(message)

    def _say(self, line: str) -> None:
        with tqdm.external_write_mode(file=sys.stderr):
            print(line, file=sys.stderr, flush=True)

    def _step(self, message: str) -> None:
        figures = dict(_FIGURE.findall(message))
        done = int(float(figures.get("num_updates", 0)))
        if self._bar is None:
            an_epoch = re.search(r"\d+ / (\d+) ", message)
            limits = (self._limits[0], self._limits[1] * int(an_epoch[1]) if an_epoch else 0)
            total, drawn = min(filter(None, limits), default=None), sys.stderr if sys.stderr.isatty() else _Nowhere()
            self._bar = tqdm(total=total, initial=done, bar_format=_BAR, smoothing=0, file=drawn)
        bar = self._bar
        self._figures["loss"] = figures.get("loss", "?")
        bar.set_postfix_str(", ".join(f"{name} {value}" for name, value in self._figures.items()), refresh=False)
        bar.update(done - bar.n)
        share = done * _LINES_OFF_A_TERMINAL // (bar.total or 10 * _LINES_OFF_A_TERMINAL)
        if not sys.stderr.isatty() and share > self._shown_share and bar.n > bar.initial:
            self._shown_share = share
            self._say(bar.format_meter(**{**bar.format_dict, "bar_format": _LINE}))

    def _validated(self, figures: dict[str, str]) -> None:
        self.validation = {name: float(figures[name]) for name in ("loss", "bleu") if name in figures}
        scores = {"BLEU" if name == "bleu" else name: f"{value:.2f}" for name, value in self.validation.items()}
        name = "BLEU" if "BLEU" in scores else "loss"
        self._figures[f"validation {name}"] = scores.get(name, "?")
        listed = ", ".join(f"{name} {value}" for name, value in scores.items())
        self._say(f"validation after update {figures.get('num_updates')}: {listed}")
        for text in self._texts:
            self._say(f"    {text[:_TEXT_WIDTH]}")
        self._texts.clear()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextmanager
def _passing_signals_on(process: subprocess.Popen[str]) -> Iterator[list[int]]:
    """fairseq-train saves before it stops, and we wait for that."""
    received: list[int] = []

    def pass_on(number: int, _: object) -> None:
        if not received:
            print("\nStopping after this update. Press Ctrl-C again to stop without saving.", file=sys.stderr)
        received.append(number)
        process.send_signal(number)

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, pass_on) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _environment() -> dict[str, str]:
    path, programs = os.environ.get("PATH", ""), sysconfig.get_path("scripts")
    if programs not in path.split(os.pathsep):  # The environment was not activated.
        path = os.pathsep.join([programs, path])
    return {**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1"}


def run_training(command: Sequence[str], log: Path, *, updates: int, epochs: int) -> tuple[int, dict[str, float]]:
    """Return the number of updates reached, and the last validation's scores."""
    progress, last_words = _Progress(updates, epochs), deque[str](maxlen=50)
    with (
        log.open("a", encoding="utf-8", buffering=1) as copy,
        subprocess.Popen(
            command,
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process,
        _passing_signals_on(process) as received,
    ):
        try:
            for line in process.stdout or ():
                copy.write(line)
                if record := _RECORD.match(line):
                    progress.read(*record.groups())
                elif line.strip():
                    last_words.append(line.strip())
        except BaseException:
            process.terminate()
            raise
        finally:
            progress.close()
        status = process.wait()
    if received or status in (128 + signal.SIGINT, 128 + signal.SIGTERM):
        raise KeyboardInterrupt
    if status:
        if said := [line.partition(": error: ")[2] for line in last_words if ": error: " in line]:
            raise PrinceError(said[0])
        cause = "it was killed, perhaps for want of memory" if status < 0 else (last_words or ["no message"])[-1]
        raise PrinceError(f"{log}: fairseq-train failed ({cause}). Mend the cause, and run the same command again.")
    return progress.reached, progress.validation
