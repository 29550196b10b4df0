"""Reading a system's outputs: a text a line, plain or in JSON, or all that `fairseq-generate` printed."""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import read_lines

_GENERATED = re.compile(r"([STHDP])-([0-9]{1,12})\t(.*)", re.DOTALL)

_logger = logging.getLogger(__name__)


class Written(NamedTuple):
    text: str
    id: str | None = None


def read_outputs(
    path: Path, expected: int, split_name: str, *, ids: Sequence[str] | None = None, encoding: str | None = None
) -> list[str]:
    """One output for each of a split's `expected` entries, in the split's order, with any plan still on it.

    Texts that carry ids are put in the order of `ids`, the entries' own.
    """
    numbered = enumerate(read_lines(path, encoding), 1)
    head = list(islice(numbered, expected))
    count = filled = 0
    for count, line in chain(head, numbered):
        if line[1:2] == "-" and _GENERATED.match(line):
            outputs = _best_generated(chain([(count, line)], head[count:], numbered), path)
            written, count = list(map(Written, outputs)), len(outputs)
            fix = "Give fairseq-generate's whole output for that split, or change --split."
            break
        if line.strip():
            filled = count
    else:
        fix = "Give one line for each entry (an empty one for no text), or change --split."
        # Blank lines at the end are an editor's, unless one further up may have pushed the texts down.
        if filled == expected and all(line.strip() for _, line in head):
            count = expected
        written = [text_of(line, f"{path}, line {number}") for number, line in head]
    if count != expected:
        raise PrinceError(f"{path}: holds {count:,} texts, but {split_name} has {expected:,} entries. {fix}")
    return [one.text for one in (written if ids is None else in_order_of(ids, written, str(path)))]


def text_of(line: str, place: str) -> Written:
    """The line itself, or the text and the id in a line of `prince verbalize --json`."""
    try:
        record = json.loads(line) if line.startswith("{") else {"text": line}
    except (ValueError, RecursionError):
        return Written(line)
    text = record.get("prince_text", record.get("text"))  # `--out` leaves the rows' own `text` as it is.
    if not isinstance(text, str):  # Checked as it stands, a record that repeats its facts would pass.
        raise PrinceError(f'{place}: a JSON object with no "text". Write {{"text": "A text."}}, or the text alone.')
    return Written(text, None if record.get("id") is None else str(record["id"]))


def in_order_of(ids: Sequence[str], written: Sequence[Written], name: str) -> Sequence[Written]:
    """The texts by their ids, if they carry any that are out of place."""
    if all(one.id in (None, id_) for one, id_ in zip(written, ids, strict=False)):
        return written
    by_id = {one.id: one for one in written}
    if by_id.keys().isdisjoint(ids) or len(by_id) == 1 < len(written):
        _logger.warning("%s: its ids are not those of the inputs, so its texts are taken in their order.", name)
        return written
    if (missing := next((id_ for id_ in ids if id_ not in by_id), None)) is not None:
        raise PrinceError(f"{name}: has no text with the id {missing!r:.80}. Give each input's id once, or no ids.")
    return [by_id[id_] for id_ in ids]


def generated_count(lines: Iterable[str]) -> int:
    """How many inputs have a text, if the lines are `fairseq-generate`'s."""
    return len({match[2] for match in map(_GENERATED.match, lines) if match and match[1] == "D"})


def read_sources(path: Path) -> dict[int, str]:
    """The inputs that the model saw, by entry, if the file is `fairseq-generate`'s."""
    matches = map(_GENERATED.fullmatch, read_lines(path)) if path.is_file() else ()  # A pipe can be read only once.
    return {int(match[2]): match[3].strip() for match in matches if match and match[1] == "S"}


def _best_generated(numbered: Iterable[tuple[int, str]], path: Path) -> list[str]:
    """Inputs come in the order of their batches, between log lines. The first of an n-best list is the best."""
    outputs: dict[int, str] = {}
    for place, line in numbered:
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
