"""WebNLG's JSON: `{"entries": [{"1": {"modifiedtripleset": [...], "lexicalisations": [...]}}]}`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from prince_fairseq.facts.readers.benchmarks.faults import MALFORMED, checked_triples, fault_of
from prince_fairseq.facts.readers.benchmarks.json_lists import numbered_records
from prince_fairseq.facts.readers.benchmarks.webnlg_ids import EntryIds
from prince_fairseq.facts.readers.benchmarks.webnlg_xml import is_english
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference, Triple


def claims(source: Source) -> bool:
    return source.head.lstrip().startswith("{") and '"entries"' in source.head and '"modifiedtripleset"' in source.head


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    ids = EntryIds()
    for source in sources:
        for number, wrapped in numbered_records(source, reading, "entries"):
            place = f"{source.name}, entry number {number}"
            entry = Entry(f"{source.path}:{number}", ())
            try:
                (record,) = wrapped.values()
                facts, category = record["modifiedtripleset"], record.get("category")
                eid = record.get("xml_id") or f"Id{number}"
                identifier = ids.new(category, record.get("size", len(facts)), eid, source, place)
                entry = Entry(identifier, (), category=category and str(category))
                triples = checked_triples([fact.get(part) for part in Triple._fields] for fact in facts)
                entry = replace(entry, triples=triples, references=_references(record, reading))
            except MALFORMED as error:
                reading.bad_record(f"{place}: {fault_of(error, 'WebNLG')}")
            yield entry


def _references(record: dict[str, Any], reading: Reading) -> tuple[Reference, ...]:
    english = (lex for lex in record.get("lexicalisations", []) if is_english(lex.get("lang"), reading))
    return tuple(Reference(text) for lex in english if (text := reading.text(lex["lex"])))
