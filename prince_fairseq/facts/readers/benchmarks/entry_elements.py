"""The `<entry>` elements of WebNLG's XML, which DART also uses, one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.benchmarks.faults import BadRecord
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Triple

MAX_ENTRY_BYTES = 2**20


@dataclass
class _Metered:
    """The parser holds all that it has read since the last entry."""

    stream: IO[bytes]
    name: str
    entries: int = 0
    held: int = 0

    def read(self, size: int = 2**14) -> bytes:
        if self.held > MAX_ENTRY_BYTES:
            raise PrinceError(
                f"{self.name}, entry number {self.entries + 1}: longer than the limit of {MAX_ENTRY_BYTES >> 20} MiB. "
                "Check that it is closed, or split it."
            )
        chunk = self.stream.read(size)
        self.held += len(chunk)
        return chunk


def entry_elements(source: Source, reading: Reading) -> Iterator[Element]:
    if "<!ENTITY" in source.head:
        raise PrinceError(f"{source.name}: declares XML entities, which WebNLG never does. Remove its DOCTYPE.")
    with source.open() as stream:
        metered = _Metered(stream, source.name)
        parents: list[Element] = []
        try:
            parser = ElementTree.XMLParser(encoding=reading.options.encoding)
            for event, element in ElementTree.iterparse(metered, ("start", "end"), parser):
                if event == "start":
                    parents.append(element)
                elif parents.pop().tag == "entry":
                    yield element
                    metered.entries, metered.held = metered.entries + 1, 0
                    for parent in parents:
                        del parent[:]
        except (ElementTree.ParseError, LookupError, ValueError) as error:  # The last two: a bad `encoding`.
            raise PrinceError(
                f"{source.name}, entry number {metered.entries + 1}: cut short or not valid XML ({error}). "
                "Mend it there, or fetch it again."
            ) from error


def triples_in(entry: Element) -> tuple[Triple, ...]:
    """The modified triples. The test files of Enriched WebNLG 1.2, 1.3 and 2.0 call them `otriple`."""
    elements = list(entry.iter("mtriple")) or entry.findall("modifiedtripleset/otriple")
    if not elements:
        raise BadRecord("has no modified triples. Add them, or remove the entry.")
    return tuple(_triple(element.text or "") for element in elements)


def _triple(text: str) -> Triple:
    spaced = text.strip().split(" | ")  # Where these give three parts, any other bar belongs to a value.
    parts = [part.strip() for part in (spaced if len(spaced) == 3 else text.split("|"))]
    if len(parts) != 3 or not all(parts):
        raise BadRecord(f"{text!r:.200} does not have three parts. Write `subject | property | object`.")
    return Triple(*parts)
