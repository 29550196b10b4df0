"""The syntaxes of linked data, and SPARQL's results, through pyoxigraph. Nothing is ever fetched."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import Any
from xml.parsers import expat

import pyoxigraph as ox

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.fields import TRIPLE_ROLES, role_of
from prince_fairseq.facts.readers.own.graph import RDF, Graph, Statement, Term
from prince_fairseq.facts.readers.own.grouping import MAX_HELD_ROWS, Row, by_connection, held, too_many_rows
from prince_fairseq.facts.readers.own.json_records import json_records
from prince_fairseq.facts.readers.own.tables import is_header, no_header, read_table, spelled_out
from prince_fairseq.facts.readers.own.user_file import (
    MAX_HELD_CHARACTERS,
    BadRecord,
    Fault,
    UserFile,
    quoted,
    whole_text,
)
from prince_fairseq.facts.readers.own.wikidata import entity_inputs
from prince_fairseq.facts.readers.own.wikidata_rdf import split_off_entities
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.csv_files import Record
from prince_fairseq.store.files import UNDECODED

_MAX_DEPTH = 60  # pyoxigraph recurses into quoted triples and JSON-LD.
_BASE = "file:///"
_SCHEMA_ORG = re.compile(r"https?://(www\.)?schema\.org(/|/docs/jsonldcontext\.json(ld)?)?")
_SCHEMA_ORG_CONTEXT = {"@vocab": "http://schema.org/", "schema": "http://schema.org/", "id": "@id", "type": "@type"}
_LEADING_COMMENTS = re.compile(r"\A(?:\s|(?:#|//).*)*")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml\b[^>]*>")

Inputs = Iterator[Entry | BadRecord]


def read_turtle(file: UserFile) -> Inputs:
    """TriG too, which holds Turtle."""
    text = _text(file)
    if max(accumulate(1 if mark == "<<" else -1 for mark in re.findall("<<|>>", text)), default=0) > _MAX_DEPTH:
        raise PrinceError(f"{file.name}: has quoted triples nested beyond the limit of {_MAX_DEPTH}. Flatten them.")
    return _inputs(file, _parsed(file, text, ox.RdfFormat.TRIG, "Turtle"))


def read_ntriples(file: UserFile) -> Inputs:
    """N-Quads too. Each line is parsed alone, so that a bad one can be skipped."""
    bad: list[Row] = []

    def statements() -> Iterator[Statement]:
        for number, line in enumerate(whole_text(file.lines(), file.name).split("\n"), 1):
            try:
                if line.count("<<(") > _MAX_DEPTH:
                    raise ValueError
                yield from _statements(file, list(ox.parse(line.encode(), ox.RdfFormat.N_QUADS, lenient=True)), number)
            except (SyntaxError, ValueError):
                subject = re.match(r"\s*(<[^>]*>)", line)
                fault = "not a valid N-Triples statement. Write it as `<subject> <property> <object> .`"
                bad.append(Row(number, nodes=subject.groups() if subject else (), fault=fault))
                if len(bad) > MAX_HELD_ROWS:
                    raise too_many_rows(file) from None

    return _inputs(file, statements(), bad)


def read_rdf_xml(file: UserFile) -> Inputs:
    return _inputs(file, _parsed(file, _sound_xml(file, _text(file)), ox.RdfFormat.RDF_XML, "RDF/XML"))


def read_json_ld(file: UserFile) -> Inputs:
    def statements() -> Iterator[Statement]:
        for line, record in json_records(file, file.lines()):
            try:
                if isinstance(record, Fault):
                    raise record
                # With no vocabulary, a key that no context defines would be dropped in silence.
                document = {"@context": {"@vocab": f"{_BASE}#"}, "@graph": _self_contained(record)}
            except Fault as fault:
                raise PrinceError(f"{file.place(line)}: {fault}") from fault
            yield from _parsed(file, json.dumps(document), ox.RdfFormat.JSON_LD, "JSON-LD", line)

    return _inputs(file, statements())


def read_sparql_results(file: UserFile) -> Inputs:
    """A result is a triple, or with `--subject` an entity."""
    text = _LEADING_COMMENTS.sub("", _text(file))
    syntax = {"{": ox.QueryResultsFormat.JSON, "<": ox.QueryResultsFormat.XML}.get(text[:1])
    if syntax == ox.QueryResultsFormat.XML:
        text = _sound_xml(file, text)
    elif syntax is None:
        text = "\n".join(filter(str.strip, text.split("\n")))
    if len(re.findall(r'<triple\b|"triple"\s*[,}]|<<\(', text)) > _MAX_DEPTH:
        raise PrinceError(f"{file.name}: holds quoted triples, which are no values. Select their parts.")
    try:
        solutions: Any = ox.parse_query_results(text, syntax or ox.QueryResultsFormat.TSV)
        names = [variable.value for variable in getattr(solutions, "variables", ())]
        if not is_header(names, file.subject):
            raise no_header(file, [names])
        results = [list(map(_term, solution)) for solution in islice(solutions, MAX_HELD_ROWS + 1)]
    except SyntaxError as error:
        raise PrinceError(f"{file.name}: not valid SPARQL results ({error.msg}). Save them again.") from error
    if len(results) > MAX_HELD_ROWS:
        raise too_many_rows(file)
    file.unit = "result"
    roles = [role_of(name) or "" for name in spelled_out(names)]
    if file.subject is None and sorted(roles) == sorted(TRIPLE_ROLES):
        order = list(map(roles.index, TRIPLE_ROLES))
        return _inputs(file, (Statement(n, *(terms[at] for at in order)) for n, terms in enumerate(results, 1)))
    graph = Graph(file, [])

    def cell(name: str, term: Term) -> str:
        if term.kind == "blank" or f"{name}Label" in names:
            return term.value if term.kind != "blank" else ""
        return graph.value(Term("iri", name), term)

    records = (Record(number, list(map(cell, names, terms))) for number, terms in enumerate(results, 1))
    return read_table(file, chain([Record(0, names)], records))


def _text(file: UserFile) -> str:
    text = whole_text(file.lines(), file.name)
    if bad := UNDECODED.search(text):
        line = text.count("\n", 0, bad.start()) + 1
        raise PrinceError(f"{file.place(line)}: holds bytes that are not text. Retype it, and save the file as UTF-8.")
    return text


def _sound_xml(file: UserFile, text: str) -> str:
    """pyoxigraph would take a file that is cut short for whole, and would expand entities without end."""
    references = text.count("&")

    def check_entity(name: str, _: bool, value: str | None, *__: object) -> None:
        if value is None or "&" in value or len(value) * references > MAX_HELD_CHARACTERS:
            raise PrinceError(f"{file.name}: the entity {quoted(name)} is external, nested or huge. Write it out.")

    text = _XML_DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)  # It may name the old encoding.
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = check_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise PrinceError(
            f"{file.place(error.lineno)}: cut short or not valid XML ({cause}). Mend it there."
        ) from error
    return text


def _self_contained(value: Any, depth: int = 0, *, is_context: bool = False) -> Any:
    """JSON-LD with schema.org's context written out."""
    if depth > _MAX_DEPTH:
        raise Fault(f"is nested beyond the limit of {_MAX_DEPTH} levels. Flatten it.")
    if isinstance(value, list):
        return [_self_contained(inner, depth + 1, is_context=is_context) for inner in value]
    if isinstance(value, dict):
        return {
            key: 1.1 if key == "@version" else _self_contained(inner, depth + 1, is_context=key == "@context")
            for key, inner in value.items()
        }
    if not (is_context and isinstance(value, str)):
        return value
    if not _SCHEMA_ORG.fullmatch(value.strip()):
        raise Fault(f"its @context is at {quoted(value)}, and we fetch nothing. Put that context's content there.")
    return _SCHEMA_ORG_CONTEXT


def _parsed(file: UserFile, text: str, syntax: ox.RdfFormat, name: str, line: int = 0) -> Iterator[Statement]:
    try:
        quads = ox.parse(text, syntax, base_iri=_BASE, lenient=True, rename_blank_nodes=file.has_record_a_line)
        yield from _statements(file, quads, line)
    except SyntaxError as error:
        cause = re.sub(r"^Parser error .*?\d: ", "", error.msg)[:200]
        raise PrinceError(
            f"{file.place(line or error.lineno or 0)}: not valid {name} ({cause}). Mend it there."
        ) from error


def _statements(file: UserFile, quads: Iterable[ox.Quad], line: int) -> Iterator[Statement]:
    about_statements = set()
    for quad in quads:
        if quad.predicate.value == f"{RDF}reifies":
            about_statements.add(quad.subject)
        elif quad.subject in about_statements or isinstance(quad.object, ox.Triple):
            detail = "ignoring what is said about statements, which may date or limit them."
            file.note("statements left out: about other statements", line, detail)
        else:
            yield Statement(line, _term(quad.subject), _term(quad.predicate), _term(quad.object))


def _term(term: object) -> Term:
    if isinstance(term, ox.Literal):
        return Term("literal", term.value, term.language or "", term.datatype.value)
    if isinstance(term, ox.NamedNode | ox.BlankNode):
        return Term("iri" if isinstance(term, ox.NamedNode) else "blank", term.value)
    return Term("literal", "")


def _inputs(file: UserFile, parsed: Iterator[Statement], bad: Iterable[Row] = ()) -> Inputs:
    shared: dict[Term, Term] = {}
    statements = [
        Statement(one.line, *(shared.setdefault(term, term) for term in one[1:]))
        for one in islice(parsed, MAX_HELD_ROWS + 1)
    ]
    if len(statements) > MAX_HELD_ROWS:
        raise too_many_rows(file)
    entities, labels, others = split_off_entities(file, statements)
    yield from entity_inputs(file, entities, labels)
    rows = chain(Graph(file, others).rows(), bad)
    yield from by_connection(file, sorted(held(file, rows), key=lambda row: row.line))
