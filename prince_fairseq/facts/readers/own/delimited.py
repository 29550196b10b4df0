"""CSV and TSV with any common separator, Markdown tables, and `a | b | c` lines."""

from collections.abc import Iterator
from itertools import chain

from prince_fairseq.facts.readers.own.pipe_lines import are_pipe_lines, read_pipe_lines
from prince_fairseq.facts.readers.own.tables import is_header, no_header, read_table
from prince_fairseq.facts.readers.own.user_file import BadRecord, UserFile
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.csv_files import SEPARATORS, find_table, split_line


def has_triples(start: str) -> bool:
    """Whether a text that starts so is a table of triples."""
    above, records = find_table(enumerate(start.split("\n")), lambda cells: is_header(cells, None))
    return records is not None or are_pipe_lines([line for _, line in above])


def read_delimited(file: UserFile) -> Iterator[Entry | BadRecord]:
    lines = file.lines()
    above, records = find_table(lines, lambda cells: is_header(cells, file.subject))
    if records is not None:
        for _ in above:
            file.note("rows above the header ignored")
        return read_table(file, records)
    if file.subject is None and are_pipe_lines([line for _, line in above]):
        return read_pipe_lines(file, chain(above, lines))
    raise no_header(file, (split_line(line, mark).cells for _, line in above for mark in SEPARATORS))
