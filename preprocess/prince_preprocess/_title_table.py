"""A table of page titles and their QIDs, as a query service or a spreadsheet saves it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.csv_files import split_line
from prince_preprocess._records import QID
from prince_preprocess._streams import Piece, numbered_lines

_ITEM_CELL = re.compile(rf"(?:https?://www\.wikidata\.org/(?:entity|wiki)/|wd:)?({QID.pattern})", re.IGNORECASE)
_ARTICLE_URL = re.compile(r"^https?://[\w.-]+\.wikipedia\.org/wiki/")
_TITLE_HEADER = re.compile(r"title|article|wikipedia|sitelink", re.IGNORECASE)
_HEADER_LINES = 5
_ADVICE = (
    "Give Wikidata's JSON dump, or a title and a QID on each line with a tab or a comma between. "
    'Quote a title that holds a comma. A wider table needs a header that names one column "title".'
)


class _Layout(NamedTuple):
    delimiter: str
    width: int
    title: int
    qid: int


def _cells(line: str, delimiter: str) -> list[str]:
    cells = line.split(delimiter)
    # Between tabs, quotes are part of a title such as "Heroes", unless a program has plainly added them.
    if '"' in line and (delimiter != "\t" or '""' in line or all(cell.startswith('"') for cell in cells)):
        cells = list(split_line(line, delimiter).cells)
    return [cell.strip() for cell in cells]


def _layout(line: str, header: str) -> _Layout | None:
    """The table's layout, if `line` is a row of data and `header` the line before it."""
    for delimiter in "\t;,":
        cells = _cells(line, delimiter)
        items = [column for column, cell in enumerate(cells) if _ITEM_CELL.fullmatch(cell)]
        # Some titles look like QIDs, such as "Q10". Then the QID is taken to come last.
        others = [column for column, cell in enumerate(cells) if cell and [column] != items[-1:]]
        if len(others) > 1:
            names = _cells(header, delimiter)
            others = [column for column in others if column < len(names) and _TITLE_HEADER.search(names[column])]
        if items and others:
            return _Layout(delimiter, len(cells), others[0], items[-1])
    return None


def table_pairs(path: Path, pieces: Iterator[Piece], counts: Counter[str]) -> Iterator[tuple[str, str]]:
    numbered = (row for piece in pieces for row in numbered_lines(piece.data, str(path), piece.line))
    rows = (row for row in numbered if row[1].strip(" \t,;") and not row[1].startswith("#"))
    header = ""
    for first in islice(rows, _HEADER_LINES):
        if layout := _layout(first[1], header):
            break
        header = first[1]
    else:
        raise PrinceError(f"{path}: its first lines hold no title with a QID. {_ADVICE}")
    for number, line in chain([first], rows):
        cells = _cells(line, layout.delimiter)
        fits = len(cells) > max(layout.title, layout.qid) and not any(cells[layout.width :])
        if fits and not (cells[layout.title] and cells[layout.qid]):
            counts["rows that lack a title or a QID"] += 1
        elif fits and (item := _ITEM_CELL.fullmatch(cells[layout.qid])):
            yield _ARTICLE_URL.sub("", cells[layout.title]), item[1].upper()
        else:
            raise PrinceError(f"{path}, line {number}: not a title and a QID. {_ADVICE}")
