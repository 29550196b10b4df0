"""Reading and writing CSV, with any common separator."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.store.atomic import new_file

SEPARATORS = ",;\t|"
HEADER_SEARCH_ROWS = 50

_DECLARED = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"\|?( *:?-+:? *\|)+( *:?-+:? *)?")
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
_MARKDOWN_MARKUP = re.compile(
    r"\\([!-/:-@\[-`{-~])|`([^`]+)`|\*\*([^*]+)\*\*|(?<![\w*])\*([^*\s][^*]*)\*(?![\w*])"
    r"|\[([^\[\]]+)\]\([^()\s]+\)|<br ?/?>"
)
_FORMULA_START = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"-+|[+-][$€£]?[.,]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?")
_SWALLOWED = (
    "has a quote that is closed only on line {}, though the lines up to there look like rows. Close it, and double "
    '("") each quote inside a value. If they are one value, put a space after a separator in it.'
)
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
    if separator == "|" and line.lstrip().startswith("| ") and line.rstrip().endswith(" |"):
        return _markdown_row(line, number)
    tidy = re.sub(rf'(?<=[^"]") +(?={re.escape(separator)}|$)', "", line).replace("\r", " ")
    try:
        return Record(number, next(csv.reader([tidy], delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        if separator in "\t|" and not any(cell.count('"') % 2 for cell in line.split(separator)):
            return Record(number, line.split(separator))
        return Record(number, next(csv.reader([tidy], delimiter=separator, skipinitialspace=True))[:-1], _BROKEN_QUOTE)


def _markdown_row(line: str, number: int) -> Record:
    def plain(markup: re.Match[str]) -> str:
        inner = markup[markup.lastindex] if markup.lastindex else " "
        return inner.replace("\\|", "|") if markup[2] else _MARKDOWN_MARKUP.sub(plain, inner)

    cells = _MARKDOWN_BAR.split(line.strip())
    cells = cells[not cells[0] : None if cells[-1] else -1]
    return Record(number, [_MARKDOWN_MARKUP.sub(plain, cell) for cell in cells])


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
                separator = max(widths, key=widths.__getitem__)
                if separator == "|":
                    below = list(islice(lines, 1))
                    lines = chain(below, lines)
                    if line.lstrip().startswith("| ") or (below and _MARKDOWN_RULE.fullmatch(below[0][1].strip())):
                        return above, _markdown_records(chain([(number, line)], lines))
                return above, _records(chain([(number, line)], lines), separator, line)
            above.append((number, line))
            if len(above) == HEADER_SEARCH_ROWS:
                break
    return above, None


def _markdown_records(lines: Lines) -> Iterator[Record]:
    """Quotes are text here. A rule under a row that follows a gap makes that row the header of another table."""
    header, waiting, is_after_gap = None, None, False
    for number, line in lines:
        is_rule = _MARKDOWN_RULE.fullmatch(line.strip())
        if waiting:
            is_another = is_rule and list(map(str.strip, waiting.cells)) != header
            yield waiting._replace(fault="starts a second table. Give it a file of its own.") if is_another else waiting
        record, waiting = _markdown_row(line, number), None
        header = header or list(map(str.strip, record.cells))
        if "|" in line and is_after_gap and not is_rule:
            waiting = record
        elif not is_rule:
            yield record
        is_after_gap = "|" not in line
    if waiting:
        yield waiting


def _swallows_rows(cells: Sequence[str], separator: str, header: str) -> bool:
    """Whether a value's lines hold just the separators that they would as rows, between two stray quotes."""
    if header.startswith('"'):  # Where even the header is quoted, a program wrote the quotes.
        return False
    last = len(cells) - 1
    for column, cell in enumerate(cells):
        is_prose = f"{separator} " in cell and f"{separator} " not in header
        counts = [part.count(separator) for part in cell.split("\n")] if "\n" in cell and not is_prose else []
        if counts and (counts[0], counts[-1]) == (last - column, column) and set(counts[1:-1]) <= {last, 0}:
            return True
    return False


def _records(lines: Lines, separator: str, header: str) -> Iterator[Record]:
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
                if len(taken) > 1 and _swallows_rows(cells, separator, header):
                    yield split_line(taken[0][1], separator, taken[0][0])._replace(
                        fault=_SWALLOWED.format(taken[-1][0])
                    )
                    break
                yield Record(taken[0][0], cells)
                taken.clear()
            else:
                return
        except csv.Error:
            yield split_line(taken[0][1], separator, taken[0][0])
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def could_be_formula(text: str) -> bool:
    """To a spreadsheet. `-5` and a dash for no value could not."""
    return bool(_FORMULA_START.match(text)) and not _SIGNED_NUMBER.fullmatch(text)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """For a spreadsheet, which garbles accents without the mark, and would run a text that looks like a formula."""
    with new_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            [f"'{cell}" if isinstance(cell, str) and could_be_formula(cell) else cell for cell in row] for row in rows
        )
