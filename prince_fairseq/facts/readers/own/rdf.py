"""Turtle and N-Triples, through rdflib. Things and properties go by their labels, or else by their IRIs' last part."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import unquote

import rdflib
from rdflib import FOAF, OWL, RDF, RDFS, SDO, SKOS, BNode, Literal, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.plugins.parsers.ntriples import W3CNTriplesParser

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.grouping import Row, by_connection
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, UserFile, typed_value, whole_text
from prince_fairseq.facts.records import Entry

_LABELS = (RDFS.label, SKOS.prefLabel, SDO.name, URIRef("http://schema.org/name"), FOAF.name)
_SCHEMA_TYPES = (str(RDF), str(RDFS), str(OWL))
_WIKIDATA_PROPERTY, _WIKIDATA_ENTITY = "http://www.wikidata.org/prop/direct/", "http://www.wikidata.org/entity/"
_DBPEDIA_UNIT = "http://dbpedia.org/datatype/"
_MAX_BLANK_DEPTH = 20


class _Statement(NamedTuple):
    line: int  # 0 in Turtle, whose parser tells no places.
    subject: Any
    property: Any
    object: Any


class _Recorder(rdflib.Graph):
    """A graph would forget the order of the file."""

    def __init__(self) -> None:
        super().__init__()
        self.line = 0
        self.statements: list[_Statement] = []

    def add(self, triple: Any) -> "_Recorder":
        self.triple(*triple)
        return self

    def triple(self, *triple: Any) -> None:
        self.statements.append(_Statement(self.line, *triple))


@contextmanager
def _literals_as_typed() -> Iterator[None]:
    logger = logging.getLogger("rdflib.term")  # It logs a traceback for each value that Python has no type for.
    before = rdflib.NORMALIZE_LITERALS, logger.disabled
    rdflib.NORMALIZE_LITERALS, logger.disabled = False, True
    try:
        yield
    finally:
        rdflib.NORMALIZE_LITERALS, logger.disabled = before


def read_turtle(file: UserFile) -> Iterator[Entry | BadRecord]:
    recorder = _Recorder()
    text = whole_text(file.lines())
    try:
        with _literals_as_typed():
            recorder.parse(data=text + "\n", format="turtle", publicID="file:///")
    except BadSyntax as error:
        line = text.count("\n", 0, error._i) + 1  # Its own count runs ahead, since the parser goes back and forth.
        raise PrinceError(f"{file.place(line)}: not valid Turtle ({error._why}). Mend it there.") from error
    except Exception as error:  # Cut-off text ends in an IndexError, deep nesting in a RecursionError, and so on.
        raise PrinceError(
            f"{file.name}: not valid Turtle after its first {len(recorder.statements)} statements: cut short, nested "
            f"too deeply or not UTF-8 ({type(error).__name__}). Mend it there."
        ) from error
    return by_connection(file, _Graph(file, recorder.statements).rows())


def read_ntriples(file: UserFile) -> Iterator[Entry | BadRecord]:
    recorder = _Recorder()
    parser = W3CNTriplesParser(recorder)  # type: ignore[arg-type]
    bad = []
    with _literals_as_typed():
        for recorder.line, line in file.lines():
            try:
                parser.parsestring(line + "\n")
            except (rdflib.exceptions.Error, ValueError):
                subject = re.match(r"\s*(<[^>]*>)", line)
                fault = "not a valid N-Triples statement. Write it as `<subject> <property> <object> .`"
                bad.append(Row(recorder.line, nodes=subject.groups() if subject else (), fault=fault))
    return by_connection(file, sorted([*_Graph(file, recorder.statements).rows(), *bad], key=lambda row: row.line))


def _is_english(value: Any) -> bool:
    return not isinstance(value, Literal) or (value.language or "en").lower().partition("-")[0] == "en"


class _Graph:
    def __init__(self, file: UserFile, statements: list[_Statement]) -> None:
        self.file = file
        self.labels: dict[Any, str] = {}
        self.facts: list[_Statement] = []
        labels = [one for one in statements if one.property in _LABELS and isinstance(one.object, Literal)]
        for label in sorted(labels, key=lambda one: (not _is_english(one.object), _LABELS.index(one.property))):
            if label.object.strip() and self.labels.setdefault(label.subject, str(label.object)) != str(label.object):
                file.note("further labels ignored")
        in_english = {one[1:3] for one in statements if _is_english(one.object)}
        properties, naming = {one.property for one in statements}, set(labels)
        for one in statements:
            if one in naming:
                continue
            if one.subject in properties or (one.property == RDF.type and one.object.startswith(_SCHEMA_TYPES)):
                file.note("statements left out: about the schema")
            elif not _is_english(one.object) and one[1:3] in in_english:
                file.note("statements left out: not in English")
            else:
                self.facts.append(one)
        self.about_unnamed: dict[Any, list[_Statement]] = {}
        for one in self.facts:
            if self._is_unnamed(one.subject):
                self.about_unnamed.setdefault(one.subject, []).append(one)

    def rows(self) -> Iterator[Row]:
        reached: set[Any] = set()
        rows = [self._row(one, reached) for one in self.facts if not self._is_unnamed(one.subject)]
        yield from rows
        for node, statements in self.about_unnamed.items():
            if node not in reached:
                fault = (
                    f"a blank node with {self._last_part(statements[0].property)!r} has no name. Give it an rdfs:label."
                )
                yield Row(statements[0].line, fault=fault)

    def _row(self, statement: _Statement, reached: set[Any]) -> Row:
        nodes, triples = [self._node(statement.subject)], []
        try:
            for path, value in self._ends(statement, reached):
                triple = [self._name(statement.subject), " ".join(map(self._name, path)), self._name(value)]
                if not all(triple):
                    self.file.note("statements left out: no value")
                    continue
                triples.append(triple)
                if not isinstance(value, Literal) and path[-1] != RDF.type:
                    nodes.append(self._node(value))
        except Fault as error:
            return Row(statement.line, nodes=nodes, fault=f"a value of {nodes[0]} {error}")
        return Row(statement.line, triples=triples, nodes=nodes)

    def _ends(self, statement: _Statement, reached: set[Any]) -> Iterator[tuple[tuple[Any, ...], Any]]:
        """Follow lists and unnamed blank nodes to their values: `:address [ :city :Oslo ]` is "address city"."""
        pending: list[tuple[tuple[Any, ...], Any]] = [((statement.property,), statement.object)]
        visited = set()
        while pending:
            path, value = pending.pop()
            if len(path) > _MAX_BLANK_DEPTH:
                raise Fault(f"has blank nodes nested beyond the limit of {_MAX_BLANK_DEPTH}. Give them labels.")
            if not self._is_unnamed(value):
                yield from [(path, value)] * (value != RDF.nil)
            elif value not in self.about_unnamed:
                self.file.note("statements left out: no value")
            elif value not in visited:
                visited.add(value)
                reached.add(value)
                for inner in reversed(self.about_unnamed[value]):
                    is_list = inner.property in (RDF.first, RDF.rest)
                    pending.append((path if is_list else (*path, inner.property), inner.object))

    def _is_unnamed(self, term: Any) -> bool:
        return isinstance(term, BNode) and term not in self.labels

    @staticmethod
    def _node(term: Any) -> str:
        return f"<{term}>"

    @staticmethod
    def _last_part(iri: str) -> str:
        # DBpedia's names may hold a slash: AC/DC.
        part = iri.partition("dbpedia.org/resource/")[2] or re.split("[/#]", iri.rstrip("/#"))[-1]
        return unquote(part.rpartition(":")[2] if iri.startswith("urn:") else part) or str(iri)

    def _name(self, term: Any) -> str:
        if isinstance(term, Literal):
            datatype = str(term.datatype or "")
            unit = datatype.removeprefix(_DBPEDIA_UNIT) if datatype.startswith(_DBPEDIA_UNIT) else ""
            return typed_value(f"{term} {unit}")
        if term not in self.labels and term.startswith(_WIKIDATA_PROPERTY):
            term = URIRef(term.replace(_WIKIDATA_PROPERTY, _WIKIDATA_ENTITY))
        return typed_value(self.labels.get(term) or self._last_part(term))
