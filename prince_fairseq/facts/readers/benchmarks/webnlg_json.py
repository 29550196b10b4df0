"""WebNLG's JSON: `{"entries": [{"1": {"modifiedtripleset": [...], "lexicalisations": [...]}}]}`."""

from collections.abc import Iterator, Sequence
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.benchmarks.webnlg_xml import add_entry, entry_id, is_english
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference, Triple
from prince_fairseq.store.files import parse_json


def claims(source: Source) -> bool:
    return source.head.lstrip().startswith("{") and '"entries"' in source.head and '"modifiedtripleset"' in source.head


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    entries: dict[str, Entry] = {}
    for source in sources:
        records = parse_json("\n".join(source.lines()), source.name).get("entries")
        if not isinstance(records, list):
            raise PrinceError(f'{source.name}: "entries" is not a list. Give a file of a WebNLG release.')
        for number, wrapped in enumerate(records, 1):
            place = f"{source.name}, entry number {number}"
            try:
                (record,) = wrapped.values()
                add_entry(entries, _entry(record, number, place, reading), place)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise PrinceError(f"{place}: not laid out as WebNLG's are ({error!r}). Mend it there.") from error
    yield from entries.values()


def _entry(record: dict[str, Any], number: int, place: str, reading: Reading) -> Entry:
    triples = []
    for fact in record["modifiedtripleset"]:
        triple = Triple(*(fact.get(part, "").strip() for part in Triple._fields))
        if not all(triple):
            raise PrinceError(f"{place}: {fact!r:.200} does not have three parts. Give subject, property and object.")
        triples.append(triple)
    english = (lex for lex in record.get("lexicalisations", []) if is_english(lex.get("lang"), reading))
    references = tuple(Reference(text) for lex in english if (text := reading.text(lex["lex"])))
    category = record.get("category")
    eid = record.get("xml_id") or f"Id{number}"
    return Entry(entry_id(category, record.get("size", len(triples)), eid), tuple(triples), references, category)
