"""A format from outside the package: a function from a file's lines to its entries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry


@dataclass(frozen=True)
class LineFormat:
    suffix: str
    read_lines: Callable[[Iterator[str]], Iterable[Entry]]

    def claims(self, source: Source) -> bool:
        return source.suffix == self.suffix

    def read(self, sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
        for source in sources:
            for entry in self.read_lines(reading.lines(source)):
                yield replace(entry, id=f"{source.path}:{entry.id}") if len(sources) > 1 else entry
