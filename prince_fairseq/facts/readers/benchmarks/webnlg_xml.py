"""WebNLG's XML: the 2017 challenge, releases 2.0 to 3.0, and Enriched WebNLG."""

import re
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.benchmarks import enriched
from prince_fairseq.facts.readers.own.pipe_lines import split_pipes
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference, Triple

# The test folders of 2017 and of 3.0 hold the test set, and other files that repeat its entries.
_WHOLE_TEST_SET = re.compile(r"testdata_with_lex\.xml|rdf-to-text-generation-test-data-with-refs-\w+\.xml")
_REPEATS = re.compile(r"testdata_(no|unseen_with)_lex\.xml|(semantic-parsing-test-data|.*-without-refs)-.*\.xml")


def claims(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and "<benchmark" in source.head


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    if any(_WHOLE_TEST_SET.fullmatch(source.path.name) for source in sources):
        sources = [source for source in sources if not _REPEATS.fullmatch(source.path.name)]
    entries: dict[str, Entry] = {}
    for source in sources:
        for number, element in enumerate(_entry_elements(source), 1):
            eid = element.get("eid") or f"Id{number}"
            place = f"{source.name}, entry {eid}"
            add_entry(entries, _entry(element, eid, place, reading), place)
    by_number = {_number(entry): entry for entry in entries.values()}
    # Enriched WebNLG spreads the 2017 test set over 81 files. Its eids give the order that outputs are published in.
    if len(sources) > 1 and set(by_number) == set(range(1, len(entries) + 1)):
        yield from (by_number[number] for number in sorted(by_number))
    else:
        yield from entries.values()


def entry_id(category: str | None, size: int | str, eid: str) -> str:
    """`eid` alone restarts in each file, and a file has one category and one size."""
    return f"{category}-{size}-{eid}" if category else f"{size}-{eid}"


def add_entry(entries: dict[str, Entry], entry: Entry, place: str) -> None:
    if not entry.triples:
        raise PrinceError(f"{place}: has no modified triples. Add them, or remove the entry.")
    if entries.setdefault(entry.id, entry) is not entry:
        raise PrinceError(f"{place}: the split already has an entry {entry.id}. Keep one copy, and one release.")


def is_english(language: str | None, reading: Reading) -> bool:
    if language and language != "en":
        reading.counts["references in another language than English dropped"] += 1
        return False
    return True


def _number(entry: Entry) -> int:
    digits = re.search(r"-Id(\d{1,9})$", entry.id)
    return int(digits[1]) if digits else 0


def _entry_elements(source: Source) -> Iterator[Element]:
    if "<!ENTITY" in source.head:
        raise PrinceError(f"{source.name}: declares XML entities, which WebNLG never does. Remove its DOCTYPE.")
    done = 0
    with source.open() as stream:
        try:
            for _, element in ElementTree.iterparse(stream):
                if element.tag == "entry":
                    yield element
                    element.clear()
                    done += 1
        except (ElementTree.ParseError, LookupError, ValueError) as error:  # The last two: a bad `encoding`.
            raise PrinceError(
                f"{source.name}, entry number {done + 1}: cut short or not valid XML ({error}). "
                "Mend it there, or fetch it again."
            ) from error


def _entry(element: Element, eid: str, place: str, reading: Reading) -> Entry:
    triples = tuple(_triple(triple.text or "", place) for triple in element.iter("mtriple"))
    references = []
    for lex in element.findall("lex"):
        if is_english(lex.get("lang"), reading) and (text := reading.text(lex.findtext("text", lex.text))):
            references.append(enriched.annotated(text, lex, triples, reading) if len(lex) else Reference(text))
    category = element.get("category")
    return Entry(entry_id(category, element.get("size", len(triples)), eid), triples, tuple(references), category)


def _triple(text: str, place: str) -> Triple:
    parts = [part.strip() for part in split_pipes(text.strip())]
    if len(parts) != 3 or not all(parts):
        raise PrinceError(f"{place}: {text!r:.200} does not have three parts. Write `subject | property | object`.")
    return Triple(*parts)
