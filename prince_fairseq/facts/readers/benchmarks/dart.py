"""DART, as JSON or as XML. An entry's category is the source of its texts: `webnlg`, `e2e`, or DART's own `Wiki...`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from prince_fairseq.facts.readers.benchmarks.entry_elements import entry_elements, triples_in
from prince_fairseq.facts.readers.benchmarks.faults import MALFORMED, checked_triples, fault_of
from prince_fairseq.facts.readers.benchmarks.json_lists import numbered_records
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference

_SOURCED_TEXT = re.compile(r"""<lex\s[^<>]*\bcomment=["'](Wiki\w+|webnlg|e2e)["']""")


def claims(source: Source) -> bool:
    if _is_xml(source):
        return "<benchmark" in source.head and bool(_SOURCED_TEXT.search(source.head))
    return source.head.lstrip().startswith("[") and '"tripleset"' in source.head


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    # The release has each split in both formats. Published outputs follow the XML.
    in_xml = {source.path.with_suffix("") for source in sources if _is_xml(source)}
    chosen = [source for source in sources if _is_xml(source) or source.path.with_suffix("") not in in_xml]
    for source in chosen:
        prefix = f"{source.path}:" if len(chosen) > 1 else ""
        records = (
            enumerate(entry_elements(source, reading), 1) if _is_xml(source) else numbered_records(source, reading)
        )
        for number, record in records:
            try:
                entry = _entry(f"{prefix}{number}", record, reading)
            except MALFORMED as error:
                reading.bad_record(f"{source.name}, entry number {number}: {fault_of(error, 'DART')}")
                entry = Entry(f"{prefix}{number}", ())
            yield entry


def _is_xml(source: Source) -> bool:
    return source.head.lstrip().startswith("<")


def _entry(identifier: str, record: Any, reading: Reading) -> Entry:
    if isinstance(record, Element):
        triples = triples_in(record)
        texts = [(lex.get("comment"), lex.text) for lex in record.findall("lex")]
    else:
        triples = checked_triples(record["tripleset"])
        texts = [(one.get("source"), one["text"]) for one in record.get("annotations", [])]
    references = tuple(Reference(text) for _, raw in texts if (text := reading.text(raw)))
    return Entry(identifier, triples, references, "+".join(sorted({origin for origin, _ in texts if origin})) or None)
