"""MediaWiki XML dumps, of any schema version."""

import bz2
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.wikitext.titles import decode_entities, normalize_title
from prince_preprocess._sources.shards import Document, Findings, Shard
from prince_preprocess._streams import MAX_RECORD_BYTES, after_last, piece_size, read_head, read_pieces
from prince_preprocess._wikitext import MAX_DEPTH, Site, TooDeep, render

MAX_PAGE_CHARACTERS = 4_000_000  # Twice what Wikipedia lets anyone save.
_COMPRESSION_RATIO = 4
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_PROBE_BYTES = 2**23
_ROOT_START = re.compile(rb"<mediawiki(?:\s[^<>]*)?>")
_ROOT_END = b"</mediawiki>"
_SEAM = re.compile(rb"</mediawiki>(\s*)<mediawiki(?:\s[^<>]*)?>")  # Where `cat` has joined two dumps.
_DATABASE = re.compile(rb"<dbname>([a-z_]+wiki)</dbname>")
_NAMESPACE = re.compile(r"""<namespace\s+key=["'](-?[0-9]{1,9})["'][^<>]*>([^<>]*)</namespace>""")
_REDIRECT = re.compile(r"\s*#REDIRECT[\s:]*\[\[([^\[\]|]*)", re.IGNORECASE)
_BIOGRAPHY = re.compile(r"\[\[Category:(?:Living people|[0-9]{1,4}s? (?:BC )?births)")


def check_dump(path: Path, head: bytes) -> None:
    if b"<!DOCTYPE" in head or b"<!ENTITY" in head:
        raise PrinceError(
            f"{path}: has a DOCTYPE or declares XML entities, which are refused and which no Wikimedia dump has. "
            "Take the declaration out."
        )


def is_dump(head: bytes) -> bool:
    return bool(_ROOT_START.search(head))


def site_of(path: Path) -> str | None:
    """The name by which Wikidata knows the dump's wiki, such as `dewiki`. Old dumps do not give it."""
    found = _DATABASE.search(read_head(path))
    return found[1].decode() if found else None


def shards(path: Path, size: int) -> Iterator[Shard]:
    head = read_head(path).decode(errors="replace")
    namespaces = {decode_entities(name): int(key) for key, name in _NAMESPACE.findall(head)}
    if _is_multistream(path):
        yield from _stream_shards(path, size, namespaces)
        return
    pieces = read_pieces(path, size, after_last(b"</page>"), "page")
    for piece in pieces:
        yield Shard("mediawiki", str(path), piece.data, piece.line, piece.position, namespaces)
    if not piece.data.rstrip().endswith(_ROOT_END):
        last_line = piece.line + piece.data.count(b"\n")
        raise PrinceError(f"{path}, line {last_line}: cut short, as </mediawiki> is missing. Fetch it again.")


def _is_multistream(path: Path) -> bool:
    """Wikimedia's multistream files start a bzip2 stream every 100 pages. pbzip2's start one anywhere."""
    with path.open("rb") as stream:
        data = stream.read(_PROBE_BYTES)
    starts = [match.start() for match in _STREAM_START.finditer(data)] if _STREAM_START.match(data) else []
    if len(starts) < 3:
        return False
    try:
        streams = [_decompress(data[starts[index] : starts[index + 1]], str(path), 0) for index in (0, 1)]
    except PrinceError:
        return False
    return all(stream.rstrip().endswith((b"</siteinfo>", b"</page>")) for stream in streams)


def _stream_shards(path: Path, largest: int, namespaces: dict[str, int]) -> Iterator[Shard]:
    """Cut between streams without decompressing, which is left to the workers."""
    buffer, offset = b"", 0
    with path.open("rb") as stream:
        while block := stream.read(2**20):
            buffer += block
            size = 1 + piece_size(offset * _COMPRESSION_RATIO, largest) // _COMPRESSION_RATIO
            while boundary := _STREAM_START.search(buffer, size):
                end = boundary.start()
                yield Shard("multistream", str(path), buffer[:end], offset, offset + end, namespaces)
                buffer, offset = buffer[end:], offset + end
            if len(buffer) > size + MAX_RECORD_BYTES:
                raise PrinceError(f"{path}, byte {offset:,}: no further bzip2 stream starts. Fetch it again.")
    yield Shard("multistream", str(path), buffer, offset, offset + len(buffer), namespaces)
    last = [0, *(match.start() for match in _STREAM_START.finditer(buffer))][-1]
    if not _decompress(buffer[last:], str(path), offset + last).rstrip().endswith(_ROOT_END):
        raise PrinceError(
            f"{path}, byte {offset + len(buffer):,}: cut short, as </mediawiki> is missing. Fetch it again."
        )


def _decompress(data: bytes, name: str, offset: int) -> bytes:
    parts = []
    room = 4 * MAX_RECORD_BYTES
    while data:
        decompressor = bz2.BZ2Decompressor()
        try:
            parts.append(decompressor.decompress(data, room))
            room -= len(parts[-1])
            if not decompressor.eof:
                raise OSError("the stream does not end" if room else "it unpacks to more than a shard may hold")
        except OSError as error:
            raise PrinceError(f"{name}, byte {offset:,}: cut short or damaged ({error}). Fetch it again.") from error
        offset += len(data) - len(decompressor.unused_data)
        data = decompressor.unused_data
    return b"".join(parts)


def _parse(shard: Shard) -> ElementTree.Element:
    """Parse the pages under a root of our own: no DOCTYPE can take effect there, and the schema's name is gone."""
    is_packed = shard.format == "multistream"
    data = _decompress(shard.data, shard.name, shard.start) if is_packed else shard.data
    data = _SEAM.sub(rb"\1", data)
    root = _ROOT_START.search(data, 0, 2**16)
    start = root.end() if root and b"<page>" not in data[: root.start()] else 0
    end = data.rfind(_ROOT_END) if data[-1000:].rstrip().endswith(_ROOT_END) else len(data)
    parser = ElementTree.XMLParser()
    try:
        for part in (b"<mediawiki>", data[start:end], _ROOT_END):
            parser.feed(part)
        return parser.close()
    except ElementTree.ParseError as error:
        line = data.count(b"\n", 0, start) + error.position[0]
        place = (
            f"line {line} of the streams from byte {shard.start:,}" if is_packed else f"line {shard.start + line - 1}"
        )
        raise PrinceError(
            f"{shard.name}, {place}: cut short, or not well-formed XML ({ErrorString(error.code)}). Fetch it again."
        ) from error


def documents(shard: Shard, findings: Findings) -> Iterator[Document]:
    site = Site(shard.namespaces)
    skipped = findings.counts["skipped_pages"]
    for page in _parse(shard).iterfind("page"):
        title = page.findtext("title", "")
        revisions = page.findall("revision")
        text = revisions[-1].findtext("text", "") if revisions else ""
        redirect = page.find("redirect")
        written = _REDIRECT.match(text)
        if page.findtext("ns", str(site.namespace(title))).strip() != "0":  # Schema 0.3 has no <ns>.
            skipped["not an article"] += 1
        elif redirect is not None or written:
            skipped["redirect"] += 1
            named = redirect.get("title") if redirect is not None else None
            if target := site.article_title(named or (written[1] if written else "")):
                findings.redirects.append((normalize_title(title), target))
        elif len(text) > MAX_PAGE_CHARACTERS:
            skipped[f"longer than {MAX_PAGE_CHARACTERS:,} characters"] += 1
        else:
            try:
                passages = render(text, site)
            except TooDeep:
                skipped[f"more than {MAX_DEPTH} templates open at once"] += 1
                continue
            is_person = bool(_BIOGRAPHY.search(text))
            yield Document(normalize_title(title), passages, is_from_markup=True, is_person=is_person)
