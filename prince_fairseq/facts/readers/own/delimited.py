"""CSV and TSV with any common separator, Markdown tables, and `a | b | c` lines."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain

from prince_fairseq.facts.readers.own.pipe_lines import are_pipe_lines, read_pipe_lines
from prince_fairseq.facts.readers.own.tables import (
    HEADER_SEARCH_ROWS,
    BrokenRow,
    Cells,
    is_header,
    no_header,
    read_table,
)
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, Lines, UserFile
from prince_fairseq.facts.records import Entry

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"\|?( *:?-+:? *\|)+( *:?-+:? *)?")
_SPACE_AFTER_QUOTE = {mark: re.compile(rf'(?<=[^"]") +(?={re.escape(mark)}|$)') for mark in _SEPARATORS}


def has_triples(start: str) -> bool:
    """Whether a text that starts so is a table of triples."""
    lines = list(filter(None, start.split("\n", 2 * HEADER_SEARCH_ROWS)[: 2 * HEADER_SEARCH_ROWS]))
    return are_pipe_lines(lines) or any(
        is_header(_loose_cells(line, mark), None) for line in lines for mark in _SEPARATORS
    )


def read_delimited(file: UserFile) -> Iterator[Entry | BadRecord]:
    """The separator is the one under which some line near the top is a header."""
    lines = file.lines()
    separators, above = _SEPARATORS, list[tuple[int, str]]()
    for number, line in lines:
        if not above and (declared := _DECLARED.fullmatch(line)):
            separators = declared[1]
            continue
        if not line.strip():
            continue
        headers = {mark: cells for mark in separators if is_header(cells := _loose_cells(line, mark), file.subject)}
        if headers:
            separator = max(headers, key=lambda mark: len(headers[mark]))
            for _ in above:
                file.note("rows above the header ignored")
            rows = _cells(chain([(number, line)], lines), separator)
            header = next(rows)[1]  # Read again, since a name in quotes may go on over lines.
            return read_table(file, number, headers[separator] if isinstance(header, Fault) else header, rows)
        above.append((number, line))
        if len(above) == HEADER_SEARCH_ROWS:
            break
    if file.subject is None and are_pipe_lines([line for _, line in above]):
        return read_pipe_lines(file, chain(above, lines))
    raise no_header(file, (_loose_cells(line, mark) for _, line in above for mark in separators))


def _loose_cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except (csv.Error, ValueError):
        return [line]


def _cells(lines: Lines, separator: str) -> Cells:
    """After a record with broken quotes, reading goes on from its second line, so that it swallows no others."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def feed() -> Iterator[str]:
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            yield numbered[1] + "\n"

    def reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)

    records = reader()
    while True:
        taken.clear()
        try:
            cells = next(records)
            if not (separator == "|" and _MARKDOWN_RULE.fullmatch(taken[0][1].strip())):
                yield taken[0][0], cells
        except StopIteration:
            return
        except csv.Error:
            yield taken[0][0], _mended(taken[0][1], separator)
            again.extendleft(reversed(taken[1:]))
            records = reader()


def _mended(line: str, separator: str) -> list[str] | Fault:
    """Files typed in an editor have spaces after closing quotes; those with tabs or bars often don't quote at all."""
    if len(line) < csv.field_size_limit():
        tidy = _SPACE_AFTER_QUOTE[separator].sub("", line) if separator in _SPACE_AFTER_QUOTE else line
        try:
            return next(csv.reader([tidy], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            if separator in "\t|" and not any(cell.count('"') % 2 for cell in line.split(separator)):
                return line.split(separator)
    return BrokenRow(
        f"has a quote that is not closed where its value ends, or a value of over {csv.field_size_limit():,} "
        'characters. Put quotes around the whole value, and double ("") each quote inside it.',
        _loose_cells(line, separator)[:-1],
    )
