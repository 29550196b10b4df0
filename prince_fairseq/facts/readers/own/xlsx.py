"""Excel workbooks: the one visible sheet that has a table of facts."""

import io
import json
import re
import sqlite3
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any

from openpyxl.packaging.manifest import Override
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.xml.constants import ARC_ROOT_RELS, ARC_STYLE, SHARED_STRINGS, XLSX
from openpyxl.xml.functions import iterparse

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.kept_rows import Cell, SheetText
from prince_fairseq.facts.readers.own.cell_formats import cell_text
from prince_fairseq.facts.readers.own.fields import UNCOMPUTED
from prince_fairseq.facts.readers.own.tables import is_header, no_header, read_table
from prince_fairseq.facts.readers.own.user_file import BadRecord, UserFile, quoted
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.csv_files import HEADER_SEARCH_ROWS, Record

MAX_UNPACKED_BYTES = 512 * 2**20
_MAX_ROWS = 2**20  # Excel's own limit.
_ZERO_PADDED = re.compile(r"[^.0]*00")


class _Reader(ExcelReader):
    """openpyxl looks for some parts where Excel puts them. The package's relationships say where they are."""

    def read_manifest(self) -> None:
        super().read_manifest()
        book = self._related(ARC_ROOT_RELS).get("officeDocument")
        parts = self._related(get_rels_path(book)) if book else {}
        for part, kind in ((book, XLSX), (parts.get("sharedStrings"), SHARED_STRINGS)):
            if part in self.valid_files:
                self.package.Override.append(Override(f"/{part}", kind))
        if parts.get("styles") in self.valid_files:
            self.archive.NameToInfo[ARC_STYLE] = self.archive.getinfo(parts["styles"])

    def _related(self, name: str) -> dict[str, str]:
        links = get_dependents(self.archive, name) if name in self.valid_files else ()
        return {link.Type.rpartition("/")[2]: link.target for link in links}


def read_xlsx(file: UserFile) -> Iterator[Entry | BadRecord]:
    warnings.filterwarnings("ignore", module="openpyxl")  # Of styles and extensions, which hold no values.
    try:
        content = io.BytesIO(file.stream.read(MAX_UNPACKED_BYTES))
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_UNPACKED_BYTES:
            raise PrinceError(
                f"{file.name}: unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB. Save it as CSV."
            )
        reader = _Reader(content, read_only=True, data_only=True, keep_links=False)
        reader.read()
        with closing(reader.wb) as book:
            yield from _read_book(file, book)
    except (PrinceError, sqlite3.Error):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises.
        raise PrinceError(
            f"{file.name}: not an xlsx workbook that can be read ({error}). Save it again as xlsx or CSV."
        ) from error


def _read_book(file: UserFile, book: Any) -> Iterator[Entry | BadRecord]:
    tables, seen = [], []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = _rows(sheet, _kept_text if file.reading.kept else _text)
        for above, record in enumerate(islice(rows, HEADER_SEARCH_ROWS)):
            if is_header(record.cells, file.subject):
                tables.append((sheet.title, above, chain([record], rows)))
                break
            seen.append(record.cells)
    if not tables:
        raise no_header(file, seen)
    if len(tables) > 1:
        raise PrinceError(
            f"{file.name}: the sheets {', '.join(quoted(table[0]) for table in tables)} each hold a table of facts, so "
            "it is not clear which to read. Hide all but one, or save that one as CSV."
        )
    title, above, records = tables[0]
    for _ in range(above):
        file.note("rows above the header ignored")
    for _ in book.worksheets[1:]:
        file.note("sheets ignored", detail=f"reading only the sheet {quoted(title)}.")
    file.name, file.unit = f"{file.name}, sheet {quoted(title)}", "row"
    yield from read_table(file, records)


def _text(cell: Any) -> str:
    return "" if cell.value is None else cell_text(cell.value, cell.number_format or "")


def _kept_text(cell: Any) -> str:
    text, value, number_format = SheetText(_text(cell)), cell.value, cell.number_format or "General"
    if value is None or isinstance(value, str):
        text.cell = Cell(text, json.dumps(text or None, ensure_ascii=False))
    elif isinstance(value, int | float):
        shown = text if _ZERO_PADDED.match(number_format) else value  # A postal code is no amount.
        text.cell = Cell(text, json.dumps(shown, ensure_ascii=False), value, number_format)
    else:
        text.cell = Cell(text, json.dumps(text), to_excel(value) if number_format != "General" else None, number_format)
    return text


def _rows(sheet: Any, text_of: Callable[[Any], str]) -> Iterator[Record]:
    """The rows that hold anything. A cell merged downwards stands in each of its rows."""
    with sheet._get_source() as source:
        merged_until, uncomputed = _merges_and_formulas(source)
    sheet.reset_dimensions()  # Some programs write wrong ones, and rows beyond them would be lost.
    carried: dict[int, tuple[int, str]] = {}
    width = 0
    for number, row in enumerate(islice(sheet.iter_rows(), _MAX_ROWS), 1):
        cells = list(map(text_of, row))
        for column in uncomputed.get(number, ()):
            cells[column] = UNCOMPUTED
        if not any(cell.strip() for cell in cells):
            continue
        carried = {column: merge for column, merge in carried.items() if merge[0] >= number}
        for column, (_, text) in carried.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        for column, last in merged_until.get(number, ()):
            carried[column] = last, cells[column] if column < len(cells) else ""
        width = max(width, len(cells))  # Empty cells at a row's end are not stored.
        yield Record(number, cells + [""] * (width - len(cells)))


def _merges_and_formulas(source: IO[bytes]) -> tuple[dict[int, list[tuple[int, int]]], dict[int, list[int]]]:
    """By row: (column, last row) of merges that start there, and columns of formulas with no stored result.

    openpyxl's streaming mode shows both as empty cells.
    """
    merges: dict[int, list[tuple[int, int]]] = {}
    formulas: dict[int, list[int]] = {}
    for _, element in iterparse(source):
        tag = element.tag.rpartition("}")[2]
        if tag == "mergeCell":
            column, first, _, last = range_boundaries(element.get("ref"))
            merges.setdefault(first, []).append((column - 1, last))
        elif tag == "row":
            for cell in element:
                is_formula = len(cell) > 0 and cell[0].tag.endswith("}f")
                if is_formula and cell.get("t") != "str" and not cell.findtext("{*}v"):
                    row, column = coordinate_to_tuple(cell.get("r"))
                    formulas.setdefault(row, []).append(column - 1)
            element.clear()
    return merges, formulas
