"""Records in JSON, one on each line or all in one array. An array of several GB is never held in memory."""

import json
from collections.abc import Iterator
from pathlib import Path

from prince_fairseq.store.files import json_items, parse_json
from prince_preprocess._sources.json_records import to_document
from prince_preprocess._sources.shards import Document, Findings, Shard
from prince_preprocess._streams import numbered_lines, piece_size, read_blocks


def array_shards(path: Path, size: int) -> Iterator[Shard]:
    """Each shard holds its records one on a line."""
    records: list[str] = []
    first, done, length, position = 1, 0, 0, 0

    def blocks() -> Iterator[bytes]:
        nonlocal position
        for block, position in read_blocks(path):  # noqa: B007
            yield block

    for record in json_items(blocks(), str(path)):
        records.append(json.dumps(record, ensure_ascii=False, default=float))
        length += len(records[-1])
        if length >= piece_size(done, size):
            yield Shard("json array", str(path), "\n".join(records).encode(), first, position)
            records, first, done, length = [], first + len(records), done + length, 0
    yield Shard("json array", str(path), "\n".join(records).encode(), first, position)


def documents(shard: Shard, findings: Findings) -> Iterator[Document]:
    unit = "record" if shard.format == "json array" else "line"
    for number, line in numbered_lines(shard.data, shard.name, shard.start):
        if line.strip():
            yield to_document(parse_json(line, shard.name, number), f"{shard.name}, {unit} {number}", findings.counts)
