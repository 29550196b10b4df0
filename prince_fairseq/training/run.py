"""From data to a model: what `prince train` does."""

import logging
import math
import os
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import Dataset, open_dataset
from prince_fairseq.prepare.folder import PREPARE_OPTIONS
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.store.atomic import scratch_folder
from prince_fairseq.store.manifest import Manifest, kind_of, model_of
from prince_fairseq.store.vocabulary import load_vocabulary
from prince_fairseq.training import distilling, outcome
from prince_fairseq.training.command import given_flags, training_flags, whole_command
from prince_fairseq.training.data import READY_KINDS, Data, data_hash, epoch_size
from prince_fairseq.training.machine import Machine
from prince_fairseq.training.progress import run_training
from prince_fairseq.training.recipe import Recipe, read_recipe
from prince_fairseq.training.run_folder import RunFolder, claimed
from prince_fairseq.training.start import DEFAULT_START, Start

STEPS = ("training", "export", "score")
Place = str | os.PathLike[str]
Source = Dataset | Place
_PADDING = 1.2  # --max-tokens counts it, so an epoch has more batches than its tokens would fill.

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    """What a run did not make is None."""

    command: tuple[str, ...]
    model: Path | None = None
    adapter: Path | None = None
    scores: dict[str, Any] | None = None


def train(
    data: Source,
    out: Place,
    *,
    start: Place | None = None,
    recipe: Place = "default",
    settings: Mapping[str, Any] | None = None,
    updates: int | None = None,
    adapter: int | None = None,
    mix: Sequence[tuple[Source, float]] = (),
    shots: int | None = None,
    seed: int = 1,
    subject: str | None = None,
    vocab: Place | None = None,
    prepare: Mapping[str, Any] | None = None,
    device: str | None = None,
    precision: str | None = None,
    processes: int | None = None,
    fairseq_flags: Sequence[str] = (),
    stop_after: str = "score",
    dry_run: bool = False,
) -> Trained:
    """Prepare `data`, train on it, export the best checkpoint to `out`/model, and score it. Call it again to resume.

    The arguments are the options of `prince train`: `start` is --from, `settings` is --set, and `prepare` holds
    fields of `InputFormat` and options of `prepare`. Ctrl-C saves, and then raises KeyboardInterrupt.
    """
    out, flags = Path(out), [str(flag) for flag in fairseq_flags]
    given = given_flags(flags)
    sources = Data(_opened(data, subject), [(_opened(one, subject), weight) for one, weight in mix], shots, seed)
    _refuse_misfits(sources, out, adapter, prepare or {}, stop_after)
    changes = dict(settings or {})
    if (updates := given.max_update if updates is None else updates) is not None:
        changes = {"epochs": 0, **changes, "updates": updates}
    plan = read_recipe(os.fspath(recipe), "pre_training" if sources.is_corpus else "fine_tuning", changes)
    origin = _origin(start, vocab, given.arch, adapter)
    origin = distilling.student_of(origin, plan.student_layers, adapter) if plan.student_layers else origin

    with ExitStack() as stack:
        if dry_run:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        else:
            stack.enter_context(claimed(out))
            scratch = stack.enter_context(scratch_folder(out, out))
        named = (start, vocab, data, *(one for one, _ in mix))
        inputs = [Path(one) for one in named if isinstance(one, str | os.PathLike)]
        folder = RunFolder(out, given.save_dir or out / "training", inputs)
        kept = folder.stored.get("precision") if folder.has_begun else None  # Also on another processor.
        machine = Machine(device, precision or kept, processes).settled()
        vocabulary = load_vocabulary(os.fspath(vocab)) if vocab else origin.vocabulary() if origin else None
        made = sources.make(scratch, out, vocabulary, *_input_format(prepare or {}, plan, origin, seed))
        ready = made if scratch not in made.parents else out / ("sentences" if sources.is_corpus else "pairs")
        learned = out / "distilled" if plan.student_layers else ready
        written = [out / name for name in ("model", "adapter", "distilled")]
        _refuse_overwriting(inputs, written if made == ready else [*written, ready])
        if origin and plan.student_layers:
            distilling.require_readable(origin, made)
        plan = _fitted(plan, made, sources.is_corpus)
        run: dict[str, Any] = {
            "data": data_hash(made),
            "from": Path(origin.name).name if origin else "random weights",
            "start": origin.identity() if origin else None,
            "adapter": adapter,
            "precision": machine.precision,
            "settings": {**asdict(plan), "seed": seed, "flags for fairseq": shlex.join(given.others)},
        }
        folder.check(run, made)

        own = training_flags(plan, machine, Manifest.read(made), adapter)
        shape = origin.shape_flags() if origin and not given.arch else []
        weights = origin.weights(out) if origin else None
        everything = [*shape, *own, "--seed", str(seed), *flags]
        command = whole_command(machine, learned, weights, folder.save_dir, out / "tensorboard", everything)
        if dry_run:
            return Trained(tuple(command))

        is_finished = folder.is_finished(run)
        folder.record(folder.stored if is_finished else run)
        if made != ready:
            folder.put(made, ready.name)
        if is_finished:
            _logger.info("%s: has finished its training. Raise --updates to go on.", out)
        else:
            if origin and plan.student_layers and not kind_of(learned):
                distilling.write_students_pairs(ready, Path(origin.name), learned, str(machine.device))
            _run_fairseq(folder, command, plan, origin)
        if stop_after == "training":
            return Trained(tuple(command))
        if not (folder.stored.get("exported") and kind_of(out / "model")):
            base = origin.adapter_base(out, adapter) if origin and adapter else None
            outcome.export(folder, outcome.chosen_checkpoint(folder.save_dir, plan), base, scratch)
        scores = outcome.scores(folder, sources, ready, str(machine.device)) if stop_after == "score" else None
        return Trained(tuple(command), out / "model", out / "adapter" if adapter else None, scores)


def _opened(data: Source, subject: str | None) -> Dataset | Path:
    if isinstance(data, Dataset):
        return data
    return Path(data) if kind_of(os.fspath(data)) in READY_KINDS else open_dataset(data, subject=subject)


def _refuse_misfits(data: Data, out: Path, adapter: int | None, prepare: Mapping[str, Any], stop_after: str) -> None:
    if stop_after not in STEPS:
        raise PrinceError(f"--stop-after {stop_after}: not known. Choose from {', '.join(STEPS)}.")
    if "${" in str(out):
        raise PrinceError(f"{out}: fairseq reads ${{...}} as the name of a setting. Choose another name.")
    if adapter is not None and adapter < 1:
        raise PrinceError(f"--adapter {adapter}: not a rank. Give 1 or more; 8 is usual.")
    if data.is_corpus and (adapter or data.mix or data.shots is not None):
        raise PrinceError(
            f"{data.source}: is a corpus, and --adapter, --mix and --shots are for facts. Leave them out."
        )
    if data.kind and prepare:
        raise PrinceError(f"{data.source}: holds no facts to prepare. Leave out the flags that set the input format.")
    for other, _ in data.mix:
        if isinstance(other, Path) and kind_of(other) != "pairs":
            raise PrinceError(f"--mix {other}: is a corpus. Give facts with texts, or a folder of pairs.")


def _refuse_overwriting(inputs: Sequence[Path], outputs: Sequence[Path]) -> None:
    for path in inputs:
        if any(model_of(path).resolve().is_relative_to(output.resolve()) for output in outputs):
            raise PrinceError(f"{path}: lies where this run would write. Choose another --out.")


def _origin(start: Place | None, vocab: Place | None, arch: str | None, adapter: int | None) -> Start | None:
    """None is random weights, which only an explicit --arch asks for."""
    if start is not None:
        return Start.of(os.fspath(start), adapter)
    if arch is None and vocab is not None:
        raise PrinceError(
            f"--vocab {vocab}: names no weights. Give a model as --from (INIT in the recipes); "
            "or, for random weights, `-- --arch prince_base` (ARCH)."
        )
    if arch is not None and adapter:
        raise PrinceError("--adapter needs a model to adapt. Give --from.")
    return None if arch else Start.of(DEFAULT_START, adapter)


def _input_format(
    prepare: Mapping[str, Any], recipe: Recipe, origin: Start | None, seed: int
) -> tuple[InputFormat, dict[str, Any]]:
    """The format, and `prepare`'s other options. A fine-tuned model keeps its format unless another is asked for."""
    options = {name: value for name, value in prepare.items() if name in PREPARE_OPTIONS}
    settings = {**recipe.input_format, **{name: value for name, value in prepare.items() if name not in options}}
    if not settings and origin and (inherited := origin.input_format()):
        form = replace(InputFormat.from_json(inherited), max_triples=None)
        # The seed draws the held-out rows, and a student must not be scored on what its teacher learned.
        return form if recipe.student_layers else replace(form, seed=seed), options
    try:
        return InputFormat(**{"seed": seed, **settings}), options
    except TypeError as error:
        raise PrinceError(f"prepare: {error}. Give fields of InputFormat, or {', '.join(PREPARE_OPTIONS)}.") from error


def _fitted(recipe: Recipe, data: Path, is_corpus: bool) -> Recipe:
    """Where the epochs end the run first, the rate must come down in that time."""
    if not (recipe.fit_to_epochs and recipe.epochs and recipe.updates):
        return recipe
    size = sum(part["drawn"] for part in distilling.students_parts(data)) if recipe.student_layers else epoch_size(data)
    an_epoch = math.ceil(size * (_PADDING if is_corpus else 1) / recipe.batch)
    return replace(recipe, updates=min(recipe.updates, recipe.epochs * an_epoch))


def _run_fairseq(folder: RunFolder, command: Sequence[str], recipe: Recipe, origin: Start | None) -> None:
    if origin and not folder.has_begun:
        origin.fetch(folder.path)
    folder.save_dir.mkdir(parents=True, exist_ok=True)
    log = folder.save_dir / "train.log"
    _logger.info("+ %s\nIts whole output goes to %s", shlex.join(command), log)
    reached, validation = run_training(command, log, updates=recipe.updates, epochs=recipe.epochs)
    folder.record({**folder.stored, "reached": reached, "validation": validation})
