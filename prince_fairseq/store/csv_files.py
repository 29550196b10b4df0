"""Reading and writing CSV, with any common separator."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.store.atomic import new_file

SEPARATORS = ",;\t|"
HEADER_SEARCH_ROWS = 50

_DECLARED = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"\|?( *:?-+:? *\|)+( *:?-+:? *)?")
_BROKEN_QUOTE = (
    f"has a quote that is not closed where its value ends, or a value of over {csv.field_size_limit():,} "
    'characters. Put quotes around the whole value, and double ("") each quote inside it.'
)

Lines = Iterator[tuple[int, str]]


class Record(NamedTuple):
    line: int
    cells: Sequence[str]  # With a fault, those before the damage.
    fault: str = ""


def split_line(line: str, separator: str, number: int = 0) -> Record:
    """Files typed in an editor have spaces after closing quotes; those with tabs or bars often don't quote at all."""
    if len(line) >= csv.field_size_limit():
        return Record(number, [], _BROKEN_QUOTE)
    tidy = re.sub(rf'(?<=[^"]") +(?={re.escape(separator)}|$)', "", line).replace("\r", " ")
    try:
        return Record(number, next(csv.reader([tidy], delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        if separator in "\t|" and not any(cell.count('"') % 2 for cell in line.split(separator)):
            return Record(number, line.split(separator))
        return Record(number, next(csv.reader([tidy], delimiter=separator, skipinitialspace=True))[:-1], _BROKEN_QUOTE)


def find_table(
    lines: Lines, is_header: Callable[[Sequence[str]], bool]
) -> tuple[list[tuple[int, str]], Iterator[Record] | None]:
    """The filled lines above the header, and the records from the header on. The header shows the separator."""
    separators, above = SEPARATORS, list[tuple[int, str]]()
    for number, line in lines:
        if not above and (declared := _DECLARED.fullmatch(line)) and declared[1] not in '" ':
            separators = declared[1]
        elif line.strip():
            widths = {mark: len(cells) for mark in separators if is_header(cells := split_line(line, mark).cells)}
            if widths:
                return above, _records(chain([(number, line)], lines), max(widths, key=widths.__getitem__))
            above.append((number, line))
            if len(above) == HEADER_SEARCH_ROWS:
                break
    return above, None


def _records(lines: Lines, separator: str) -> Iterator[Record]:
    """After a record with broken quotes, reading goes on from its second line, so that it swallows no others."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def feed() -> Iterator[str]:
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            yield numbered[1] + "\n"

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if not (separator == "|" and _MARKDOWN_RULE.fullmatch(taken[0][1].strip())):
                    yield Record(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error:
            yield split_line(taken[0][1], separator, taken[0][0])
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """For a spreadsheet, which garbles accents without the mark, and would run a text that looks like a formula."""
    with new_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            [f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell for cell in row]
            for row in rows
        )
