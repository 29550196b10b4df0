"""The rows of a table that are not data: a second header, units, comments, notes and totals."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from prince_fairseq.facts.readers.own.fields import is_empty_marker, name_key
from prince_fairseq.facts.readers.own.user_file import UserFile
from prince_fairseq.store.csv_files import Record

_UNITS = re.compile(r"[(\[]?(units?( of measure(ment)?)?|uom)[)\]:]?")
_NO_UNIT = re.compile(r"[-–—]?|n/?a|none", re.IGNORECASE)
_TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum|average|mean)( ?\((\d+ |all\b).*\))? ?[:*]?", re.IGNORECASE)
_TOTAL_WORD = re.compile(r"\b((sub)?totals?|sum|all|overall|combined)\b", re.IGNORECASE)
_FIGURE = re.compile(r"[\W\d]*")
_AMOUNT = re.compile(r"[$€£]?(-?\d[\d,]{0,24}(?:\.\d+)?)\s?[^\d\s]{0,3}")
_NOTE_WORD = re.compile(r"((?:data )?sources?|(?:foot)?notes?|(?:last )?updated|n\.?b\.?)\s*(:|$)", re.IGNORECASE)
_RESULTS = ["text", "missing", "unsupported", "method", "relations checked", "score"]
_NOTE_MARK = re.compile(r"([*†‡©¹²³]+)(\s?)(?=\w)")


def under_header(file: UserFile, names: list[str], rows: Iterator[Record]) -> tuple[list[str], Iterator[Record]]:
    """Join a second row of names to the first, or put a row of units after the figures below it."""
    first = next((row for row in rows if row.fault or any(map(str.strip, row.cells))), None)
    if first is None:
        return names, rows
    cells = [" ".join(cell.split()) for cell in first.cells]
    column = list(map(name_key, names)).index(name_key(file.subject or ""))
    label = name_key(cells[column]) if column < len(cells) and not first.fault else ""
    if label == name_key(names[column]) and list(map(name_key, cells)) != list(map(name_key, names)):
        file.note("second rows of a header joined to the first", first.line, "taken for the header's second row.")
        return _joined(names, cells), rows
    if _UNITS.fullmatch(label) and not any(map(_AMOUNT.fullmatch, cells)):
        file.note("rows of units added to the figures", first.line, "taken for the units of the figures below it.")
        units = [
            "" if at == column or _NO_UNIT.fullmatch(cell) else cell.strip("()[]") for at, cell in enumerate(cells)
        ]
        return names, (row._replace(cells=_with_units(row.cells, units)) for row in rows)
    return names, chain([first], rows)


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A name that is merged over several columns stands only in the first."""
    names, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        is_alone = name_key(below) in ("", name_key(above))
        group = "" if is_alone else above or group
        names.append(above if is_alone else f"{group} {below}".strip())
    return names


def _with_units(cells: Sequence[str], units: Sequence[str]) -> list[str]:
    pairs = zip(cells, chain(units, ("" for _ in cells)), strict=False)
    return [f"{cell.strip()} {unit}" if unit and cell.strip()[-1:].isdigit() else cell for cell, unit in pairs]


def without_results(file: UserFile, line: int, names: Sequence[str], rows: Iterator[Record]) -> Iterator[Record]:
    """Empties the columns that `verbalize --out` added, which are no facts. A plain `text` stays a text."""
    keys = [re.sub(r"^prince | \d+$", "", name_key(name)) for name in names]
    added: set[int] = set()
    for start in (at for at in range(len(keys)) if keys[at : at + 4] == _RESULTS[:4]):
        end = start + (6 if keys[start : start + 6] == _RESULTS else 4)
        added.update(range(start + (name_key(names[start]) == "text"), end))
    if not added:
        return rows
    file.note("tables with earlier results", line, "ignoring the findings that `verbalize --out` added.")
    return (row._replace(cells=["" if at in added else cell for at, cell in enumerate(row.cells)]) for row in rows)


def data_rows(file: UserFile, names: Sequence[str], rows: Iterator[Record]) -> Iterator[Record]:
    header_keys = [name_key(name) for name in names if name]
    sums: dict[int, float] = {}
    count, previous = 0, Record(0, ())
    for row in rows:
        line, cells, fault = row
        filled = [cell.strip() for cell in cells if cell.strip()]
        if fault:
            yield row
            continue
        if not filled:
            continue
        may_be_aside = file.subject is not None or len(filled) < 3  # Three parts are a triple, whatever they say.
        amounts = _amounts(cells)
        is_sum = count > 1 and bool(amounts) and all(math.isclose(amounts[at], sums.get(at, 0)) for at in amounts)
        if len(cells) == 1 and filled[0].startswith("#"):
            file.note("comment lines ignored")
        elif cells[0].lstrip().startswith("# "):
            file.note("rows commented out", line, "starts with `# `, so it is taken for a comment, and left out.")
        elif name_key(filled[0]) == header_keys[0] and list(map(name_key, filled)) == header_keys:
            file.note("repeated headers ignored")
        elif may_be_aside and _is_total(filled, is_sum):
            file.note("rows of totals dropped", line, "taken for a row of totals, and left out.")
        elif may_be_aside and _is_note(filled, is_apart=bool(count) and line > previous.line + 1):
            file.note("rows of notes dropped", line, "taken for a note on the table, and left out.")
        else:
            if file.subject is not None and is_sum and max(amounts.values()) >= 100:
                detail = "its figures are the sums of those above. If it is a row of totals, remove it."
                file.note("rows kept that may be totals", line, detail)
            if (
                file.subject is not None
                and count == 1
                and len(cells) >= len(names)
                and _has_words_for_figures(previous.cells, amounts)
            ):
                detail = "has words where the next row has figures. If they are units or names, put them in the header."
                file.note("rows kept that may belong to the header", previous.line, detail)
            for at, amount in amounts.items():
                sums[at] = sums.get(at, 0) + amount
            count, previous = count + 1, row
            yield row


def _amounts(cells: Sequence[str]) -> dict[int, float]:
    found = (_AMOUNT.fullmatch(cell.strip()) for cell in cells)
    return {at: float(amount[1].replace(",", "")) for at, amount in enumerate(found) if amount}


def _is_total(filled: Sequence[str], is_sum: bool) -> bool:
    """`Total Recall, 1990` is none."""
    if is_sum and _TOTAL_WORD.search(filled[0]):
        return True
    return bool(_TOTAL.fullmatch(filled[0])) and all(_FIGURE.fullmatch(c) or _AMOUNT.fullmatch(c) for c in filled[1:])


def _is_note(filled: Sequence[str], *, is_apart: bool) -> bool:
    """`*NSYNC, 1995` and `Source Code, 2011` are none."""
    is_prose = len(filled) == 1 or filled[-1].endswith(".")
    if word := _NOTE_WORD.match(filled[0]):
        is_alone = word.end() == len(filled[0])
        return is_apart or (bool(word[2]) and (is_prose or is_alone or not _amounts(filled)))
    if mark := _NOTE_MARK.match(filled[0]):
        return is_prose or (bool(mark[2]) and (is_apart or not _amounts(filled)))
    return is_apart and len(filled) == 1 and len(filled[0].split()) > 3


def _has_words_for_figures(cells: Sequence[str], amounts: dict[int, float]) -> bool:
    above = [cells[at].strip() for at in amounts if at < len(cells) and cells[at].strip()]
    return bool(above) and not any(re.search(r"\d\d|^\W{0,2}\d", cell) or is_empty_marker(cell) for cell in above)
