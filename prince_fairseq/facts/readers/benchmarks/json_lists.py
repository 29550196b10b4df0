"""The records of a benchmark's JSON file, one at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.store.files import json_items

_BLOCK_CHARACTERS = 2**16


def numbered_records(source: Source, reading: Reading, key: str = "") -> Iterator[tuple[int, Any]]:
    """Of the list that the file is, or that its `key` holds."""
    number = 0
    records = json_items(_blocks(reading.lines(source)), source.name, f"{key}.item" if key else "item")
    for number, record in enumerate(records, 1):
        yield number, record
    if not number:
        where = f' under "{key}"' if key else ""
        raise PrinceError(f"{source.name}: has no list of records{where}. Give the file as it was published.")


def small_table(source: Source, reading: Reading) -> Any:
    """A whole file, such as the names that go with a benchmark's ids."""
    return next(json_items(_blocks(reading.lines(source)), source.name, ""), None)


def _blocks(lines: Iterable[str]) -> Iterator[bytes]:
    text = ""
    for line in lines:
        text += f"{line}\n"
        if len(text) >= _BLOCK_CHARACTERS:
            yield from (text[at : at + _BLOCK_CHARACTERS].encode() for at in range(0, len(text), _BLOCK_CHARACTERS))
            text = ""
    if text:
        yield text.encode()
