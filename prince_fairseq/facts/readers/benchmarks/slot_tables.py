"""E2E and ViGGO: CSV with a text a row. The rows with one meaning representation, wherever they stand, are one entry.

name[Aromi], area[riverside]          Aromi | area | riverside
request(name[Portal], rating[])       Portal | dialogue act | request;  Portal | rating | ?
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference, Triple
from prince_fairseq.store.csv_files import Record, find_table

# A split is held in memory, to gather each input's texts. The largest published one has 42,061 rows.
MAX_ROWS = 250_000
MAX_CHARACTERS = 64 * 2**20

_INPUT_COLUMNS = ("mr", "meaning_representation")
_TEXT_COLUMNS = ("ref", "human_reference", "target")
_NAMES_INPUT = re.compile(rf"\b({'|'.join(_INPUT_COLUMNS)})\b", re.IGNORECASE)
_ACT = re.compile(r"(\w+) *\((.*)\)", re.DOTALL)
_SLOT = re.compile(r"\s*(\w[\w ]*)\[([^\[\]]*)\]\s*(?:,|\Z)")
_UNNAMED = "it"
_ASKED_FOR = "?"


def claims(source: Source) -> bool:
    if not _NAMES_INPUT.search(source.head):
        return False
    _, records = find_table(enumerate(source.head.splitlines(), 1), _is_header)
    if records is None:
        return False
    column = _column(next(records).cells, _INPUT_COLUMNS)
    return any(_facts(_cell(record, column))[0] for record in islice(records, 10))


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    texts: dict[str, list[str]] = {}
    told_in: dict[str, Source] = {}
    rows = characters = 0
    for source in sources:
        for place, meaning, text in _rows(source, reading):
            rows, characters = rows + 1, characters + len(meaning) + len(text)
            if rows > MAX_ROWS or characters > MAX_CHARACTERS:
                raise PrinceError(
                    f"{place}: past the limit of {MAX_ROWS:,} rows or {MAX_CHARACTERS:,} characters in a split. "
                    "Give fewer rows."
                )
            if meaning not in texts and meaning and not _facts(meaning)[0]:
                reading.bad_record(
                    f"{place}: {meaning!r:.200} is not a list of slots. Write `name[Aromi], food[Thai]`."
                )
            gathered = texts.setdefault(meaning or place, [])
            if text:
                # E2E's testset.csv repeats the inputs of testset_w_refs.csv, but without texts.
                if told_in.setdefault(meaning, source) is not source:
                    raise PrinceError(f"{place}: {told_in[meaning].name} has texts for this input too. Keep one file.")
                gathered.append(text)
    for number, (meaning, gathered) in enumerate(texts.items(), 1):
        triples, act = _facts(meaning)
        yield Entry(str(number), triples, tuple(map(Reference, gathered)) if triples else (), act)


def _column(header: Sequence[str], names: Sequence[str]) -> int | None:
    return next((index for index, cell in enumerate(header) if cell.strip().lower() in names), None)


def _is_header(cells: Sequence[str]) -> bool:
    return _column(cells, _INPUT_COLUMNS) is not None


def _cell(record: Record, column: int | None) -> str:
    return record.cells[column].strip() if column is not None and column < len(record.cells) else ""


def _rows(source: Source, reading: Reading) -> Iterator[tuple[str, str, str]]:
    """(place, meaning representation, text). A bad row that is skipped has no text."""
    _, records = find_table(enumerate(reading.lines(source), 1), _is_header)
    if records is None:
        raise PrinceError(f"{source.name}: has no header with the column mr. Add it, or check --encoding.")
    header = next(records).cells
    input_column, text_column = _column(header, _INPUT_COLUMNS), _column(header, _TEXT_COLUMNS)
    needed = max(input_column or 0, text_column or 0) + 1
    for record in records:
        place, meaning, fault = f"{source.name}, line {record.line}", _cell(record, input_column), record.fault
        if not fault and not "".join(record.cells).strip():
            continue
        if not fault and (len(record.cells) < needed or "".join(record.cells[len(header) :]).strip()):
            fault = f"has {len(record.cells)} cells under {len(header)} column names. Put quotes around each value."
        if fault or not meaning:
            reading.bad_record(f"{place}: {fault or 'has no meaning representation. Add it, or remove the row.'}")
            yield place, meaning if _facts(meaning)[0] else "", ""
        else:
            yield place, meaning, "" if text_column is None else reading.text(_cell(record, text_column))


def _facts(meaning: str) -> tuple[tuple[Triple, ...], str | None]:
    """The triples, of which there are none if `meaning` is malformed, and the dialogue act."""
    wrapped = _ACT.fullmatch(meaning)
    act, rest = wrapped.groups() if wrapped else (None, meaning)
    slots, position = [], 0
    while slot := _SLOT.match(rest, position):
        slots.append((slot[1].strip(), slot[2].strip() or _ASKED_FOR))
        position = slot.end()
    if not slots or rest[position:].strip():
        return (), None
    name = next((value for slot_name, value in slots if slot_name == "name" and value != _ASKED_FOR), _UNNAMED)
    # The name is every triple's subject already, so it is a fact of its own only where there is no other.
    facts = [*([("dialogue act", act)] if act else []), *(slot for slot in slots if slot != ("name", name))] or slots
    return tuple(Triple(name, *fact) for fact in facts), act
