"""CSV and TSV with any common separator, Markdown tables, and `a | b | c` lines."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain

from prince_fairseq.facts.readers.kept_rows import KeptRows
from prince_fairseq.facts.readers.own.pipe_lines import are_pipe_lines, read_pipe_lines
from prince_fairseq.facts.readers.own.tables import is_header, no_header, read_table
from prince_fairseq.facts.readers.own.user_file import BadRecord, UserFile
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.csv_files import SEPARATORS, Lines, Record, find_table, split_line


def has_triples(start: str) -> bool:
    """Whether a text that starts so is a table of triples."""
    above, records = find_table(enumerate(start.split("\n")), lambda cells: is_header(cells, None))
    return records is not None or are_pipe_lines([line for _, line in above])


class _TypedLines:
    """What records do not tell: the separator, and the rest of a line behind a broken quote."""

    def __init__(self, kept: KeptRows, name: str) -> None:
        self._kept = kept
        self._is_csv = ".csv" in name.lower()[-8:]
        self._waiting: deque[tuple[int, str]] = deque()
        self._separator = ""

    def passing(self, lines: Lines) -> Lines:
        for numbered in lines:
            self._waiting.append(numbered)
            yield numbered

    def cells_of(self, record: Record) -> Sequence[str]:
        while self._waiting[0][0] < record.line:
            self._waiting.popleft()
        line = self._waiting[0][1]
        if not self._separator:
            self._separator = max(SEPARATORS, key=lambda mark: split_line(line, mark).cells == record.cells)
            if self._separator == ";" or self._is_csv:
                self._kept.separator = self._separator
        return line.split(self._separator) if record.fault and '"' in line else record.cells


def read_delimited(file: UserFile) -> Iterator[Entry | BadRecord]:
    typed = _TypedLines(file.reading.kept, file.name) if file.reading.kept else None
    lines = typed.passing(file.lines()) if typed else file.lines()
    above, records = find_table(lines, lambda cells: is_header(cells, file.subject))
    if records is not None:
        for _ in above:
            file.note("rows above the header ignored")
        return read_table(file, records, typed.cells_of) if typed else read_table(file, records)
    if file.subject is None and are_pipe_lines([line for _, line in above]):
        return read_pipe_lines(file, chain(above, lines))
    raise no_header(file, (split_line(line, mark).cells for _, line in above for mark in SEPARATORS))
