"""Rows of cells, from a text file or a sheet: as triples, or with `--subject` as one entity a row."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import one_line
from prince_fairseq.facts.readers.columns import Choice
from prince_fairseq.facts.readers.kept_rows import Cell, KeptRows, SheetText
from prince_fairseq.facts.readers.own.asides import data_rows, under_header, without_results
from prince_fairseq.facts.readers.own.fields import (
    TRIPLE_ROLES,
    entity_row,
    name_key,
    names_a_triple,
    role_of,
    triple_row,
)
from prince_fairseq.facts.readers.own.graph import with_names
from prince_fairseq.facts.readers.own.grouping import Row, by_connection, by_id, one_by_one
from prince_fairseq.facts.readers.own.user_file import BadRecord, UserFile, quoted
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.csv_files import Record

PANDAS_NAMELESS = re.compile(r"Unnamed: \d+")
_SHORT_ROLES = dict(zip("spo", TRIPLE_ROLES, strict=True))
_BRACKET_OR_WORD = re.compile(r"[(\[][^()\[\]]*[)\]]|(?<![^\W_])([^\W\d_]{2,})(?![^\W_])")


def spelled_out(names: Sequence[str]) -> Sequence[str]:
    """SPARQL's customary `s`, `p` and `o`."""
    return names if names_a_triple(names) else [_SHORT_ROLES.get(name_key(name), name) for name in names]


def is_header(cells: Sequence[str], subject: str | None) -> bool:
    if subject is None:
        return names_a_triple(spelled_out(cells))
    return name_key(subject) in map(name_key, cells) and sum(bool(cell.strip()) for cell in cells) > 1


def no_header(file: UserFile, rows: Iterable[Sequence[str]]) -> PrinceError:
    """The refusal of a table whose first `rows` hold no header that we know."""
    widest = max(([cell.strip() for cell in row if cell.strip()] for row in rows), key=len, default=[])
    if not widest:
        return PrinceError(f"{file.name}: is empty. Give a file with facts in it.")
    seen = ", ".join(map(quoted, widest[:12]))
    if file.subject is not None:
        return PrinceError(
            f"{file.name}: --subject {quoted(file.subject)} is not a column of a table here. Its first full row has "
            f"{seen}. Name one of its columns."
        )
    return PrinceError(
        f"{file.name}: not a format that we read, or a table whose layout is not clear. Its first full row has {seen}. "
        "If a row is a triple, name its columns subject, property and object in a header. If a row is an entity, "
        "pass --subject with the column that names it."
    )


def read_table(
    file: UserFile, rows: Iterator[Record], cells_of: Callable[[Record], Sequence[str]] = lambda row: row.cells
) -> Iterator[Entry | BadRecord]:
    """The inputs in `rows`, the first of which is the header. `cells_of` gives a row whole, for keeping."""
    line, header, fault = first = next(rows)
    if file.reading.kept:
        rows = _keeping(file.reading.kept, cells_of(first), rows, cells_of)
    if fault:
        raise PrinceError(f"{file.place(line)}: {fault}")
    subject_key = name_key(file.subject or "")
    names = ["" if PANDAS_NAMELESS.fullmatch(n) and name_key(n) != subject_key else one_line(n) for n in header]
    if file.subject is None:
        names = list(spelled_out(names))
    else:
        names, rows = under_header(file, names, rows)
    _check_header(file, line, names)
    rows = without_results(file, line, names, rows)
    has_ids = any(role_of(name) == "id" and name_key(name) != subject_key for name in names)
    width = max(index for index, name in enumerate(names, 1) if name)
    columns = (names if file.subject is None else as_properties(names))[:width]
    file.reading.has_entity_rows = file.subject is not None
    told = _told(file, names, columns)
    understood = (_row(file, record, columns, has_ids, told) for record in data_rows(file, names, rows))
    if file.subject is None:
        return (by_id if has_ids else by_connection)(file, with_names(file, understood))
    return (by_id if has_ids else one_by_one)(file, understood)


def _keeping(
    kept: KeptRows, header: Sequence[str], rows: Iterator[Record], cells_of: Callable[[Record], Sequence[str]]
) -> Iterator[Record]:
    names = list(header[: max(at for at, name in enumerate(header, 1) if name.strip())])
    list(kept.places(names))
    for row in rows:
        cells = list(cells_of(row))
        if len(cells) > 1 or "".join(cells).strip():
            while len(cells) > len(names) and not cells[-1].strip():
                cells.pop()
            typed = [cell.cell if isinstance(cell, SheetText) else Cell(cell) for cell in cells]
            kept.keep(row.line, list(zip(chain(names, repeat("")), typed, strict=False)))
        yield row


def _check_header(file: UserFile, line: int, names: Sequence[str]) -> None:
    if file.subject is None:
        meanings = Counter(role_of(name) for name in names)
        twice = [role for role, count in meanings.items() if role not in (None, "text") and count > 1]
        unused = [name for name in names if name and not role_of(name)]
        for _ in unused:
            file.note("columns ignored", line, f"ignoring the columns {', '.join(map(quoted, unused))}.")
    else:
        meanings = Counter(map(name_key, names))
        twice = [key for key in (name_key(file.subject), "id") if meanings[key] > 1]
    if twice:
        raise PrinceError(f"{file.place(line)}: more than one column could be the {twice[0]}. Rename all but one.")


def _told(file: UserFile, names: Sequence[str], properties: Sequence[str]) -> dict[str, Choice] | None:
    if not (columns := file.reading.columns) or file.subject is None:
        return None
    choices = {property_: columns.find(name) for name, property_ in zip(names, properties, strict=False) if name}
    if not file.id_prefix:  # Or else another file may have the column.
        columns.refuse_unseen(file.name)
    return {property_: choice for property_, choice in choices.items() if choice}


def as_properties(names: Sequence[str]) -> list[str]:
    """A header's capitals are only its style, but for those of `ISBN`, `birthDate`, `Vitamin C` or `Speed (Mb/s)`."""
    is_all_capitals = "".join(names).isupper()

    def lowered(found: re.Match[str]) -> str:
        return found[0].lower() if found[1] and (is_all_capitals or found[1].istitle()) else found[0]

    return [_BRACKET_OR_WORD.sub(lowered, name) for name in names]


def _row(file: UserFile, record: Record, names: Sequence[str], has_ids: bool, told: Mapping[str, Choice] | None) -> Row:
    line, cells, fault = record
    pairs = list(zip(names, cells, strict=False))
    fields = [(name, cell) for name, cell in pairs if name]
    if file.subject is None:
        row = triple_row(line, fields, needs_id=has_ids)
    else:
        row = entity_row(line, fields, file.subject, needs_id=has_ids, told=told)
    row = row._replace(kept_as=line)
    if fault:  # The cells before the damage may still tell which input it spoils.
        return row._replace(fault=fault)
    if any(not name and cell.strip() for name, cell in pairs):  # Such as the row numbers that pandas writes.
        file.note("rows with a value in a nameless column", line, "ignoring a column that has values but no name.")
    if extra := next((cell for cell in cells[len(names) :] if cell.strip()), None):
        return row._replace(
            fault=f"has a value, {quoted(extra)}, beyond the header's last column. "
            "Name that column, or put quotes around a value that holds the separator."
        )
    if file.subject is not None and len(cells) < len(names):
        return row._replace(
            fault=f"has {len(cells)} of the header's {len(names)} columns, so it is not clear which it lacks. "
            "Give each column a cell, even an empty one."
        )
    return row
