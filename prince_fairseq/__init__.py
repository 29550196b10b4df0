"""Faithful text from facts, as a fairseq user-dir plugin."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from prince_fairseq.check.streaming import Checker as Checker
    from prince_fairseq.errors import PrinceError as PrinceError
    from prince_fairseq.facts.readers import open_dataset as open_dataset
    from prince_fairseq.facts.readers import register_reader as register_reader
    from prince_fairseq.facts.records import Entry as Entry
    from prince_fairseq.facts.records import Reference as Reference
    from prince_fairseq.facts.records import Triple as Triple
    from prince_fairseq.metrics.scoring import register_metric as register_metric
    from prince_fairseq.metrics.scoring import score as score
    from prince_fairseq.metrics.scoring import score_texts as score_texts
    from prince_fairseq.prepare.input_format import InputFormat as InputFormat
    from prince_fairseq.training.run import train as train
    from prince_fairseq.verbalize.verbalizer import Verbalizer as Verbalizer

# Each is imported when it is first used, so that a command pays only for what it needs.
_MODULES = {
    "Checker": "check.streaming",
    "Entry": "facts.records",
    "Reference": "facts.records",
    "Triple": "facts.records",
    "InputFormat": "prepare.input_format",
    "PrinceError": "errors",
    "Verbalizer": "verbalize.verbalizer",
    "open_dataset": "facts.readers",
    "register_metric": "metrics.scoring",
    "register_reader": "facts.readers",
    "score": "metrics.scoring",
    "score_texts": "metrics.scoring",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})


# fairseq imports this package for --user-dir. Everyone else is spared the seconds that importing fairseq takes.
if sys.modules.get("fairseq"):
    from prince_fairseq import plugin  # noqa: F401
