"""JSON and JSONL whose records are whole inputs (our own format), single triples, or with `--subject` entities."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.kept_rows import KeptRows, json_cell
from prince_fairseq.facts.readers.own.fields import TRIPLE_ROLES, name_key, role_of, triple_row
from prince_fairseq.facts.readers.own.graph import with_names
from prince_fairseq.facts.readers.own.grouping import Row, by_connection, by_id, one_by_one
from prince_fairseq.facts.readers.own.json_records import Records, json_records
from prince_fairseq.facts.readers.own.json_tables import named_rows, rows_by_key
from prince_fairseq.facts.readers.own.nested import flat_fields, nested_entity_row
from prince_fairseq.facts.readers.own.pipe_lines import split_pipes
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, UserFile, quoted, typed_value
from prince_fairseq.facts.records import Entry, Reference, Triple

_WRAPPERS = ("data", "entries", "records", "rows", "items")
_ENTRY_KEYS = ("id", "triples", "category")
_SHAPE = '["subject", "property", "object"]'


def read_json_facts(file: UserFile) -> Iterator[Entry | BadRecord]:
    """The first record that can be parsed says what the records are."""
    records = _unwrapped(file, json_records(file, file.lines()))
    ahead = []
    for line, first in records:
        ahead.append((line, first))
        if not isinstance(first, Fault):
            break
    else:
        first = None
    records = chain(ahead, records)
    if file.reading.kept:
        records = _keeping(file, file.reading.kept, records)
    names = list(first) if isinstance(first, dict) else []
    has_ids = any(role_of(name) == "id" and name_key(name) != name_key(file.subject or "") for name in names)
    is_triple = {"subject", "property"} <= set(map(role_of, names)) or _is_flat_list(first)
    if "triples" in map(name_key, names) or not (file.subject or is_triple):
        return _entries(file, records)
    file.reading.has_entity_rows = file.subject is not None
    rows = (_row(file, line, record, has_ids)._replace(kept_as=at) for at, (line, record) in enumerate(records, 1))
    if file.subject is None:
        return (by_id if has_ids else by_connection)(file, with_names(file, rows))
    return (by_id if has_ids else one_by_one)(file, rows)


def _keeping(file: UserFile, kept: KeptRows, records: Records) -> Records:
    for number, (line, record) in enumerate(records, 1):
        if isinstance(record, dict):
            named = record
        elif _is_flat_list(record) and len(record) == len(TRIPLE_ROLES):
            named = dict(zip(TRIPLE_ROLES, record, strict=True))
        elif isinstance(record, list):
            named = {"triples": record}
        else:
            named = {"unread_record": record.record if isinstance(record, Fault) else record}
        try:
            kept.keep(number, [(name, json_cell(value)) for name, value in named.items()])
        except RecursionError as error:
            raise PrinceError(f"{file.place(line)}: is nested too deeply to be written again. Flatten it.") from error
        yield line, record


def _is_flat_list(record: Any) -> bool:
    return isinstance(record, list) and bool(record) and isinstance(record[0], str) and " | " not in record[0]


def _unwrapped(file: UserFile, records: Records) -> Records:
    """`{"data": [record, ...]}` stands for its records."""
    for line, record in records:
        keys = {name_key(name): name for name in record} if isinstance(record, dict) else {}
        wrapper = next((keys[key] for key in _WRAPPERS if key in keys and isinstance(record[keys[key]], list)), None)
        if wrapper is None and len(keys) == 1 and _is_list_of_objects(*record.values()):
            wrapper = next(iter(record))
        is_indexed = {"columns", "data"} <= keys.keys()  # Then `index` names the rows, and not this record.
        own_keys = {"triples", "subject", "subject" if is_indexed else name_key(file.subject or "subject")}
        if keys and "triples" not in keys and (table := rows_by_key(record, file.subject)):
            file.unit = "record"
            yield from enumerate(table, 1)
        elif wrapper is None or keys.keys() & own_keys:
            yield line, record
        elif not file.subject and set(map(role_of, keys)) & {"id", "text"} and _are_bare_triples(record[wrapper]):
            yield line, {"triples" if name == wrapper else name: value for name, value in record.items()}
        else:
            rows, used = named_rows(record, wrapper, file.subject)
            _note_ignored(file, line, [name for name in record if name not in used])
            file.unit = "record"
            yield from enumerate(rows, 1)


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(inner, dict) for inner in value)


def _are_bare_triples(records: list[Any]) -> bool:
    return all(isinstance(record, str) or _is_flat_list(record) for record in records)


def _note_ignored(file: UserFile, line: int, names: Sequence[str]) -> None:
    for _ in names:
        file.note("keys ignored", line, f"ignoring the keys {', '.join(map(quoted, names[:12]))}.")


def _triple_fields(file: UserFile, line: int, record: Any, roles: Sequence[str]) -> list[tuple[str, str]]:
    parts = split_pipes(record) if isinstance(record, str) else record
    if isinstance(parts, list) and len(parts) == len(TRIPLE_ROLES):
        parts = dict(zip(TRIPLE_ROLES, parts, strict=True))
    if not isinstance(parts, dict) or any(isinstance(parts[name], dict) for name in parts if role_of(name)):
        raise Fault(f"{record!r:.200} is not a triple. Write {_SHAPE}.")
    _note_ignored(file, line, [name for name in parts if role_of(name) not in roles])
    return flat_fields({name: value for name, value in parts.items() if role_of(name) in roles})


def _row(file: UserFile, line: int, record: Any, has_ids: bool) -> Row:
    try:
        if isinstance(record, Fault):
            raise record
        if file.subject is None:
            return triple_row(line, _triple_fields(file, line, record, (*TRIPLE_ROLES, "id", "text")), needs_id=has_ids)
        if not isinstance(record, dict):
            raise Fault(f'is not an object. Write {{"{file.subject}": "name", "property": "value"}}.')
        row = nested_entity_row(line, record.items(), file.subject, needs_id=has_ids, columns=file.reading.columns)
        for name, value in record.items():
            is_told = file.reading.columns is None or file.reading.columns.find(name)
            if is_told and _is_list_of_objects(value) and sum(len(inner) > 1 for inner in value) > 1:
                detail = f"the objects under {quoted(name)} become separate facts, which do not say what goes together."
                file.note("lists of objects flattened", line, detail)
        return row
    except Fault as fault:
        # Its id still tells which input it spoils.
        named = record.items() if has_ids and isinstance(record, dict) else ()
        ids = [(name, value) for name, value in named if role_of(name) == "id" and isinstance(value, str)]
        return Row(line, triple_row(line, ids, needs_id=True).id, fault=str(fault))


def _entries(file: UserFile, records: Records) -> Iterator[Entry | BadRecord]:
    for number, (line, record) in enumerate(records, 1):
        id_ = f"{file.id_prefix}{line if file.has_record_a_line else number}"
        if file.reading.kept:
            file.reading.kept.claim([number])
        try:
            if isinstance(record, Fault):
                raise record
            known = {"triples": record} if isinstance(record, list) else record if isinstance(record, dict) else {}
            known = {name_key(name): value for name, value in known.items()}
            id_ = _single(known, "id") or id_
            file.line = line
            triples = _triples(file, line, known)
            _note_ignored(file, line, [name for name in known if name not in _ENTRY_KEYS and role_of(name) != "text"])
            yield Entry(id_, triples, _references(file, known), _single(known, "category") or None)
        except Fault as fault:
            yield BadRecord(id_, f"{file.place(line)}: {fault}")


def _single(record: dict[str, Any], key: str) -> str:
    if isinstance(record.get(key), dict | list):
        raise Fault(f'"{key}" is not a text or a number. Make it one.')
    return "".join(typed_value(value) for _, value in flat_fields(record.get(key)))


def _triples(file: UserFile, line: int, record: dict[str, Any]) -> tuple[Triple, ...]:
    if not isinstance(record.get("triples"), list) or not record["triples"]:
        hint = f", or pass --subject with one of its keys ({', '.join(map(quoted, list(record)[:8]))})"
        hint = hint if record and "triples" not in record else ""
        raise Fault(f'has no triples. Write {{"triples": [{_SHAPE}]}}{hint}.')
    triples: list[Triple] = []
    for parts in record["triples"]:
        row = triple_row(line, _triple_fields(file, line, parts, TRIPLE_ROLES), needs_id=False, keeps_markers=True)
        if row.fault:
            raise Fault(f"{parts!r:.200} is not a triple: it {row.fault}")
        triples += (Triple(*triple) for triple in row.triples)
    return tuple(triples)


def _references(file: UserFile, record: dict[str, Any]) -> tuple[Reference, ...]:
    references = []
    for name in sorted(name for name in record if role_of(name) == "text" and record[name] is not None):
        for text in record[name] if isinstance(record[name], list) else [record[name]]:
            if not isinstance(text, str | None):
                raise Fault(f'"{name}" is not a list of texts. Write "references": ["A text."].')
            if text := file.reading.text(typed_value(text or "")):
                references.append(Reference(text))
    return tuple(references)
