"""Repairs to loading checkpoints."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fairseq import checkpoint_utils, utils
from fairseq.hub_utils import GeneratorHubInterface
from fairseq.tasks.denoising import DenoisingTask
from fairseq.trainer import Trainer

from prince_fairseq.checkpoint.reading import allow_plain_values, explained_load_errors, read_checkpoint
from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.compat.patching import around
from prince_fairseq.plugin.model import PrinceModel
from prince_fairseq.plugin.task import PrinceTask
from prince_fairseq.store.manifest import kind_of
from prince_fairseq.store.vocabulary import load_vocabulary


def load_safely() -> None:
    """No fairseq checkpoint loads under torch's `weights_only` default. Keep the default, and allow plain values."""
    allow_plain_values()

    @around(checkpoint_utils, "load_checkpoint_to_cpu")
    def _(original: Callable[..., Any], path: str, *args: Any, **kwargs: Any) -> Any:
        with explained_load_errors(path):
            return original(path, *args, **kwargs)

    @around(checkpoint_utils, "load_model_ensemble_and_task")
    def _(
        original: Callable[..., Any],
        paths: list[str],
        arg_overrides: Any = None,
        task: Any = None,
        *args: Any,
        **kw: Any,
    ) -> Any:
        if isinstance(task, PrinceTask):
            for path in map(Path, paths):
                task.check_checkpoint(read_checkpoint(path), path, is_warm_start=False)
        ensemble, cfg, loaded_task = original(paths, arg_overrides, task, *args, **kw)
        if task is None and isinstance(loaded_task, PrinceTask):  # fairseq-validate sets its task up from the file.
            loaded_task.check_checkpoint(read_checkpoint(Path(paths[0])), Path(paths[0]), is_warm_start=False)
        return ensemble, cfg, loaded_task


def check_before_training() -> None:
    """fairseq trains from scratch after a mistyped `--restore-file`, and never says why a checkpoint misfits."""

    @around(checkpoint_utils, "load_checkpoint")
    def _(original: Callable[..., Any], cfg: Any, trainer: Any, **kwargs: Any) -> Any:
        last = Path(cfg.save_dir, f"checkpoint_last{trainer.checkpoint_suffix}.pt")
        if cfg.finetune_from_model and not last.exists() and not Path(cfg.finetune_from_model).is_file():
            raise PrinceError(
                f"--finetune-from-model {cfg.finetune_from_model}: no such file. "
                "Give a checkpoint, or the model.pt that `prince import` writes."
            )
        return original(cfg, trainer, **kwargs)

    @around(Trainer, "load_checkpoint")
    def _(
        original: Callable[..., Any], self: Any, filename: str, reset_optimizer: bool = False, *args: Any, **kw: Any
    ) -> Any:
        path = Path(filename)
        if path.is_file():
            _check_fit(self, path, is_warm_start=reset_optimizer)
        elif not path.name.startswith("checkpoint_last") or path.parent != Path(self.cfg.checkpoint.save_dir):
            raise PrinceError(f"--restore-file {path}: no such file. Check the path.")
        return original(self, filename, reset_optimizer, *args, **kw)


def _check_fit(trainer: Any, path: Path, *, is_warm_start: bool) -> None:
    state = read_checkpoint(path)
    if isinstance(trainer.task, PrinceTask):
        trainer.task.check_checkpoint(state, path, is_warm_start=is_warm_start)
    if isinstance(trainer.get_model(), PrinceModel):
        trainer.get_model().check_checkpoint(state, path)


def check_folder_for_stock_denoising() -> None:
    """fairseq's `denoising` task believes whatever `dict.txt` it finds."""

    @around(DenoisingTask, "__init__")
    def _(original: Callable[..., None], self: Any, cfg: Any, *args: Any, **kwargs: Any) -> None:
        for folder in filter(kind_of, utils.split_paths(cfg.data)):
            load_vocabulary(folder)
        original(self, cfg, *args, **kwargs)


def refuse_hub_interface() -> None:
    """`BARTModel.from_pretrained` would encode with GPT-2's files, and knows nothing of input formats."""

    @around(GeneratorHubInterface, "__init__")
    def _(original: Callable[..., None], self: Any, cfg: Any, task: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(task, PrinceTask):
            raise PrinceError(
                "from_pretrained knows neither this checkpoint's vocabulary nor its input format. Run `prince export "
                "CHECKPOINT --out DIR`, and call prince_fairseq.Verbalizer(DIR).verbalize(facts)."
            )
        original(self, cfg, task, *args, **kwargs)
