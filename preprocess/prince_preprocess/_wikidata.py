"""Reading (title, QID) pairs from Wikidata's JSON dump, from a table, or from an index made earlier."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.wikitext.titles import normalize_title
from prince_fairseq.store.files import parse_json
from prince_preprocess._records import QID, check_characters
from prince_preprocess._streams import Piece, after_last, read_head, read_pieces
from prince_preprocess._title_index import all_rows, check_index, is_index
from prince_preprocess._title_table import table_pairs
from prince_preprocess._workers import progress_bar

_PIECE_BYTES = 2**18
_STRING = rb'"[^"\\]*(?:\\.[^"\\]*)*"'
# The entity's own id comes before anything nested. Statements further on have ids too.
_OWN_ID = re.compile(rb'\s*\{(?:\s*"\w+"\s*:\s*(?:%s|[0-9]+)\s*,)*?\s*"id"\s*:\s*"(\w+)"' % _STRING)
_SITELINK_TITLE = re.compile(rb'\s*:\s*\{[^{}]*?"title"\s*:\s*(%s)' % _STRING)


def read_pairs(paths: Sequence[Path], site: str, counts: Counter[str]) -> Iterator[tuple[str, str]]:
    with progress_bar("Indexing Wikidata", sum(path.stat().st_size for path in paths)) as bar:
        before = 0
        for path in paths:
            if is_index(path):
                check_index(path, site)
                yield from all_rows(path)
            else:
                pieces = _pieces(path, bar, before)
                is_json = read_head(path).lstrip()[:1] in (b"[", b"{")
                pairs = _dump_pairs(path, pieces, site, counts) if is_json else table_pairs(path, pieces, counts)
                for title, qid in pairs:
                    if "#" in title:  # As a link, C# leads to the page C, whose QID is another.
                        counts["titles with a #, which no page has"] += 1
                    else:
                        counts["titles with a QID"] += 1
                        yield normalize_title(title), qid
            before += path.stat().st_size


def _pieces(path: Path, bar: tqdm, before: int) -> Iterator[Piece]:
    for piece in read_pieces(path, _PIECE_BYTES, after_last(b"\n"), "line"):
        yield piece
        bar.update(before + piece.position - bar.n)


def _dump_pairs(path: Path, pieces: Iterator[Piece], site: str, counts: Counter[str]) -> Iterator[tuple[str, str]]:
    """An entity is tens of kilobytes of labels and statements, so only its id and one sitelink are parsed."""
    key = f'"{site}"'.encode()
    is_open, number = False, 0
    for data, number, _ in pieces:
        start, number = 0, number - 1
        while start < len(data):
            end = data.find(b"\n", start) % (len(data) + 1)
            number += 1
            own_id = _OWN_ID.match(data, start, end)
            if own_id and data.endswith((b"},", b"}", b"},\r", b"}\r"), start, end):
                pairs = [(_sitelink(data, start, end, key, f"{path}, line {number}"), own_id[1].decode())]
            elif (line := data[start:end].strip()) in (b"[", b"]", b""):
                is_open, pairs = line == b"[" if line else is_open, []
            else:
                pairs = _parse_entities(line, path, number, site)
            for title, qid in pairs:
                if title and QID.fullmatch(qid):
                    check_characters(title, f"{path}, line {number}")
                    yield title, qid
                else:
                    counts[f"entities with no {site} page"] += 1
            start = end + 1
    if is_open:
        raise PrinceError(f"{path}, line {number}: cut short, as the closing ] is missing. Fetch it again.")


def _sitelink(data: bytes, start: int, end: int, key: bytes, place: str) -> str | None:
    # Sitelinks come last. In a string the key's quotes would be escaped, and as a value no colon would follow it.
    position = end
    while (position := data.rfind(key, start, position)) >= 0:
        if title := _SITELINK_TITLE.match(data, position + len(key), end):
            try:
                return str(json.loads(title[1].decode()))
            except ValueError as error:
                raise PrinceError(f"{place}: the title is not valid JSON in UTF-8. Fetch the dump again.") from error
    return None


def _parse_entities(line: bytes, path: Path, number: int, site: str) -> list[tuple[str | None, str]]:
    """The slow way, for keys in an unusual order or a whole array on one line."""
    advice = "Give Wikidata's JSON dump, with one whole entity on each line, or a table of titles and QIDs."
    try:
        value = parse_json(line.removesuffix(b",").decode(), str(path), number)
        return [
            (str((entity.get("sitelinks") or {}).get(site, {}).get("title", "")), str(entity["id"]))
            for entity in (value if isinstance(value, list) else [value])
        ]
    except (PrinceError, UnicodeError, AttributeError, KeyError, TypeError) as error:
        raise PrinceError(f"{path}, line {number}: cut short, or not a Wikidata entity. {advice}") from error
