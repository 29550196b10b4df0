"""From rows to inputs: rows with one id form one input; without ids, connected triples do."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.user_file import MAX_HELD_CHARACTERS, BadRecord, UserFile, quoted
from prince_fairseq.facts.readers.reading import NOTHING_TO_TELL
from prince_fairseq.facts.records import Entry, Reference, Triple

_logger = logging.getLogger(__name__)

MAX_HELD_ROWS = 1_000_000

_SURPRISING_TRIPLES = 30
_NOT_A_NAME = re.compile(r"[\W_]*(\d[\W\d_]*|yes|no|true|false|none|unknown|n/a)", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    id: str = ""
    triples: Sequence[Sequence[str]] = ()
    texts: Sequence[str] = ()
    nodes: Sequence[str] = ()  # What joins it to other rows, where there are no ids.
    fault: str = ""  # It spoils the whole input: a text from the other rows would lack a fact.
    notes: Sequence[Sequence[str]] = ()  # (reason, warning) for each value that was dropped or moved.
    kept_as: int = 0  # Its number among the kept rows, if it is a row of the file.


def nodes_of(subject: str, object_: str) -> list[str]:
    """Two things have nothing to do with each other for sharing a number, a date or a yes."""
    return [node for node in (subject, "" if _NOT_A_NAME.fullmatch(object_) else object_) if node]


def too_many_rows(file: UserFile) -> PrinceError:
    return PrinceError(
        f"{file.name}: over the limit of {MAX_HELD_ROWS:,} records or {MAX_HELD_CHARACTERS:,} characters that can be "
        "grouped in memory. Split the file, or give each input's rows an id of their own."
    )


def held(file: UserFile, rows: Iterable[Row]) -> list[Row]:
    kept, size = [], 0
    for row in rows:
        kept.append(row)
        size += sum(len(part) for parts in (row.texts, *row.triples) for part in parts)
        if len(kept) > MAX_HELD_ROWS or size > MAX_HELD_CHARACTERS:
            raise too_many_rows(file)
    return kept


def as_input(file: UserFile, id_: str, rows: Sequence[Row]) -> Entry | BadRecord:
    file.line = rows[0].line
    if file.reading.kept:
        file.reading.kept.claim(row.kept_as for row in rows)
    for row in rows:
        if row.fault:
            return BadRecord(id_, f"{file.place(row.line)}: {row.fault}")
    for row in rows:
        for reason, detail in row.notes:
            file.note(reason, row.line, detail)
    given = [Triple(*triple) for row in rows for triple in row.triples]
    if not given:
        if not file.reading.has_entity_rows and not any(row.notes for row in rows):  # Such as of empty markers.
            return BadRecord(id_, f"{file.place(rows[0].line)}: has no facts. Add some, or remove it.")
        file.note(NOTHING_TO_TELL)
    triples = tuple(dict.fromkeys(given))
    for _ in given[len(triples) :]:
        file.note("repeated triples dropped")
    texts = dict.fromkeys(text for row in rows for text in map(file.reading.text, row.texts))
    return Entry(id_, triples, tuple(map(Reference, texts)))


def one_by_one(file: UserFile, rows: Iterable[Row]) -> Iterator[Entry | BadRecord]:
    return (as_input(file, f"{file.id_prefix}{number}", [row]) for number, row in enumerate(rows, 1))


def by_id(file: UserFile, rows: Iterable[Row]) -> Iterator[Entry | BadRecord]:
    """In the order of each id's first row. An id may come back at any point, so the rows wait in a scratch file."""
    import sqlite3

    with closing(sqlite3.connect("", check_same_thread=False)) as store:
        store.execute("CREATE TABLE rows (id TEXT, row TEXT)")
        store.executemany(
            "INSERT INTO rows VALUES (?, ?)",
            ((row.id or f"{file.unit} {row.line}", json.dumps(row)) for row in rows),
        )
        store.execute("CREATE INDEX by_id ON rows (id)")
        ordered = store.execute(
            "SELECT id, row FROM rows JOIN (SELECT id, MIN(rowid) AS first FROM rows GROUP BY id) USING (id) "
            "ORDER BY first, rows.rowid"
        )
        for id_, stored in groupby(ordered, key=lambda pair: pair[0]):
            group = held(file, (Row(*json.loads(row)) for _, row in stored))
            yield as_input(file, id_, group if file.subject is None else _of_one_input(file, group))


def _of_one_input(file: UserFile, rows: list[Row]) -> list[Row]:
    """Entities that share an id, but neither a value nor a text, share it by mistake."""
    filled = [row for row in rows if row.triples]
    other = next((row for row in filled if row.triples[0][0] != filled[0].triples[0][0]), None)
    if other is None or len({tuple(row.texts) for row in rows if row.texts}) == 1:
        return rows
    nodes = ([node for triple in row.triples for node in nodes_of(triple[0], triple[2])] for row in filled)
    _, *apart = _components([row._replace(nodes=found) for row, found in zip(filled, nodes, strict=True)])
    other = apart[0][0] if apart else other
    clash = f"{quoted(other.triples[0][0])} has the same id as {quoted(filled[0].triples[0][0])}"
    if apart:
        return [*rows, Row(other.line, fault=f"{clash} on {file.unit} {filled[0].line}. Give each its own.")]
    file.note("inputs of several entities with one id", other.line, f"{clash}, so they form one input.")
    return rows


def by_connection(file: UserFile, rows: Iterable[Row]) -> Iterator[Entry | BadRecord]:
    """In the order of each graph's first row. The last row may join any two graphs, so all are held in memory."""
    for number, group in enumerate(_components(held(file, rows)), 1):
        worded = [row for row in group if row.texts]
        other = next((row for row in worded if row.texts != worded[0].texts), None)
        if other:
            fault = (
                f"its fact is connected with that of {file.unit} {worded[0].line}, but its text is another, so it is "
                "not clear which facts each text tells. Add an id column, with one id for the facts of one text."
            )
            group = [*group, Row(other.line, fault=fault)]
        entry = as_input(file, f"{file.id_prefix}{number}", group)
        if isinstance(entry, Entry) and len(entry.triples) > _SURPRISING_TRIPLES and not file.reading.is_survey:
            _logger.warning(
                "%s: %d connected triples, from %s on, form one input. For several, give them ids or separate files.",
                *(file.place(group[0].line), len(entry.triples), quoted(entry.triples[0].subject)),
            )
        yield entry


def _components(rows: list[Row]) -> Iterable[list[Row]]:
    parent = list(range(len(rows)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = index = parent[parent[index]]
        return index

    first_with: dict[str, int] = {}
    for index, row in enumerate(rows):
        for node in row.nodes:
            parent[root(index)] = root(first_with.setdefault(node, index))
    groups: dict[int, list[Row]] = {}
    for index, row in enumerate(rows):
        groups.setdefault(root(index), []).append(row)
    return groups.values()
