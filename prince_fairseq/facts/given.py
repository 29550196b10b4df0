"""Facts as Python programs hold them: triples, dicts, and the rows and frames of pandas or polars."""

import datetime
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from typing import Any, NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import one_line
from prince_fairseq.facts.readers.columns import ColumnChoice, Columns
from prince_fairseq.facts.readers.own.cell_formats import cell_text
from prince_fairseq.facts.readers.own.fields import NO_TEXT, name_key, names_a_triple, triple_row
from prince_fairseq.facts.readers.own.nested import MAX_DEPTH, flat_fields, nested_entity_row
from prince_fairseq.facts.readers.own.tables import PANDAS_NAMELESS, as_properties
from prince_fairseq.facts.readers.own.user_file import Fault, quoted
from prince_fairseq.facts.records import Entry, Triple

Graph = tuple[Triple, ...]


class _TableRow(NamedTuple):
    """Unlike a dict's keys, its names are a header, and may repeat."""

    names: list[Any]
    values: Iterable[Any]


def as_graph(facts: Any, *, subject: str | None = None, columns: ColumnChoice | None = None) -> Graph:
    """The triples of one input: a list of triples, a dict or a Series; or several records, to be told together.

    A dict is read as a JSON object is, and a row of a frame as a row of a table.

    >>> as_graph({"name": "Aster", "weight_kg": 1.2, "colour": None}, subject="name")
    (Triple(subject='Aster', property='weight_kg', object='1.2'),)
    """
    chosen = None if columns is None else Columns(columns)
    graph = _graph(facts, subject, chosen, "the input")
    if chosen:
        chosen.refuse_unseen("the input")
    return graph


def as_graphs(inputs: Any, *, subject: str | None = None, columns: ColumnChoice | None = None) -> Iterator[Graph]:
    """`as_graph` for each of `inputs`, or each row of a frame, lazily. One with nothing to tell is empty.

    An unknown column is refused at the start; but in an iterator, which can be read only once, at the end.
    """
    if isinstance(inputs, Mapping) and any(isinstance(key, str) for key in inputs):
        raise PrinceError("A dict is one input, and a stream takes many. Put it in a list.")
    chosen = None if columns is None else Columns(columns)

    def graphs() -> Iterator[Graph]:
        number = 0
        for number, facts in enumerate(_members(inputs), 1):
            yield _graph(facts, subject, chosen, f"input {number}")
        if chosen and number:
            chosen.refuse_unseen("the data")

    if chosen and not isinstance(inputs, Iterator):
        for _ in graphs():
            if not chosen.unseen:
                break
    return graphs()


def _is_frame(given: Any) -> bool:
    return hasattr(type(given), "itertuples") or hasattr(type(given), "iter_rows")


def _members(given: Any) -> Iterable[Any]:
    if not _is_frame(given):
        return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if hasattr(type(given), "iter_rows"):
        return (_TableRow(given.columns, row) for row in given.iter_rows())
    levels = [name for name in given.index.names if name is not None and name not in list(given.columns)]
    frame = given.reset_index(levels) if levels else given
    names = list(frame.columns)
    # By column, since pandas gives all the numbers of a row one type.
    return (_TableRow(names, row) for row in zip(*(column.array for _, column in frame.items()), strict=True))


def _as_record(given: Any, subject: str | None) -> _TableRow | Mapping[Any, Any] | None:
    if isinstance(given, _TableRow):
        return given
    if isinstance(given, Mapping):
        return given if any(isinstance(key, str) for key in given) else None
    if hasattr(type(given), "iloc") and not _is_frame(given):
        is_row = any(isinstance(name, str) for name in given.index) or subject is not None
        return _TableRow(list(given.index), given.array) if is_row else None
    if subject is not None and hasattr(given, "_asdict") and not isinstance(given, Triple):
        named = {name: value for name, value in given._asdict().items() if name != "Index" or name == subject}
        return _TableRow(list(named), named.values())  # `itertuples` adds the row's number.
    return None


def _graph(facts: Any, subject: str | None, columns: Columns | None, place: str) -> Graph:
    triples: list[Triple] = []
    plain: list[Triple] = []
    try:
        for part in _members(facts) if _as_record(facts, subject) is None else [facts]:
            record = _as_record(part, subject)
            if record is None:
                plain.append(_triple(part))
            elif subject is None:
                plain += _named_triples(record)
            else:
                triples += _entity(record, str(subject), columns)
    except Fault as fault:
        raise PrinceError(f"{place}: {fault}") from None
    triples += columns.of_triples(Entry("", tuple(plain))).triples if columns else plain
    return tuple(dict.fromkeys(triples))


def _triple(fact: Any) -> Triple:
    parts = [_as_json(part) for part in fact] if isinstance(fact, tuple | list) else []
    if len(parts) != 3 or not all(isinstance(part, str) and part.strip() and part != NO_TEXT for part in parts):
        raise PrinceError(f"{fact!r:.80}: not a fact. Give a list of (subject, property, object), none empty.")
    return Triple(*(part.encode(errors="replace").decode() for part in parts))


def _pairs(record: _TableRow | Mapping[Any, Any]) -> list[tuple[str, Any]]:
    if isinstance(record, Mapping):
        return [(str(name), value) for name, value in record.items()]
    names = (" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in record.names)
    return list(zip(map(one_line, names), record.values, strict=True))


def _named_triples(record: _TableRow | Mapping[Any, Any]) -> list[Triple]:
    values = dict(_pairs(record))
    if "triples" in values:
        return [_triple(fact) for fact in _members(values["triples"])]
    if not names_a_triple(values):
        raise Fault(f"is a record and not a fact. Pass subject= with one of: {', '.join(map(quoted, values))}.")
    row = triple_row(0, flat_fields(_as_json(values)), needs_id=None)
    if row.fault:
        raise Fault(row.fault)
    return [Triple(*triple) for triple in row.triples]


def _entity(record: _TableRow | Mapping[Any, Any], subject: str, columns: Columns | None) -> list[Triple]:
    pairs = [(name, _as_json(value)) for name, value in _pairs(record)]
    keys = [name for name, _ in pairs]
    if not isinstance(record, Mapping):
        pairs = [pair for pair in pairs if pair[0] == subject or (pair[0] and not PANDAS_NAMELESS.fullmatch(pair[0]))]
    names = [name for name, _ in pairs]
    spellings = dict(zip(names, names if isinstance(record, Mapping) else as_properties(names), strict=True))
    row = nested_entity_row(0, pairs, subject, needs_id=None, columns=columns, spellings=spellings)
    if row.fault and not any(name_key(subject).startswith(name_key(key)) for key in keys):
        raise Fault(f"has no {quoted(subject)}. Pass subject= with one of: {', '.join(map(quoted, keys))}.")
    if row.fault and any(text.strip() for _, value in pairs for _, text in flat_fields(value)):
        raise Fault(row.fault)
    return [Triple(*triple) for triple in row.triples]


def _as_json(value: Any, depth: int = 0) -> Any:
    """What the JSON reader would hold: dicts, lists, texts, and None for no value."""
    if depth > MAX_DEPTH:
        raise Fault(f"is nested beyond the limit of {MAX_DEPTH} levels. Flatten it.")
    if isinstance(value, Enum):
        return _as_json(value.value, depth + 1)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {str(key): _as_json(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset) or getattr(value, "ndim", 0) > 0:
        items = [_as_json(inner, depth + 1) for inner in value]
        return sorted(items, key=str) if isinstance(value, set | frozenset) else items
    if isinstance(value, Decimal):
        return None if value.is_nan() else f"{value:f}" if abs(value.adjusted()) < 100 else str(value)
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    return _text(_without_numpy(value) if hasattr(value, "dtype") else value)


def _without_numpy(scalar: Any) -> object:
    if scalar.dtype.kind == "f":
        return float(str(scalar))  # A float32's own digits.
    if scalar.dtype.kind in "Mm" and scalar.dtype.name.endswith(("[Y]", "[M]")):
        return str(scalar)
    return scalar.astype(f"{scalar.dtype.kind}8[us]").item() if scalar.dtype.kind in "Mm" else scalar.item()


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else cell_text(_narrowed(value), "")
    if isinstance(value, datetime.datetime | datetime.time):
        if value.tzinfo is None:
            return cell_text(value, "s.0" if value.microsecond >= 1000 else "")
        day = f"{value.date()} " if isinstance(value, datetime.datetime) else ""
        clock = value.time() if isinstance(value, datetime.datetime) else value.replace(tzinfo=None)
        return f"{day}{_text(clock)} {value.tzname() or ''}".strip()
    if isinstance(value, datetime.timedelta):
        if value.days and not value % datetime.timedelta(days=1):
            return f"{value.days} {'day' if abs(value.days) == 1 else 'days'}"
        return cell_text(value, "s.0" if value.microseconds >= 1000 else "")
    has_text = isinstance(value, int) or type(value).__str__ is not object.__str__
    return str(value) if has_text and not isinstance(value, bytes | bytearray) else NO_TEXT


def _narrowed(value: float) -> float:
    """1.2000000476837158 is a float32's 1.2, as polars and `to_dict` give it."""
    with suppress(OverflowError):
        packed = struct.pack("f", value)
        if struct.unpack("f", packed)[0] == value and float(f"{value:.12g}") != value:
            shorter = (float(f"{value:.{digits}g}") for digits in range(1, 10))
            return next(one for one in shorter if struct.pack("f", one) == packed)
    return value
