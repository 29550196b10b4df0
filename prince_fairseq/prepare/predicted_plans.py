"""Reading back the plans that a model wrote."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.facts.names import one_line
from prince_fairseq.facts.records import Triple
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.outputs import read_outputs, read_sources

_NEXT_FACT = re.compile(r"\s+(?=\| )")


class Prediction(NamedTuple):
    plan: str
    source: str | None  # What the planner saw, if the file says.
    place: str


def read_predictions(path: Path, expected: int, split_name: str) -> list[Prediction]:
    """A plan for each entry of a split, from `fairseq-generate`'s output or from a plan a line."""
    outputs, sources = read_outputs(path, expected, split_name), read_sources(path)
    # A second decoder writes its plan with no tag.
    plans = (text if plan is None else plan for plan, text in map(split_plan, outputs))
    return [Prediction(one_line(plan), sources.get(n), f"{path}, line S-{n}") for n, plan in enumerate(plans)]


def read_order(plan: str, triples: Sequence[Triple], planner: InputFormat) -> tuple[list[int], bool]:
    """(indices into `triples`, whether `plan` named each triple once and nothing else).

    Repeats and strays are skipped, and triples that the plan omits follow in the order shown, so no fact is lost.
    """
    shown = planner.shown_order(triples)
    waiting: dict[str, list[int]] = {}
    for place, index in enumerate(shown):
        name = planner.plan_text(triples, [[index]]) if planner.plan_content == "triples" else str(place)
        waiting.setdefault(name, []).append(index)
    names = _NEXT_FACT.split(plan) if planner.plan_content == "triples" else plan.replace(";", " ").split()
    order = [waiting[name].pop(0) for name in names if waiting.get(name)]
    return order + [index for index in shown if index not in order], len(order) == len(names) == len(shown)
