"""The model-written records, with their texts and model-made labels.

    Marrow Lane Bakery | opened | 2014
    | seats | 24                          the subject of the line above
    > a right text
    ! 2 near > a wrong text               the facts that it misstates, from 1 (0: it only adds a claim), and the fault
    = a plain text                        right, and in the headers' own words
    ~ 1,2 > a generated text              by the general model after its first round; labelled likewise, or not if right

Only the right text is always there. Records in `fresh/` are never trained on.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.facts.records import Triple


class Labelled(NamedTuple):
    text: str
    is_right: bool
    misstated: tuple[Triple, ...]


class Written(NamedTuple):
    triples: tuple[Triple, ...]
    right: str
    wrong: str
    misstated: tuple[Triple, ...]
    fault: str
    plain: str
    generated: Labelled


def _labelled(line: str, triples: Sequence[Triple]) -> Labelled:
    label, _, text = line.partition(">")
    numbers = [int(number) for number in re.findall(r"\d+", label)]
    return Labelled(text.strip(), not numbers, tuple(triples[number - 1] for number in numbers if number))


def _record(block: str) -> Written:
    triples: list[Triple] = []
    texts = dict.fromkeys(">!=~", "")
    for line in (line for line in block.splitlines() if not line.startswith("# Model")):
        if line[0] in texts:
            texts[line[0]] = line[1:].strip()
        else:
            subject, property_, value = (part.strip() for part in line.split("|"))
            triples.append(Triple(subject or triples[-1].subject, property_, value))
    wrong, fault = _labelled(texts["!"], triples), texts["!"].partition(">")[0].strip("0123456789, ")
    generated = _labelled(texts["~"], triples)
    return Written(tuple(triples), texts[">"], wrong.text, wrong.misstated, fault, texts["="], generated)


def read_written(pattern: str = "written/*.txt") -> Iterator[Written]:
    for path in sorted(Path(__file__).parent.glob(pattern)):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            if "|" in block:
                yield _record(block.strip())
