"""The folder of one `prince train`. Its manifest says what the run is of, so that no other is resumed in its place.

pairs/ or sentences/   the data, unless it was given ready
distilled/             those pairs with the teacher's texts, for a student
start/, base/          the model to start from, as fairseq and as an adapter need it, unless it was given so
training/              fairseq's checkpoints, and train.log
tensorboard/           the curves
model/, adapter/       what the run is for
texts.txt, scores.json of the held-out inputs
"""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.store.atomic import lock_folder
from prince_fairseq.store.manifest import Manifest, kind_of
from prince_fairseq.training.data import data_hash

_FOLDERS = ("pairs", "sentences", "distilled", "start", "base", "model", "adapter")
_FILES = ("texts.txt", "scores.json")
_LIMITS = ("updates", "epochs", "patience")
_LOCK = ".lock"


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Keep other runs out. A folder that was made for a run that is then refused is removed."""
    is_new = not out.exists()
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / _LOCK).touch()  # fairseq-train locks its own folder, which may be this one.
    except OSError as error:
        raise PrinceError(f"{out}: cannot be created ({error.strerror}). Choose another --out.") from error
    with lock_folder(out / _LOCK) as held:
        if held is False:
            raise PrinceError(f"{out}: is in use by another run. Wait for it, or choose another --out.")
        try:
            yield
        finally:
            (out / _LOCK).unlink(missing_ok=True)
            if is_new:
                with suppress(OSError):
                    out.rmdir()


class RunFolder:
    def __init__(self, out: Path, save_dir: Path, inputs: Collection[Path] = ()) -> None:
        """`inputs` may lie in the folder without being its own."""
        self.path, self.save_dir = out, save_dir
        kind = kind_of(out)
        self.stored: dict[str, Any] = Manifest.read(out).settings if kind == "run" else {}
        self.has_begun = (save_dir / "checkpoint_last.pt").is_file()
        if kind not in (None, "run"):
            raise PrinceError(f"{out}: is not a folder of `prince train`. Choose another --out.")
        if self.has_begun and not kind and kind_of(out / "pairs") == "pairs":  # A script of an earlier release left it.
            self.stored = {"data": data_hash(out / "pairs")}
        given = {path.resolve() for path in (save_dir, *inputs)}
        for path in (out / name for name in (*_FOLDERS, *_FILES) if (out / name).exists()):
            is_ours = kind if path.name in _FILES else self.stored and kind_of(path)
            if not is_ours and path.resolve() not in given:
                raise PrinceError(f"{out}: its {path.name} was not made by `prince train`. Choose another --out.")

    @property
    def _has_outcome(self) -> bool:
        return self.has_begun or bool(kind_of(self.path / "model"))

    def check(self, run: dict[str, Any], data: Path) -> None:
        """Refuse `run` if the folder holds another."""
        if not self._has_outcome:
            return
        then, fix = {**run, **self.stored}, "Choose another --out, or remove this one."
        if then["data"] != run["data"]:
            raise PrinceError(f"{self.path}: holds a run on other data{self._format_changes(data)}. {fix}")
        if then["start"] != run["start"]:
            raise PrinceError(f"{self.path}: holds a run from other weights ({then['from']} as it was then). {fix}")
        for name in ("adapter", "precision"):
            if then[name] != run[name]:
                raise PrinceError(f"{self.path}: holds a run whose --{name} was {then[name] or 'not given'}. {fix}")
        # An unfinished run may go on at another rate, say. A finished one would hand back its old model.
        changed = [name for name, value in run["settings"].items() if then["settings"].get(name, value) != value]
        if changed and self.is_finished(run):
            raise PrinceError(
                f"{self.path}: holds a finished run whose {changed[0]} was {then['settings'].get(changed[0])!r}, not "
                f"{run['settings'][changed[0]]!r}. Raise --updates to go on, or choose another --out."
            )

    def is_finished(self, run: dict[str, Any]) -> bool:
        """Whether training has ended, and `run` has no limit that would take it further."""
        if not self._has_outcome or "reached" not in self.stored:
            return False
        then, now = self.stored["settings"], run["settings"]
        is_raised = any(then[name] and not 0 < now[name] <= then[name] for name in _LIMITS)
        return not is_raised or 0 < now["updates"] <= self.stored["reached"]

    def _format_changes(self, data: Path) -> str:
        if kind_of(self.path / "pairs") != "pairs" or kind_of(data) != "pairs":
            return ""
        then, now = (Manifest.read(folder).settings["input_format"] for folder in (self.path / "pairs", data))
        differing = InputFormat.from_json(then).differences(InputFormat.from_json(now))
        return f" (they differ in {', '.join(differing)})" if differing else ""

    def record(self, run: dict[str, Any]) -> None:
        if self.stored.get("start", run["start"]) != run["start"]:  # What an attempt from another model left.
            for name in ("start", "base"):
                shutil.rmtree(self.path / name, ignore_errors=True)
        if any(self.stored.get(name, run[name]) != run[name] for name in ("start", "data")):
            shutil.rmtree(self.path / "distilled", ignore_errors=True)
        Manifest("run", run).write(self.path)
        self.stored = run

    def put(self, made: Path, name: str) -> Path:
        """Move a whole folder into its place, in place of an earlier one."""
        if (self.path / name).exists():
            (self.path / name).rename(made.with_name(f"earlier-{name}"))
        return made.rename(self.path / name)
