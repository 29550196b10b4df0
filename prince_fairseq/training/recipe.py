"""A recipe: the settings of a run, as YAML. `recipes/default.yaml` explains each."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.input_format import CHOICES
from prince_fairseq.store.files import read_lines

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("recipes").glob("*.yaml"))}
_MAX_CHARACTERS = 20_000
_METRICS = ("bleu", "loss", "last")


@dataclass
class Recipe:
    updates: int = 0
    epochs: int = 0
    fit_to_epochs: bool = False
    batch: int = 32
    max_batch: int = 32
    lr: float = 3e-5
    adapter_lr: float = 1e-3
    warmup: float = 0
    decay: bool = True
    save_every: float = 0
    metric: str = "bleu"
    patience: int = 0
    average: int = 1
    input_format: dict[str, Any] = field(default_factory=dict)
    fairseq: str = "--optimizer adam"
    student_layers: int = 0

    def in_updates(self, amount: float) -> int:
        return math.ceil(amount * self.updates) if amount < 1 else int(amount)


def read_recipe(name: str | Path, phase: str, changes: Mapping[str, Any]) -> Recipe:
    """The part `phase` of a shipped recipe or of a file, with `changes` made."""
    path = SHIPPED.get(str(name), Path(name))
    if not path.is_file():
        raise PrinceError(
            f"--recipe {name}: no such recipe or file. Choose among {', '.join(SHIPPED)}, or give a file."
        )
    if path.stat().st_size > _MAX_CHARACTERS:
        raise PrinceError(f"{name}: is over a recipe's limit of {_MAX_CHARACTERS:,} bytes. Give a recipe.")
    model = "Model it on `prince train --show-recipe default`."
    try:
        content = OmegaConf.create("\n".join(read_lines(path)))
        if not OmegaConf.is_dict(content) or phase not in content:
            raise PrinceError(f"--recipe {name}: has no part named {phase}, which this data needs. {model}")
        merged = OmegaConf.merge(OmegaConf.structured(Recipe), content[phase])  # type: ignore[index]
        for setting, value in changes.items():
            OmegaConf.update(merged, setting, value, merge=False)
        recipe: Any = OmegaConf.to_object(merged)
        shlex.split(recipe.fairseq)
    except (yaml.YAMLError, OmegaConfBaseException, RecursionError, AssertionError, ValueError) as error:
        cause = " ".join(str(error).partition("reference_type")[0].partition("object_type")[0].split())
        raise PrinceError(f"--recipe {name}: a setting in it or in --set is wrong ({cause}). {model}") from error
    if fault := _fault(recipe, phase):
        raise PrinceError(f"--recipe {name}: {fault}. Mend that in the recipe, or in the flag that sets it.")
    return recipe


def _fault(recipe: Recipe, phase: str) -> str | None:
    for setting in fields(recipe):
        value, least = getattr(recipe, setting.name), int(setting.name in ("batch", "max_batch", "average"))
        if isinstance(value, int | float) and not least <= value < math.inf:
            return f"{setting.name} is {value}, and must be {least} or more"
    if unknown := recipe.input_format.keys() - {*CHOICES, "indices", "clean_names", "header_units"}:
        return f"input_format has no setting {min(unknown)}"
    if recipe.metric not in _METRICS or (recipe.metric, phase) == ("bleu", "pre_training"):
        return f"metric is {recipe.metric}, and must be loss, last or, in fine-tuning, bleu"
    if recipe.student_layers and phase == "pre_training":
        return "student_layers is for facts, and this data is a corpus"
    if recipe.metric == "last" and recipe.average > 1:
        return "the metric last finds no best checkpoints to average"
    if not recipe.updates and (recipe.decay or not recipe.epochs or 0 < recipe.warmup < 1 or 0 < recipe.save_every < 1):
        return "updates is 0, which needs a limit on epochs, no decay, and no setting that is a share of the updates"
    return None
