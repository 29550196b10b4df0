"""Pairing a file of texts with the entries that they were written for."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.plans import split_plan
from prince_fairseq.facts.records import Entry
from prince_fairseq.files import decode_lines, read_lines
from prince_fairseq.metrics.outputs import generated_count, read_outputs, text_of
from prince_fairseq.verbalize.checker import MAX_CHARACTERS, MAX_TRIPLES, Findings, check_text, is_checkable
from prince_fairseq.verbalize.wordings import Wordings

_LOG_LINES = 200  # More than fairseq-generate prints before its first text.


def _read_texts(name: str) -> Iterator[str]:
    lines = decode_lines(sys.stdin.buffer, "standard input") if name == "-" else read_lines(Path(name))
    head = list(islice(lines, _LOG_LINES))
    lines = chain(head, lines)
    if not generated_count(head):
        return (text_of(line, f"{name}, line {number}") for number, line in enumerate(lines, 1))
    if not Path(name).is_file():
        raise PrinceError(f"{name}: fairseq-generate's output is out of order, so it cannot be piped. Give a file.")
    return (split_plan(output)[1] for output in read_outputs(Path(name), generated_count(lines), "it"))


def check_texts(
    entries: Iterable[Entry], texts_file: str, wordings: Wordings | None = None, *, strict: bool = False
) -> Iterator[tuple[Entry, Findings]]:
    """Check each entry against its text in `texts_file`, which may be `-`. A skipped record's text is not checked."""
    texts = _read_texts(texts_file)
    fix = "Give one line for each input, an empty one for no text; `prince read` shows the inputs."
    count = 0
    for count, entry in enumerate(entries, 1):
        text = next(texts, None)
        if text is None:
            raise PrinceError(f"{texts_file}: ends after {count - 1:,} texts, before input {entry.id}. {fix}")
        if not is_checkable(entry.triples, text):
            raise PrinceError(
                f"{texts_file}, text {count:,}: input {entry.id} is over the limit of {MAX_TRIPLES} facts, or of "
                f"{MAX_CHARACTERS:,} characters in its facts or its text. Check it in parts."
            )
        yield entry, check_text(entry.triples, text if entry.triples else "", wordings, strict=strict)
    if any(text.strip() for text in texts):
        raise PrinceError(f"{texts_file}: has more texts than the {count:,} inputs. {fix}")
