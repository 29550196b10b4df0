"""Records in JSON, one on each line or all in one array. An array of several GB is never held in memory."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import parse_json
from prince_preprocess._sources.json_records import to_document
from prince_preprocess._sources.shards import Document, Findings, Shard
from prince_preprocess._streams import MAX_RECORD_BYTES, numbered_lines, piece_size, read_blocks

_BETWEEN_RECORDS = re.compile(r"[\s,]*")


class _Window:
    """The part of a file's text that is being parsed."""

    def __init__(self, path: Path) -> None:
        self._blocks = read_blocks(path)
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self.text, self.offset, self.position = "", 0, 0

    def grow(self) -> bool:
        """Double what is left to parse, so that a long record is not parsed over and over. False at the end."""
        parts, added = [self.text[self.offset :]], 0
        for block, self.position in self._blocks:  # noqa: B020
            parts.append(self._decoder.decode(block))
            added += len(block)
            if added > len(parts[0]):
                break
        self.text, self.offset = "".join(parts), 0
        return bool(added)

    def next_character(self) -> str:
        while True:
            between = _BETWEEN_RECORDS.match(self.text, self.offset)
            self.offset = between.end() if between else self.offset
            if self.offset < len(self.text) or not self.grow():
                return self.text[self.offset : self.offset + 1]

    def next_record(self) -> str:
        while True:
            try:
                end = json.JSONDecoder().raw_decode(self.text, self.offset)[1]
                break
            except json.JSONDecodeError as error:
                if len(self.text) - self.offset > MAX_RECORD_BYTES or not self.grow():
                    raise ValueError(error.msg) from error
        record, self.offset = self.text[self.offset : end], end
        return record


def array_shards(path: Path, size: int) -> Iterator[Shard]:
    """Each shard holds its records one on a line."""
    window = _Window(path)
    records: list[str] = []
    first, done, length = 1, 0, 0
    try:
        window.next_character()
        window.offset += 1
        while window.next_character() != "]":
            records.append(window.next_record().replace("\n", " ").replace("\r", " "))
            length += len(records[-1])
            if length >= piece_size(done, size):
                yield Shard("json array", str(path), "\n".join(records).encode(), first, window.position)
                records, first, done, length = [], first + len(records), done + length, 0
        window.offset += 1
        if window.next_character():
            raise ValueError("more follows the end of the array")
    except (ValueError, RecursionError) as error:
        raise PrinceError(
            f"{path}, record {first + len(records)}: cut short, not valid JSON in UTF-8, or over the limit of "
            f"{MAX_RECORD_BYTES // 2**20} MB ({error}). Fetch it again, or mend it there."
        ) from error
    yield Shard("json array", str(path), "\n".join(records).encode(), first, window.position)


def documents(shard: Shard, findings: Findings) -> Iterator[Document]:
    unit = "record" if shard.format == "json array" else "line"
    for number, line in numbered_lines(shard.data, shard.name, shard.start):
        if line.strip():
            yield to_document(parse_json(line, shard.name, number), f"{shard.name}, {unit} {number}", findings.counts)
