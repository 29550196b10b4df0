"""Rows as an xlsx workbook, in which every cell is a value."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.kept_rows import Cell, sheet_number
from prince_fairseq.facts.readers.own.user_file import quoted
from prince_fairseq.facts.results.text_files import Rows
from prince_fairseq.store.csv_files import could_be_formula

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 2**20, 2**14, 2**15 - 1  # Excel's own.

_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDTH, _TEXT_WIDTH = 16, 80


def _escaped(text: str) -> str:
    """The format's own spelling of what XML cannot hold."""
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def refuse_too_large(path: Path, header: Sequence[str], rows: Rows) -> None:
    fix = "Give --out a name that ends in .csv or .jsonl."
    if len(header) > MAX_COLUMNS:
        raise PrinceError(f"{path}: a sheet holds {MAX_COLUMNS:,} columns, and this one needs {len(header):,}. {fix}")
    for number, row in enumerate(chain([[Cell(name) for name in header]], rows), 1):
        if number > MAX_ROWS:
            raise PrinceError(f"{path}: a sheet holds {MAX_ROWS:,} rows, and this one needs more. {fix}")
        for name, cell in zip(header, row, strict=True):
            if cell and len(_escaped(cell.text).encode("utf-16-le")) > 2 * MAX_CHARACTERS:
                raise PrinceError(
                    f"{path}, row {number}: {quoted(name)} is over a cell's {MAX_CHARACTERS:,} characters. {fix}"
                )


def write_workbook(path: Path, header: Sequence[str], rows: Rows, text_at: int, *, has_decimal_points: bool) -> None:
    """Where the decimal mark may be a comma, `1.234` stays a text."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Texts")
    sheet.freeze_panes = "A2"
    for place in range(len(header)):
        sheet.column_dimensions[get_column_letter(place + 1)].width = _TEXT_WIDTH if place == text_at else _WIDTH

    def written(cell: Cell | None) -> Any:
        if cell is None or not cell.text:
            return None
        if cell.json is None and (has_decimal_points or "." not in cell.text):
            cell = cell._replace(**sheet_number(cell.text))
        made = WriteOnlyCell(sheet, _escaped(cell.text) if cell.number is None else cell.number)
        if cell.number is None:
            made.data_type = "s"  # openpyxl takes `=1+1` for a formula, and `#REF!` for an error.
            if could_be_formula(cell.text) or cell.text.isdigit():
                made.quotePrefix = True  # It also stays a text when it is edited.
        elif cell.number_format != "General":
            made.number_format = cell.number_format
        return made

    names = [written(Cell(name, json='""')) for name in header]
    for name in filter(None, names):
        name.font = Font(name="Calibri", size=11, bold=True)
    sheet.append(names)
    wrapped = Alignment(wrap_text=True)
    for row in rows:
        cells = list(map(written, row))
        if cells[text_at] is not None:
            cells[text_at].alignment = wrapped
        sheet.append(cells)
    book.save(path)
