"""The formats of users' own files: how each is told from its start, and what becomes of a bad record."""

import importlib
import logging
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.delimited import has_triples
from prince_fairseq.facts.readers.own.user_file import BadRecord, UserFile
from prince_fairseq.facts.readers.piped import scratch_space
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry

SKIPPED = "bad records skipped"

_logger = logging.getLogger(__name__)

_PREAMBLE = re.compile(r"(?:[\s\ufeff\ufffd]+|(?:```|#|//).*)*")  # Blank lines, a code fence, comments.
_JSON_START = re.compile(r'\{\s*["}]|\[\s*(["\[{\]]|$)')
_JSON_FACTS = re.compile(r'"(triples|predicate|property|relation)"\s*:|\A\[\s*\[', re.IGNORECASE)
_WIKIDATA = re.compile(r'"mainsnak"\s*:|"labels"\s*:\s*\{\s*"[\w-]+"\s*:\s*\{\s*"(language|value)"')
_STATEMENT = r'(<[^<>\s]*>|_:\S+)\s*<[^<>\s]*>\s*(<[^<>\s]*>|_:\S+|"([^"\\]|\\.)*"(@[\w-]+|\^\^<[^<>\s]*>)?)'
_QUAD = re.compile(rf"{_STATEMENT}\s*(<[^<>\s]*>|_:\S+)?\s*\.")
_JSON_LD = re.compile(r'"@(context|graph)"\s*:|"https?://[^"]*"\s*:\s*\[?\s*\{\s*"@(id|value)"')
_SPARQL_JSON = re.compile(r'"head"\s*:\s*\{[^{}]*"vars"\s*:|"results"\s*:\s*\{[^{}]*"bindings"\s*:')
_SPARQL_OTHER = re.compile(r"\?\w+(\t\?\w+)+\n|<(?s:.*?)www\.w3\.org/2005/sparql-results#")
_RDF_XML = re.compile(r"<[?!\w](?s:.*?)xmlns(:[\w.-]+)?\s*=\s*.(http://www\.w3\.org/1999/02/22-rdf-syntax-ns#|&rdf;)")
_TURTLE_START = re.compile(r"(?i:@?prefix\s+[\w.-]*:\s*<|@?base\s+<)|(<[^<>\s]*:[^<>\s]*>|_:\S+)\s+(<[^<>\s]*>|a\s|\{)")
_TURTLE_ONLY = re.compile(r"(?im)^\s*@?(prefix|base)\s|[;,]\s*$")
_INFOBOX = re.compile(r"(?im)(^|\}\}|-->)[ \t]*\{\{\s*(infobox|[a-z ]{1,20}box\s*(\||$))")
_BINARY = re.compile(r"[\x01-\x08].*[\x01-\x08]", re.DOTALL)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")


@dataclass(frozen=True)
class OwnFormat:
    reader: str  # "module:function", imported only when a file needs it.
    claims: Callable[[Source], bool]

    def read(self, sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
        module, _, function = self.reader.partition(":")
        read_file = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        # SQLite's unnamed database spills to disk, so that memory does not grow with the ids seen.
        with closing(sqlite3.connect("", check_same_thread=False)) as seen:
            seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")
            for source in sources:
                with source.open() as stream, scratch_space():
                    file = UserFile(source.name, stream, reading)
                    file.id_prefix = f"{source.path}:" if len(sources) > 1 else ""
                    reading.has_entity_rows = False
                    if reading.kept:
                        reading.kept.start_file()
                    yield from _good_entries(file, read_file(file), seen)


def _good_entries(file: UserFile, items: Iterator[Entry | BadRecord], seen: sqlite3.Connection) -> Iterator[Entry]:
    item = None
    for item in items:
        is_new = seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", [ascii(item.id)]).rowcount
        if isinstance(item, Entry) and not is_new:
            item = BadRecord(item.id, f"{file.place(file.line)}: the id {item.id!r} is used twice. Give each its own.")
        if isinstance(item, Entry):
            yield item
        elif file.reading.options.skip_bad:
            if not file.reading.is_survey:
                _logger.warning("skipped: %s", item.message)
            file.note(SKIPPED)
            yield Entry(item.id, ())
        else:
            raise PrinceError(item.message)
    if item is None:
        raise PrinceError(f"{file.name}: is empty but for its header or comments. Give a file with facts in it.")


def _start(source: Source) -> str:
    text = source.head.replace("\0", "").replace("\r", "\n")  # UTF-16 with no mark, and UTF-32, are ASCII and NULs.
    return _PREAMBLE.sub("", text, count=1)


def _is_workbook(source: Source) -> bool:
    return source.suffix in (".xlsx", ".xlsm") or source.head.startswith("PK\x03\x04")


def _is_json(source: Source) -> bool:
    is_named = source.suffix in (".json", ".jsonl", ".ndjson")
    return is_named or (source.suffix not in _TABLE_SUFFIXES and bool(_JSON_START.match(_start(source))))


def _is_wikidata(source: Source) -> bool:
    return _is_json(source) and bool(_WIKIDATA.search(_start(source)))


def _is_json_with_facts(source: Source) -> bool:
    return source.suffix in (".jsonl", ".ndjson") or (_is_json(source) and bool(_JSON_FACTS.search(_start(source))))


def _is_infobox(source: Source) -> bool:
    if source.suffix in (".wiki", ".wikitext", ".mediawiki"):
        return True
    return source.suffix not in _TABLE_SUFFIXES and bool(_INFOBOX.search(_start(source)))


def _is_ntriples(source: Source) -> bool:
    if source.suffix in (".nt", ".nq", ".ttl", ".trig"):
        return source.suffix in (".nt", ".nq")
    return bool(_QUAD.match(_start(source))) and not _TURTLE_ONLY.search(_start(source))


def _is_turtle(source: Source) -> bool:
    return source.suffix in (".ttl", ".trig") or bool(_TURTLE_START.match(_start(source)))


def _is_rdf_xml(source: Source) -> bool:
    return source.suffix == ".rdf" or (source.suffix not in (".html", ".svg") and bool(_RDF_XML.match(_start(source))))


def _is_json_ld(source: Source) -> bool:
    return source.suffix == ".jsonld" or (
        _is_json(source) and bool(_JSON_LD.search(_start(source))) and '"triples"' not in source.head
    )


def _is_sparql_results(source: Source) -> bool:
    start = _start(source)
    return source.suffix in (".srj", ".srx") or bool(
        _SPARQL_JSON.search(start) if _is_json(source) else _SPARQL_OTHER.match(start)
    )


def _is_table(source: Source) -> bool:
    return source.suffix in _TABLE_SUFFIXES or (source.suffix in ("", ".txt") and has_triples(_start(source)))


OWN_FORMATS: dict[str, OwnFormat] = {
    "xlsx": OwnFormat("xlsx:read_xlsx", _is_workbook),
    "Wikidata JSON": OwnFormat("wikidata:read_wikidata", _is_wikidata),
    "SPARQL results": OwnFormat("rdf:read_sparql_results", _is_sparql_results),
    "JSON-LD": OwnFormat("rdf:read_json_ld", _is_json_ld),
    "JSON": OwnFormat("json_facts:read_json_facts", _is_json_with_facts),
    "N-Triples": OwnFormat("rdf:read_ntriples", _is_ntriples),
    "Turtle": OwnFormat("rdf:read_turtle", _is_turtle),
    "RDF/XML": OwnFormat("rdf:read_rdf_xml", _is_rdf_xml),
    "infobox": OwnFormat("infobox:read_infoboxes", _is_infobox),
    "table": OwnFormat("delimited:read_delimited", _is_table),
}


def likeliest_format(source: Source) -> str | None:
    """For a file that no format claims, though the user means it to be read: the reader will say what it lacks."""
    if source.suffix in (".xls", ".ods", ".numbers"):
        raise PrinceError(f"{source.name}: we do not read {source.suffix} workbooks. Save it as xlsx or CSV.")
    if _BINARY.search(source.head[:512]) or _start(source).startswith("<"):
        return None
    return "JSON" if _is_json(source) else "table"
