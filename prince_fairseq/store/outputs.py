"""Reading a system's outputs: a text a line, plain or in JSON, or all that `fairseq-generate` printed."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import read_lines

_GENERATED = re.compile(r"([STHDP])-([0-9]{1,12})\t(.*)", re.DOTALL)


def read_outputs(path: Path, expected: int, split_name: str) -> list[str]:
    """One output for each of a split's `expected` entries, in the split's order, with any plan still on it."""
    lines = list(read_lines(path))
    if any(_GENERATED.match(line) for line in lines):
        outputs = _best_generated(lines, path)
        fix = "Give fairseq-generate's whole output for that split, or change --split."
    else:
        outputs = lines
        fix = "Give one line for each entry (an empty one for no text), or change --split."
        # Blank lines at the end are an editor's, unless one further up may have pushed the texts down.
        if all(line.strip() for line in lines[:expected]) and not any(line.strip() for line in lines[expected:]):
            outputs = lines[:expected]
        outputs = [text_of(line, f"{path}, line {number}") for number, line in enumerate(outputs, 1)]
    if len(outputs) != expected:
        raise PrinceError(f"{path}: holds {len(outputs):,} texts, but {split_name} has {expected:,} entries. {fix}")
    return outputs


def text_of(line: str, place: str) -> str:
    """The line itself, or the text in a line of `prince verbalize --json`."""
    try:
        text = json.loads(line).get("text") if line.startswith("{") else line
    except (ValueError, RecursionError):
        return line
    if not isinstance(text, str):  # Checked as it stands, a record that repeats its facts would pass.
        raise PrinceError(f'{place}: a JSON object with no "text". Write {{"text": "A text."}}, or the text alone.')
    return text


def generated_count(lines: Iterable[str]) -> int:
    """How many inputs have a text, if the lines are `fairseq-generate`'s."""
    return len({match[2] for match in map(_GENERATED.match, lines) if match and match[1] == "D"})


def read_sources(path: Path) -> dict[int, str]:
    """The inputs that the model saw, by entry, if the file is `fairseq-generate`'s."""
    matches = map(_GENERATED.fullmatch, read_lines(path)) if path.is_file() else ()  # A pipe can be read only once.
    return {int(match[2]): match[3].strip() for match in matches if match and match[1] == "S"}


def _best_generated(lines: Sequence[str], path: Path) -> list[str]:
    """Inputs come in the order of their batches, between log lines. The first of an n-best list is the best."""
    outputs: dict[int, str] = {}
    for place, line in enumerate(lines, 1):
        if match := _GENERATED.fullmatch(line):
            kind, number = match[1], int(match[2])
            if kind == "D":
                outputs.setdefault(number, match[3].partition("\t")[2])
            elif kind == "S" and number in outputs:
                raise PrinceError(f"{path}, line {place}: a second S-{number}. Give the output of one run alone.")
    gap = next((number for number in range(len(outputs) or 1) if number not in outputs), None)
    if gap is not None:
        raise PrinceError(f"{path}: has no line D-{gap}. Let fairseq-generate finish, and give its whole output.")
    return [outputs[number] for number in range(len(outputs))]
