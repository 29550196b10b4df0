"""A preset: the data, the configurations and the tables of a set of experiments, read from YAML."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import read_lines

FOLDER = Path(__file__).resolve().parent
RESULTS = FOLDER.parent / "results"


@dataclass(frozen=True)
class Job:
    """A configuration, or something that configurations share, such as a pre-trained model."""

    command: str
    settings: dict[str, Any] = field(default_factory=dict)
    seeds: list[int] = field(default_factory=lambda: [1])
    texts: str | None = None  # The file in $OUT that holds the scored texts.

    def __post_init__(self) -> None:
        if not isinstance(self.command, str) or not isinstance(self.settings, dict):
            raise ValueError("a command is a line of shell, and settings are a mapping")
        if not isinstance(self.seeds, list) or {type(seed) for seed in self.seeds} != {int}:
            raise ValueError(f"seeds are a list of numbers, not {self.seeds!r}")


@dataclass(frozen=True)
class Table:
    """With `data` and `metric`, a comparison of each row with the first. With `columns`, the rows' stored scores."""

    rows: dict[str, str]  # Each configuration's title.
    data: str | None = None
    metric: str | None = None
    reported: dict[str, str] = field(default_factory=dict)  # The paper's figures for each configuration.
    columns: dict[str, str] = field(default_factory=dict)  # Each title's path in the scores, such as "all.bleu".


@dataclass(frozen=True)
class Preset:
    name: str
    data: dict[str, str]
    shared: dict[str, Job]
    configurations: dict[str, Job]
    tables: dict[str, Table]

    def __post_init__(self) -> None:
        for name in (*self.shared, *self.configurations, *self.tables):
            if not re.fullmatch(r"\w[\w.+-]*", name):
                raise ValueError(f"the name {name!r} may hold only letters, digits and . + - _")
        for name, table in self.tables.items():
            if unknown := table.rows.keys() - self.configurations.keys():
                raise ValueError(f"the table {name} has the row {min(unknown)}, which is no configuration")
            if not table.columns and not (table.data in self.data and table.metric):
                raise ValueError(f"the table {name} needs columns, or a metric and one of the preset's data sets")


def read_preset(name: str) -> Preset:
    """`name` is a shipped preset's, or a path."""
    path = Path(name) if name.endswith((".yaml", ".yml")) else FOLDER / f"{name}.yaml"
    if not path.is_file():
        shipped = ", ".join(sorted(one.stem for one in FOLDER.glob("*.yaml")))
        raise PrinceError(f"{name}: no such preset. Choose among {shipped}, or give a .yaml file.")
    try:
        content = yaml.safe_load("\n".join(read_lines(path)))
        return Preset(
            path.stem,
            {key: str(place) for key, place in content.get("data", {}).items()},
            {key: Job(**job) for key, job in content.get("shared", {}).items()},
            {key: Job(**job) for key, job in content["configurations"].items()},
            {key: Table(**table) for key, table in content.get("tables", {}).items()},
        )
    except (yaml.YAMLError, AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        cause = "it has no configurations" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise PrinceError(f"{path}: not a preset ({cause}). Model it on examples/experiments/cpu.yaml.") from error
