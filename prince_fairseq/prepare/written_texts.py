"""The texts that a system wrote, as a stream and without their plans."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.files import decode_lines, read_lines
from prince_fairseq.store.outputs import Written, generated_count, read_outputs, text_of

_LOG_LINES = 200  # More than fairseq-generate prints before its first text.


def read_texts(name: str, encoding: str | None = None) -> Iterator[Written]:
    is_piped = name == "-"
    lines = decode_lines(sys.stdin.buffer, "standard input", encoding) if is_piped else read_lines(Path(name), encoding)
    head = list(islice(lines, _LOG_LINES))
    lines = chain(head, lines)
    if not generated_count(head):
        return (text_of(line, f"{name}, line {number}") for number, line in enumerate(lines, 1))
    if not Path(name).is_file():
        raise PrinceError(f"{name}: fairseq-generate's output is out of order, so it cannot be piped. Give a file.")
    outputs = read_outputs(Path(name), generated_count(lines), "it", encoding=encoding)
    return (Written(split_plan(output)[1]) for output in outputs)
