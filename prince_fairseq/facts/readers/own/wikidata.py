"""Wikidata's entity JSON: one entity, the API's `{"entities": ...}`, or lines of a dump.

A statement holds only ids, so an item that it points to has a name only if the same file gives its label.
"""

import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from importlib import resources
from itertools import chain, islice
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.grouping import MAX_HELD_ROWS, Row, as_input, too_many_rows
from prince_fairseq.facts.readers.own.json_records import json_records
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, UserFile, typed_value
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.csv_files import Lines

_NOT_FOR_PROSE = {"external-id", "commonsMedia", "url", "geo-shape", "tabular-data", "math", "musical-notation"}
_NOTHING_LEFT = "has no statement that we can word. Add the entities that it points to, for their labels."
_ENDINGS = ("P582", "P1534", "P8554", "P12506")  # The end time, its cause, and its earliest and latest date.
_POINT_IN_TIME, _START_TIME = "P585", "P580"
_DAY, _MONTH, _YEAR, _DECADE = 11, 10, 9, 8  # Wikibase's precisions.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_FAULT = "fault in the file"
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


class _LeftOutError(Exception):
    """A statement that cannot be told as a plain fact, and why."""


def read_wikidata(file: UserFile) -> Iterator[Entry | BadRecord]:
    """The last entity may name a value of the first, so the items wait in a scratch file."""
    labels: dict[str, str] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as items:
        for line, record in json_records(file, _dump_lines(file)):
            for entity in _entities(record):
                if label := label_of(entity):
                    labels[str(entity.get("id"))] = label
                if isinstance(entity, Fault):
                    print(json.dumps([line, {_FAULT: str(entity)}]), file=items)
                elif not _only_names(entity):
                    print(json.dumps([line, entity]), file=items)
            if len(labels) > MAX_HELD_ROWS:
                raise too_many_rows(file)
        if not items.tell():
            raise PrinceError(f"{file.name}: has no item with statements. Fetch the items with their claims.")
        items.seek(0)
        yield from entity_inputs(file, map(json.loads, items), labels)


def _dump_lines(file: UserFile) -> Lines:
    """A dump is a list with an entity on each line, so it need not be read whole."""
    lines = file.lines()
    head = list(islice(lines, 2))
    if len(head) < 2 or head[0][1].strip() != "[" or not re.fullmatch(r"\{.*\},?", head[1][1].strip()):
        yield from chain(head, lines)
        return
    is_closed = False
    for number, line in chain(head[1:], lines):
        is_closed = line.rstrip().endswith("]") or (is_closed and not line.strip())
        if line.strip() != "[":
            yield number, line.rstrip().removesuffix("]")
    if not is_closed:
        raise PrinceError(f"{file.name}: its list is not closed, so it may be cut short. Check its end.")


def entity_inputs(
    file: UserFile, entities: Iterable[tuple[int, Any]], own_labels: dict[str, str]
) -> Iterator[Entry | BadRecord]:
    table = resources.files(__package__).joinpath("wikidata_labels.tsv").read_text(encoding="utf-8")
    labels = dict(line.split("\t") for line in table.splitlines() if not line.startswith("#")) | own_labels
    for number, (line, entity) in enumerate(entities, 1):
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


def label_of(entity: Any) -> str:
    try:
        labels = entity["labels"]
        return next(typed_value(labels[language]["value"]) for language in ("en", "mul", "en-gb") if language in labels)
    except (*_MALFORMED, Fault, StopIteration):
        return ""


def _triples(file: UserFile, line: int, entity: Any, labels: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    if _FAULT in entity:
        raise Fault(entity[_FAULT])
    if not (subject := label_of(entity)):
        raise Fault(f"{entity['id']} has no English label to name it. Add one, or remove the entity.")
    for property_id, statements in entity["claims"].items():
        best = "preferred" if any(one.get("rank") == "preferred" for one in statements) else "normal"
        has_several = sum(one.get("rank", "normal") == best and not _has_ended(one) for one in statements) > 1
        for statement in statements:
            try:
                if statement.get("rank", "normal") != best:
                    raise _LeftOutError("not of the best rank")
                if _has_ended(statement):
                    raise _LeftOutError("has an end time")
                value = _value(statement["mainsnak"], labels)
                if when := _dates(statement, _POINT_IN_TIME):
                    value = f"{value} ({when})"
                elif has_several and (when := _dates(statement, _START_TIME)):  # One may have followed the other.
                    value = f"{value} (from {when})"
                yield subject, _name(property_id, labels), value
            except _LeftOutError as reason:
                why, _, missing = str(reason).partition(": ")
                advice = (
                    f"leaving out statements that use an id with no English label, such as {missing}. Add those "
                    "entities to the file (their labels are enough)."
                )
                file.note(f"statements left out: {why}", line, advice if missing else "")


def _has_ended(statement: Any) -> bool:
    """An end time of "no value" says that it goes on."""
    qualifiers = statement.get("qualifiers") or {}
    endings = (qualifiers[id_] for id_ in _ENDINGS if id_ in qualifiers)
    return any({snak["snaktype"] for snak in snaks} != {"novalue"} for snaks in endings)


def _dates(statement: Any, qualifier: str) -> str:
    snaks = (statement.get("qualifiers") or {}).get(qualifier, ())
    return ", ".join(_value(snak, {}) for snak in snaks if snak["snaktype"] == "value")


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
        return spelled_date(year, month if precision >= _MONTH else 0, day if precision >= _DAY else 0) + era
    if precision == _DECADE:
        return f"{year // 10}0s{era}"
    raise _LeftOutError("a time vaguer than a decade")
