"""Runs a preset's configurations with each of their seeds, and leaves a small result file for every finished run.

Run it again to resume. docs/experiments.md describes presets and result files.
"""

import argparse
import fcntl
import json
import logging
import lzma
import os
import platform
import re
import subprocess
import sys
import time
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from preset import FOLDER, RESULTS, Job, Preset, read_preset

from prince_fairseq.errors import PrinceError, exit_status
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.atomic import new_file
from prince_fairseq.store.files import read_json
from prince_fairseq.store.outputs import read_outputs

CHECKOUT = FOLDER.parent.parent
logger = logging.getLogger(__name__)


def _write(path: Path, content: bytes) -> None:
    with new_file(path) as scratch:
        scratch.write_bytes(content)


def _write_json(path: Path, value: dict[str, Any]) -> None:
    _write(path, f"{json.dumps(value, indent=1)}\n".encode())


def _printed(*command: str) -> str:
    """What a program prints; nothing if it is missing or fails."""
    try:
        return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def _commit() -> str | None:
    return _printed("git", "describe", "--always", "--dirty", "--exclude=*", "--abbrev=12") or None


def _machine() -> str:
    details = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    named = re.search(r"model name\s*: (.*)", details)
    vectors = "AVX512" if " avx512f" in details else "AVX2" if " avx2" in details else ""
    gpus = _printed("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").splitlines()
    return ", ".join(
        filter(None, [f"{os.cpu_count()} cores", named[1] if named else platform.machine(), vectors, *gpus])
    )


def _json_object(line: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


class Runner:
    def __init__(self, preset: Preset, data: Path, runs: Path, results: Path, overrides: dict[str, str]) -> None:
        self._preset, self._data = preset, data.resolve()
        inputs = {*preset.data, *preset.shared}
        self._given_inputs = {name: str(Path(path).resolve()) for name, path in overrides.items() if name in inputs}
        self._given_settings = {name: value for name, value in overrides.items() if name not in inputs}
        self._runs, self._results = runs.resolve() / preset.name, results.resolve() / preset.name

    def is_finished(self, name: str, seed: int) -> bool:
        result = self._results / f"{name}-seed{seed}.json"
        if result.is_file():
            self._require_same(result, self._preset.configurations[name], "Remove it, or choose another --results.")
        return result.is_file()

    def check_inputs(self, job: Job, making: tuple[str, ...] = ()) -> None:
        """Refuse missing data now, and not after hours of other runs."""
        for name in self._inputs(job):
            if name in making:
                raise PrinceError(f"{self._preset.name}: ${name} is made from itself. Mend the preset.")
            if name in self._preset.shared:
                self.check_inputs(self._preset.shared[name], (*making, name))
            elif not (path := self._data / self._preset.data[name]).exists():
                raise PrinceError(f"{path}: no such data. Put it there, or give --set {name}=PATH.")

    def run(self, name: str, seed: int) -> None:
        self._run(f"{name}-seed{seed}", self._preset.configurations[name], seed)

    def _settings(self, job: Job) -> dict[str, str]:
        return {name: str(value) for name, value in job.settings.items()} | self._given_settings

    def _inputs(self, job: Job) -> list[str]:
        named = dict.fromkeys(re.findall(r"\$\{?(\w+)", job.command))
        known = {*self._preset.data, *self._preset.shared} - self._given_inputs.keys()
        return [name for name in named if name in known]

    def _require_same(self, record: Path, job: Job, fix: str) -> dict[str, Any]:
        stored = read_json(record)
        wanted = {"command": job.command, "settings": self._settings(job)}
        if not isinstance(stored, dict) or any(stored.get(key) != value for key, value in wanted.items()):
            raise PrinceError(f"{record}: is from another command or other settings. {fix}")
        return stored

    def _path_of(self, name: str) -> Path:
        if name in self._preset.data:
            return self._data / self._preset.data[name]
        job = self._preset.shared[name]
        return self._run(name.lower().replace("_", "-"), job, job.seeds[0])

    def _run(self, label: str, job: Job, seed: int) -> Path:
        self._runs.mkdir(parents=True, exist_ok=True)
        with (self._runs / f".{label}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Runners on several GPUs may want the same pre-trained model.
            return self._run_alone(label, job, seed)

    def _run_alone(self, label: str, job: Job, seed: int) -> Path:
        out, progress, log = (self._runs / f"{label}{ending}" for ending in ("", ".json", ".log"))
        record: dict[str, Any] = {"command": job.command, "settings": self._settings(job), "seed": seed}
        record |= {"commit": _commit(), "machine": _machine(), "seconds": 0, "cpu_seconds": 0}
        if self._given_inputs:
            record["replaced_inputs"] = sorted(self._given_inputs)
        if progress.is_file() and out.exists():
            record = self._require_same(progress, job, f"Remove {out}, or choose another --runs.")
        if "scores" not in record:
            inputs = {name: str(self._path_of(name)) for name in self._inputs(job)}
            own = {"OUT": str(out), "SEED": str(seed), "RESULTS": str(self._results.parent)}
            variables = {**record["settings"], **self._given_inputs, **inputs, **own}
            for folder in (out, self._results):
                folder.mkdir(parents=True, exist_ok=True)
            logger.info("%s: running; follow it in %s", label, log)
            record["scores"] = _json_object(self._execute(record, variables, progress, log))
            _write_json(progress, record)
            logger.info("%s: finished after %.1f minutes", label, record["seconds"] / 60)
        if job.texts:
            if "entries" not in (record["scores"] or {}):
                raise PrinceError(f"{log}: does not end in `prince score --json`, as a run with texts must. Add that.")
            texts = read_outputs(out / job.texts, record["scores"]["entries"]["all"], label)
            lines = "".join(f"{split_plan(text)[1]}\n" for text in texts)
            _write(self._results / f"{label}.txt.xz", lzma.compress(lines.encode()))
        _write_json(self._results / f"{label}.json", record)
        return out

    def _execute(self, record: dict[str, Any], variables: dict[str, str], progress: Path, log: Path) -> bytes:
        """Run the record's command, add its time to the record, and return its last line of output."""
        path, programs = os.environ.get("PATH", ""), str(Path(sys.executable).parent)
        if programs not in path.split(os.pathsep):  # The environment was not activated.
            path = os.pathsep.join([programs, path])
        _write_json(progress, record)
        started, used = time.monotonic(), sum(os.times()[2:4])
        command, last_line = ["bash", "-euo", "pipefail", "-c", record["command"]], b""
        environment = {**os.environ, "PATH": path, **variables}
        try:
            with (
                log.open("ab", buffering=0) as logged,
                subprocess.Popen(
                    command, cwd=CHECKOUT, env=environment, stdout=subprocess.PIPE, stderr=logged
                ) as shell,
            ):
                for last_line in shell.stdout:
                    logged.write(last_line)
        finally:
            record["seconds"] += round(time.monotonic() - started)
            record["cpu_seconds"] += round(sum(os.times()[2:4]) - used)
            _write_json(progress, record)
        if shell.returncode:
            raise PrinceError(f"{log}: the run failed, and this log ends with the cause. Mend it, and run this again.")
        return last_line


def _setting(text: str) -> tuple[str, str]:
    if not re.match(r"\w+=", text):
        raise argparse.ArgumentTypeError(f"{text}: write NAME=VALUE")
    name, _, value = text.partition("=")
    return name, value


def _run_chosen(args: argparse.Namespace) -> None:
    preset = read_preset(args.preset)
    for pattern in args.names:
        if not any(fnmatchcase(name, pattern) for name in preset.configurations):
            raise PrinceError(f"{pattern}: no such configuration. Choose among: {', '.join(preset.configurations)}.")
    runner = Runner(preset, args.data, args.runs, args.results, dict(args.set))
    finished = {
        (name, seed): runner.is_finished(name, seed)
        for name, job in preset.configurations.items()
        if any(fnmatchcase(name, pattern) for pattern in args.names or ["*"])
        for seed in args.seeds or job.seeds
    }
    if args.list:
        for (name, seed), done in finished.items():
            print(f"{name}\t{seed}\t{'finished' if done else 'to do'}")
        return
    pending = [run for run, done in finished.items() if not done]
    for name, _ in pending:
        runner.check_inputs(preset.configurations[name])
    for number, (name, seed) in enumerate(pending, 1):
        logger.info("run %d of %d", number, len(pending))
        runner.run(name, seed)
    logger.info("all %d results are in %s", len(finished), args.results / preset.name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", metavar="PRESET", help="cpu, paper, or a .yaml file of your own")
    parser.add_argument(
        "names", nargs="*", default=[], metavar="NAME", help="configurations; * is a wildcard (default: all)"
    )
    parser.add_argument("--data", type=Path, default=Path("data"), metavar="DIR", help="the data sets (default: data)")
    parser.add_argument("--runs", type=Path, default=Path("runs"), metavar="DIR", help="checkpoints (default: runs)")
    parser.add_argument("--results", type=Path, default=RESULTS, metavar="DIR", help="(default: examples/results)")
    parser.add_argument("--seeds", type=int, nargs="+", metavar="N", help="in place of each configuration's own")
    parser.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="a setting, or an input's path"
    )
    parser.add_argument("--list", action="store_true", help="show which runs are finished, and run nothing")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    return exit_status(parser.prog, lambda: _run_chosen(args))


if __name__ == "__main__":
    sys.exit(main())
