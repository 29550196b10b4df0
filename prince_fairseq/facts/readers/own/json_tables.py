"""Tables in one JSON object, as pandas and APIs write them."""

from collections.abc import Sequence
from typing import Any

from prince_fairseq.facts.readers.own.fields import name_key, names_a_triple
from prince_fairseq.facts.readers.own.user_file import Fault


def _has_columns(names: Sequence[str], subject: str | None) -> bool:
    return names_a_triple(names) if subject is None else name_key(subject) in map(name_key, names)


def rows_by_key(record: dict[str, Any], subject: str | None) -> list[dict[str, Any]] | None:
    """The rows of `{column: {row: value}}`, `{column: [value]}` or `{row: {column: value}}`, if it is one of those."""
    parts = list(record.values())
    is_split = {"columns", "data"} <= record.keys()
    if is_split or not parts or not all(isinstance(part, dict | list) and part for part in parts):
        return None
    if not _has_columns(list(record), subject):
        return parts if all(isinstance(part, dict) and _has_columns(list(part), subject) for part in parts) else None
    columns = [part if isinstance(part, dict) else dict(enumerate(part)) for part in parts]
    if any(column.keys() != columns[0].keys() for column in columns):
        return None
    return [{name: column[row] for name, column in zip(record, columns, strict=True)} for row in columns[0]]


def named_rows(record: dict[str, Any], wrapper: str, subject: str | None) -> tuple[list[Any], set[str]]:
    """The rows under `wrapper`, with what pandas puts beside them, and the keys that this used."""
    rows, used = record[wrapper], {wrapper}
    columns, index, schema = record.get("columns"), record.get("index"), record.get("schema")
    if isinstance(columns, list) and all(isinstance(name, str) for name in columns):
        used.add("columns")
        if name_key(subject or "") == "index" and isinstance(index, list) and len(index) == len(rows):
            used.add("index")
            columns = ["index", *columns]
            rows = [[key, *row] if isinstance(row, list) else row for key, row in zip(index, rows, strict=True)]
        rows = [_named(columns, row) if isinstance(row, list) else row for row in rows]
    elif isinstance(schema, dict) and schema.get("primaryKey") == ["index"] and name_key(subject or "") != "index":
        rows = [{**row, "index": None} if isinstance(row, dict) else row for row in rows]  # Only the row's number.
    return rows, used


def _named(columns: list[str], values: list[Any]) -> dict[str, Any] | Fault:
    if not len(values) == len(columns) == len(set(columns)):
        fault = 'does not have one value for each of "columns". Give it as many, and each column its own name.'
        return Fault(fault, values)
    return dict(zip(columns, values, strict=True))
