"""Records whose values may be lists and objects, as in JSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from prince_fairseq.facts.readers.columns import Columns
from prince_fairseq.facts.readers.own.fields import entity_row
from prince_fairseq.facts.readers.own.grouping import Row
from prince_fairseq.facts.readers.own.user_file import Fault

MAX_DEPTH = 20


def _leaves(path: tuple[str, ...], value: Any, depth: int = 0) -> Iterator[tuple[tuple[str, ...], str | None]]:
    if depth > MAX_DEPTH:
        raise Fault(f"is nested beyond the limit of {MAX_DEPTH} levels. Flatten it.")
    if value is None or value in ([], {}):
        yield path, None
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves((*path, key), inner, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(path, inner, depth + 1)
    else:
        yield path, str(value) if isinstance(value, str) else str(value).lower()


def flat_fields(value: Any) -> list[tuple[str, str]]:
    """A list gives its name several values; `{"address": {"city": "Oslo"}}` gives "address city"."""
    return [(" ".join(path).strip(), text) for path, text in _leaves((), value) if text is not None]


def nested_entity_row(
    line: int,
    record: Iterable[tuple[str, Any]],
    subject_field: str,
    *,
    needs_id: bool | None,
    columns: Columns | None,
    spellings: Mapping[str, str] | None = None,
) -> Row:
    """`spellings` has the properties that the outermost keys stand for."""
    fields, told = [], {}
    for key, value in record:
        for path, text in _leaves((key,), value, 1):
            name = " ".join([spellings[key] if spellings else key, *path[1:]]).strip()
            if columns and (choice := columns.find(*path)):
                told[name] = choice
            if text is not None:
                fields.append((name, text))
    return entity_row(line, fields, subject_field, needs_id=needs_id, told=told if columns else None)
