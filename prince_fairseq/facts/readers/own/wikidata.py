"""Wikidata's entity JSON: one entity, the API's `{"entities": ...}`, or lines of a dump.

A statement holds only ids, so an item that it points to has a name only if the same file gives its label.
"""

import re
from collections.abc import Iterator
from importlib import resources
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.grouping import Row, as_input
from prince_fairseq.facts.readers.own.json_records import json_records
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, UserFile, typed_value
from prince_fairseq.facts.records import Entry

_NOT_FOR_PROSE = {"external-id", "commonsMedia", "url", "geo-shape", "tabular-data", "math", "musical-notation"}
_NOTHING_LEFT = "has no statement that we can word. Add the entities that it points to, for their labels."
_END_TIME = "P582"
_DAY, _MONTH, _YEAR, _DECADE = 11, 10, 9, 8  # Wikibase's precisions.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


class _LeftOutError(Exception):
    """A statement that cannot be told as a plain fact, and why."""


def read_wikidata(file: UserFile) -> Iterator[Entry | BadRecord]:
    entities = [(line, entity) for line, record in json_records(file, file.lines()) for entity in _entities(record)]
    table = resources.files(__package__).joinpath("wikidata_labels.tsv").read_text(encoding="utf-8")
    labels = dict(line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    for _, entity in entities:
        if label := _label(entity):
            labels[str(entity.get("id"))] = label
    inputs = [(line, entity) for line, entity in entities if not _only_names(entity)]
    if not inputs:
        raise PrinceError(f"{file.name}: has no item with statements. Fetch the items with their claims.")
    for number, (line, entity) in enumerate(inputs, 1):
        id_ = str(entity.get("id", number) if isinstance(entity, dict) else number)
        try:
            triples = list(_triples(file, line, entity, labels))
            row = Row(line, triples=triples, fault="" if triples else f"{id_} {_NOTHING_LEFT}")
        except Fault as fault:
            row = Row(line, fault=str(fault))
        except _MALFORMED as error:
            row = Row(line, fault=f"not laid out as a Wikidata entity is ({error!r}). Fetch it again.")
        yield as_input(file, id_, [row])


def _entities(record: Any) -> list[Any]:
    inner = record.get("entities") if isinstance(record, dict) else None
    return list(inner.values()) if isinstance(inner, dict) else inner if isinstance(inner, list) else [record]


def _only_names(entity: Any) -> bool:
    return (
        isinstance(entity, dict)
        and "labels" in entity
        and (entity.get("type") == "property" or not entity.get("claims"))
    )


def _label(entity: Any) -> str:
    try:
        labels = entity["labels"]
        return next(typed_value(labels[language]["value"]) for language in ("en", "mul", "en-gb") if language in labels)
    except (*_MALFORMED, Fault, StopIteration):
        return ""


def _triples(file: UserFile, line: int, entity: Any, labels: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    if isinstance(entity, Fault):
        raise entity
    if not (subject := _label(entity)):
        raise Fault(f"{entity['id']} has no English label to name it. Add one, or remove the entity.")
    for property_id, statements in entity["claims"].items():
        best = "preferred" if any(one.get("rank") == "preferred" for one in statements) else "normal"
        for statement in statements:
            try:
                if statement.get("rank", "normal") != best:
                    raise _LeftOutError("not of the best rank")
                if _END_TIME in (statement.get("qualifiers") or ()):
                    raise _LeftOutError("has an end time")
                value = _value(statement["mainsnak"], labels)
                yield subject, _name(property_id, labels), value
            except _LeftOutError as reason:
                why, _, missing = str(reason).partition(": ")
                advice = (
                    f"leaving out statements that use an id with no English label, such as {missing}. Add those "
                    "entities to the file (their labels are enough)."
                )
                file.note(f"statements left out: {why}", line, advice * bool(missing))


def _name(id_: str, labels: dict[str, str]) -> str:
    if id_ not in labels:
        raise _LeftOutError(f"no label: {id_}")
    return labels[id_]


def _value(snak: Any, labels: dict[str, str]) -> str:
    if snak["snaktype"] != "value":
        raise _LeftOutError("no value")
    if snak.get("datatype") in _NOT_FOR_PROSE:
        raise _LeftOutError("an identifier, address or file")
    kind, value = snak["datavalue"]["type"], snak["datavalue"]["value"]
    if kind == "wikibase-entityid":
        letter = "P" if value.get("entity-type") == "property" else "Q"
        return _name(value.get("id") or f"{letter}{value['numeric-id']}", labels)  # Older dumps have no "id".
    if kind == "time":
        return _time(value["time"], int(value["precision"]))
    if kind == "quantity":
        unit = value.get("unit", "1").rpartition("/")[2]
        return value["amount"].removeprefix("+") + ("" if unit == "1" else f" {_name(unit, labels)}")
    if kind == "globecoordinate":
        return f"{value['latitude']}, {value['longitude']}"
    if kind == "monolingualtext" and value["language"].partition("-")[0] not in ("en", "mul"):
        raise _LeftOutError("not in English")
    if text := typed_value(value["text"] if kind == "monolingualtext" else value):
        return text
    raise _LeftOutError("no value")


def spelled_date(year: int, month: int = 0, day: int = 0) -> str:
    """`12 March 1913`, `March 1913` or `1913`."""
    return f"{day or ''} {_MONTHS[month - 1]} {year}".strip() if month else str(year)


def _time(stamp: str, precision: int) -> str:
    """No finer than its precision: the stamp of a year also has a month and a day."""
    year, month, day = map(int, re.findall(r"\d+", stamp)[:3])
    era = " BC" if stamp.startswith("-") else ""
    if precision >= _YEAR:
        return spelled_date(year, month * (precision >= _MONTH), day * (precision >= _DAY)) + era
    if precision == _DECADE:
        return f"{year // 10}0s{era}"
    raise _LeftOutError("a time vaguer than a decade")
