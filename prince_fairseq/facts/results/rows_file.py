"""Joining rows to their results, in a file that appears whole or not at all."""

import logging
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.kept_rows import Cell, KeptRows, json_cell, json_text
from prince_fairseq.facts.readers.own.fields import name_key
from prince_fairseq.facts.readers.piped import scratch_space
from prince_fairseq.facts.records import Entry
from prince_fairseq.facts.results.text_files import unused_name, write_delimited, write_jsonl
from prince_fairseq.store.atomic import new_file
from prince_fairseq.store.files import UNDECODED

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")

_logger = logging.getLogger(__name__)


def refuse_bad_place(out: Path, facts: str, *other_inputs: str | None) -> None:
    """`facts` may be `-`, which a shell may have taken from a file."""
    if out.suffix.lower() not in SUFFIXES:
        raise PrinceError(f"--out {out}: not a kind of file that we write. End its name in {', '.join(SUFFIXES)}.")
    if os.path.lexists(out) and not out.is_file():
        raise PrinceError(f"--out {out}: exists and is not a file. Choose another name.")
    if os.path.isdir(facts) and out.resolve().is_relative_to(Path(facts).resolve()):
        raise PrinceError(f"--out {out}: lies in {facts}, where it would be read as facts. Choose another folder.")
    if not out.exists():
        return
    names = [name for name in (facts, *other_inputs) if name and name != "-"]
    inside = (path for name in names if os.path.isdir(name) for path in Path(name).rglob("*"))
    for given in chain([sys.stdin] if facts == "-" else [], names, inside):
        with suppress(OSError):
            if os.path.samestat(out.stat(), os.stat(given if isinstance(given, str | Path) else given.fileno())):
                raise PrinceError(f"--out {out}: is an input, and would be replaced. Choose another name.")


class RowsFile:
    """Made by `new_rows_file`. Give `hold` the entries that were read with `kept`, then `add` each one's result."""

    def __init__(self, path: Path, kept: KeptRows, blank: Mapping[str, Any]) -> None:
        self.kept = kept
        self.counts: Counter[str] = Counter()
        self._path = path
        self._suffix = path.suffix.lower()
        self._blank = blank
        self._numbers = count()

    def hold(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Read to the end first, so that a fault in the last row costs no time of the model's."""
        self.counts += self.kept.hold(entries)
        self._refuse_too_large()
        return self.kept.entries()

    def add(self, result: Mapping[str, Any]) -> None:
        self.kept.set_result(next(self._numbers), result)

    def write(self, scratch: Path) -> None:
        self._refuse_too_large()
        header, rows = self._header(), self._rows(self.counts)
        for name, used in zip(self._blank, header[len(self.kept.header) :], strict=True):
            if name != used:
                _logger.warning("%s: the rows have a column `%s`, so ours is `%s`.", self._path, name, used)
        if self._suffix == ".xlsx":
            from prince_fairseq.facts.results.workbook import write_workbook

            write_workbook(scratch, header, rows, len(self.kept.header), has_decimal_points=self.kept.separator != ";")
        elif self._suffix == ".jsonl":
            write_jsonl(scratch, header, rows)
        else:
            write_delimited(scratch, header, rows, "\t" if self._suffix == ".tsv" else self.kept.separator, self.counts)

    def _refuse_too_large(self) -> None:
        if self._suffix == ".xlsx":
            from prince_fairseq.facts.results.workbook import refuse_too_large

            refuse_too_large(self._path, self._header(), self._rows(Counter()))

    def _header(self) -> list[str]:
        header = list(map(_encodable, self.kept.header))
        taken = set(map(name_key, header))
        for name in self._blank:
            header.append(unused_name(f"prince_{name}" if name_key(name) in taken else name, taken, name_key))
        return header

    def _rows(self, counts: Counter[str]) -> Iterator[list[Cell | None]]:
        """None stands for a cell that a row does not have."""
        width = len(self.kept.header)
        for cells, result in self.kept.rows(self._blank):
            row = [*map(cells.get, range(width)), *(_result_cell(result.get(name)) for name in self._blank)]
            for place, cell in enumerate(row):
                if cell and UNDECODED.search(cell.text):
                    counts["cells with bytes that are not text, replaced by U+FFFD"] += 1
                    row[place] = cell._replace(text=_encodable(cell.text), json=cell.json and _encodable(cell.json))
            yield row


def _encodable(text: str) -> str:
    return UNDECODED.sub("\ufffd", text)


def _result_cell(value: Any) -> Cell:
    if isinstance(value, float):
        return Cell(f"{value:.4f}", json_text(value), value, "0.0000")
    if isinstance(value, list | tuple):
        items = (" | ".join(map(str, item)) if isinstance(item, list | tuple) else str(item) for item in value)
        return Cell("; ".join(items), json_text(value))
    return json_cell(value)


@contextmanager
def new_rows_file(path: Path, blank: Mapping[str, Any]) -> Iterator[RowsFile]:
    """`blank` is the result of a row that is no input, such as a total. Its keys name the added columns."""
    with new_file(path.resolve() if path.is_symlink() else path) as scratch, closing(KeptRows()) as kept:
        rows = RowsFile(path, kept, blank)
        with scratch_space():
            yield rows
        rows.write(scratch)
