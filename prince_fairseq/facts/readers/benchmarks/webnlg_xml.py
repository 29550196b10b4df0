"""WebNLG's XML: the 2017 challenge, releases 2.0 to 3.0, and Enriched WebNLG."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from xml.etree.ElementTree import Element

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.benchmarks import enriched
from prince_fairseq.facts.readers.benchmarks.entry_elements import entry_elements, triples_in
from prince_fairseq.facts.readers.benchmarks.faults import BadRecord
from prince_fairseq.facts.readers.benchmarks.json_lists import small_table
from prince_fairseq.facts.readers.benchmarks.webnlg_ids import EntryIds
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference

# The test folders of 2017 and of 3.0 hold the test set, and other files that repeat its entries.
_WHOLE_TEST_SET = re.compile(r"testdata_with_lex\.xml|rdf-to-text-generation-test-data-with-refs-\w+\.xml")
_REPEATS = re.compile(r"testdata_(no|unseen_with)_lex\.xml|(semantic-parsing-test-data|.*-without-refs)-.*\.xml")
_TEST_SET_2020 = re.compile(r"rdf-to-text-generation-test-data-with(out)?-refs-en\.xml")
PARTS_FILE = "rdf-to-text-generation-test-instance-types.json"
_PARTS = {"type1": "seen", "type2": "unseen_entities", "type3": "unseen"}
_MOST_REORDERED = 2000

_logger = logging.getLogger(__name__)


def claims(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and "<benchmark" in source.head


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    if any(_WHOLE_TEST_SET.fullmatch(source.path.name) for source in sources):
        sources = [source for source in sources if not _REPEATS.fullmatch(source.path.name)]
    entries = _entries(sources, reading)
    if len(sources) > 1:
        # Enriched WebNLG spreads the 2017 test set over 81 files. Its eids give the order of published outputs.
        first = list(islice(entries, _MOST_REORDERED))
        is_spread = len(first) < _MOST_REORDERED and sorted(map(_number, first)) == list(range(1, len(first) + 1))
        yield from sorted(first, key=_number) if is_spread else first
    yield from entries


def is_english(language: str | None, reading: Reading) -> bool:
    if language and language != "en":
        reading.counts["references in another language than English dropped"] += 1
        return False
    return True


def _number(entry: Entry) -> int:
    digits = re.search(r"-Id(\d{1,9})$", entry.id)
    return int(digits[1]) if digits else 0


def _entries(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    ids = EntryIds()
    for source in sources:
        parts = _parts(source, reading)
        for number, element in enumerate(entry_elements(source, reading), 1):
            eid, category = element.get("eid") or f"Id{number}", element.get("category")
            place = f"{source.name}, entry {eid}"
            size = element.get("size", len(element.findall("modifiedtripleset/*")))
            entry = Entry(ids.new(category, size, eid, source, place), (), category=category, part=parts.get(eid))
            try:
                entry = _filled(entry, element, reading)
            except BadRecord as fault:
                reading.bad_record(f"{place}: {fault}")
            yield entry


def _filled(entry: Entry, element: Element, reading: Reading) -> Entry:
    triples, references = triples_in(element), []
    for lex in element.findall("lex"):
        if is_english(lex.get("lang"), reading) and (text := reading.text(lex.findtext("text", lex.text))):
            references.append(enriched.annotated(text, lex, triples, reading) if len(lex) else Reference(text))
    return replace(entry, triples=triples, references=tuple(references))


def _parts(source: Source, reading: Reading) -> dict[str, str]:
    """The part of the 2020 test set that each eid is in. It cannot be worked out from the training split."""
    if reading.is_survey or not _TEST_SET_2020.fullmatch(source.path.name):
        return {}
    table = source.beside(PARTS_FILE)
    if table is None:
        _logger.warning("%s: has no %s beside it, so the challenge's three parts are unknown.", source.name, PARTS_FILE)
        return {}
    types = small_table(table, reading)
    if not isinstance(types, dict) or not all(str(kind) in _PARTS for kind in types.values()):
        raise PrinceError(f'{table.name}: not a table such as {{"Id1": "type1"}}. Fetch it again, or remove it.')
    return {eid: _PARTS[kind] for eid, kind in types.items()}
