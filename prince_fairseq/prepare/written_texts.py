"""The texts that a system wrote, as a stream and without their plans."""

import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.files import decode_lines, read_lines
from prince_fairseq.store.outputs import Written, generated_count, read_outputs, text_of

_LOG_LINES = 200  # More than fairseq-generate prints before its first text.
_RESULTS_HEADER = re.compile(r"text[,;|\t](?:prince_)?missing[,;|\t](?:prince_)?unsupported[,;|\t]")
_IS_A_TABLE = "is a table, not a list of texts. Give a text a line, or the output of `verbalize --json`."


def read_texts(name: str, encoding: str | None = None) -> Iterator[Written]:
    if name.lower().endswith(".xlsx"):
        raise PrinceError(f"{name}: {_IS_A_TABLE}")
    is_piped = name == "-"
    lines = decode_lines(sys.stdin.buffer, "standard input", encoding) if is_piped else read_lines(Path(name), encoding)
    head = list(islice(lines, _LOG_LINES))
    if head and _RESULTS_HEADER.search(head[0]):
        raise PrinceError(f"{name}: {_IS_A_TABLE}")
    lines = chain(head, lines)
    if not generated_count(head):
        return (text_of(line, f"{name}, line {number}") for number, line in enumerate(lines, 1))
    if not Path(name).is_file():
        raise PrinceError(f"{name}: fairseq-generate's output is out of order, so it cannot be piped. Give a file.")
    outputs = read_outputs(Path(name), generated_count(lines), "it", encoding=encoding)
    return (Written(split_plan(output)[1]) for output in outputs)
