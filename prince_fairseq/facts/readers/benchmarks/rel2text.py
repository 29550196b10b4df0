"""Rel2Text: one triple and one sentence an entry.

The splits are `{"data": [{"in": "<head> S <rel> P <tail> O", "out": TEXT}]}`. The table of raw responses is TSV, and
gives each entry its authors' verdict as the category.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from prince_fairseq.facts.readers.benchmarks.faults import MALFORMED, BadRecord, checked_triples, fault_of
from prince_fairseq.facts.readers.benchmarks.json_lists import numbered_records
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference

_MARKED_INPUT = re.compile(r'"in"\s*:\s*"\s*<head>')
_MARK = re.compile("<(head|rel|tail)>")
_COLUMNS = frozenset(["state", "response", "head", "relation", "tail"])


def claims(source: Source) -> bool:
    return _is_table(source) or (bool(_MARKED_INPUT.search(source.head)) and '"data"' in source.head)


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    for source in sources:
        prefix = f"{source.path}:" if len(sources) > 1 else ""
        records = _rows(source, reading) if _is_table(source) else numbered_records(source, reading, "data")
        for number, record in records:
            try:
                entry = _entry(f"{prefix}{number}", record, reading)
            except MALFORMED as error:
                reading.bad_record(f"{source.name}, entry number {number}: {fault_of(error, 'Rel2Text')}")
                entry = Entry(f"{prefix}{number}", ())
            yield entry


def _is_table(source: Source) -> bool:
    return _COLUMNS.issubset(source.head.partition("\n")[0].strip().split("\t"))


def _rows(source: Source, reading: Reading) -> Iterator[tuple[int, tuple[list[str], list[str]]]]:
    """(the header, the cells) for each row. The table quotes nothing, so a quote is part of its value."""
    rows = (line.split("\t") for line in reading.lines(source) if line.strip())
    header = next(rows, [])
    return enumerate(((header, cells) for cells in rows), 1)


def _entry(identifier: str, record: Any, reading: Reading) -> Entry:
    if isinstance(record, tuple):
        header, cells = record
        if len(cells) != len(header):
            raise BadRecord(f"has {len(cells)} cells under {len(header)} column names. Mend it there.")
        row = dict(zip(header, cells, strict=True))
        parts, raw, verdict = [row["head"], row["relation"], row["tail"]], row["response"], row["state"]
    else:
        before, *marked = _MARK.split(record["in"])
        if before.strip() or marked[::2] != ["head", "rel", "tail"]:
            raise BadRecord(f"{record['in']!r:.200} is not one triple. Write `<head> S <rel> P <tail> O`.")
        parts, raw, verdict = marked[1::2], record.get("out"), None
    triples, text = checked_triples([parts]), reading.text(raw)
    return Entry(identifier, triples, (Reference(text),) if text else (), verdict)
