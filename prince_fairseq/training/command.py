"""The `fairseq-train` command of a run."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.training.machine import Machine
from prince_fairseq.training.recipe import Recipe

_USER_DIR = Path(__file__).parent.parent
_LOGGED_UPDATES = 1000


def given_flags(flags: Sequence[str]) -> argparse.Namespace:
    """Those among the user's flags for fairseq that the steps around training must know of, and the `others`."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--arch", "-a")
    parser.add_argument("--save-dir", type=Path)
    parser.add_argument("--max-update", type=int)
    try:
        given, others = parser.parse_known_args(flags)
    except argparse.ArgumentError as error:
        raise PrinceError(f"after --: {error}. Mend that flag.") from error
    given.others = others
    return given


def training_flags(recipe: Recipe, machine: Machine, data: Manifest, adapter: int | None) -> list[str]:
    """All but where the data, the start and the outputs are."""
    batch, steps = machine.split_update(recipe.batch, recipe.max_batch)
    every = recipe.in_updates(recipe.save_every)
    protocol = shlex.quote(data.settings.get("protocol", "kgpt"))
    by_bleu = f"--best-checkpoint-metric bleu --maximize-best-checkpoint-metric --eval-bleu-protocol {protocol}"
    parts = [
        f"--task prince_denoising --max-tokens {batch}"
        if data.kind == "binarized"
        else f"--task prince_data_to_text --batch-size {batch} --required-batch-size-multiple 1 --batch-size-valid 96",
        f"--update-freq {steps} --criterion prince_cross_entropy",
        f"--adapter-rank {adapter} --lr {recipe.adapter_lr}" if adapter else f"--lr {recipe.lr}",
        f"--lr-scheduler polynomial_decay --total-num-update {recipe.updates}"
        if recipe.decay
        else "--lr-scheduler fixed",
        f"--warmup-updates {recipe.in_updates(recipe.warmup)} --max-update {recipe.updates}",
        f"--max-epoch {recipe.epochs} --patience {recipe.patience}",
        f"--save-interval-updates {every} --validate-interval-updates {every}",
        "--no-epoch-checkpoints --keep-interval-updates 1 --num-workers 0",
        f"--log-format simple --log-interval {max(1, recipe.updates // _LOGGED_UPDATES)}",
        by_bleu if recipe.metric == "bleu" else "",
        f"--keep-best-checkpoints {recipe.average}" if recipe.average > 1 else "",
        recipe.fairseq,
    ]
    return [*shlex.split(" ".join(parts)), *machine.flags()]


def whole_command(
    machine: Machine, data: Path, start: Path | None, save_dir: Path, curves: Path, flags: Sequence[str]
) -> list[str]:
    places = ["--user-dir", _USER_DIR, "--save-dir", save_dir, "--tensorboard-logdir", curves]
    if start:
        places += ["--finetune-from-model", start]
    return [*machine.launcher(), *map(str, [data, *places]), *flags]
