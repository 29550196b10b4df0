"""From linked data to rows. Things and properties go by their labels, or else by their IRIs' last part."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from prince_fairseq.facts.readers.own.fields import is_empty_marker
from prince_fairseq.facts.readers.own.grouping import Row, held
from prince_fairseq.facts.readers.own.user_file import Fault, UserFile, typed_value

RDF, RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
LABELS = (
    f"{RDFS}label",
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "https://schema.org/name",
    "http://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
)
_TITLES = ("http://schema.org/headline", "https://schema.org/headline", "http://purl.org/dc/terms/title")
_TYPE, _REST = f"{RDF}type", f"{RDF}rest"
_SCHEMA_TYPES = (RDF, RDFS, "http://www.w3.org/2002/07/owl#")
_WIKIDATA_PROPERTY, _WIKIDATA_ENTITY = "http://www.wikidata.org/prop/direct/", "http://www.wikidata.org/entity/"
_DBPEDIA_UNIT = "http://dbpedia.org/datatype/"
_MAX_BLANK_DEPTH = 20
_WRITTEN_IRI = re.compile(r"<?((?:https?://|urn:)[^\s<>]+)>?")
_LINK_PROPERTY = re.compile(
    r"(?i:(home|web)_?(page|site)|same_?as|see_?also|^(page|site|link|weblog|image|logo|depiction|thumbnail))$"
    r"|(^url|_url|Url|URL|ExternalLink)$"
)
_ADDRESS = re.compile(r"https?://([^/]*/?|.*\?.*|.*\.(?i:html?|php|aspx?|pdf|jpe?g|png|svg|gif))")
_NAMESPACE = re.compile(r"dbpedia\.org/|/(resource|entity|ontology|id)/|#.")


class Term(NamedTuple):
    kind: str  # "iri", "blank" or "literal".
    value: str
    language: str = ""
    datatype: str = ""


class Statement(NamedTuple):
    line: int  # 0 where the parser tells no places.
    subject: Term
    property: Term
    object: Term


def last_part(iri: str) -> str:
    # DBpedia's names may hold a slash: AC/DC.
    part = iri.partition("dbpedia.org/resource/")[2] or re.split("[/#]", iri.rstrip("/#"))[-1]
    return unquote(part.rpartition(":")[2] if iri.startswith(("urn:", "mailto:", "tel:")) else part) or iri


def _host(iri: str) -> str:
    return iri.partition("://")[2].partition("/")[0]


def _foreignness(term: Term) -> int:
    """English or no language, then `mul`, which is what all languages share, then any other."""
    return {"": 0, "en": 0, "mul": 1}.get(term.language.lower().partition("-")[0], 2)


def with_names(file: UserFile, rows: Iterator[Row]) -> Iterable[Row]:
    """A table's triples, named as in Turtle if their properties are IRIs, as in the CSV of a SPARQL query."""
    first = next(rows, None)
    rows = chain([first] if first else [], rows)
    if not (first and first.triples and _WRITTEN_IRI.fullmatch(first.triples[0][1])):
        return rows
    table = held(file, rows)
    by_row = [[Statement(row.line, *map(_written_term, triple)) for triple in row.triples] for row in table]
    graph = Graph(file, list(chain.from_iterable(by_row)))
    if not any(row.id or row.texts or row.fault or row.notes for row in table):
        if file.reading.kept:
            file.reading.kept.forget_file()
        return graph.rows()
    named = (
        [[graph.name(one.subject), graph.name(one.property), graph.value(one.property, one.object)] for one in found]
        for found in by_row
    )
    return (row._replace(triples=triples) for row, triples in zip(table, named, strict=True))


def _written_term(text: str) -> Term:
    iri = _WRITTEN_IRI.fullmatch(text)
    return Term("iri", iri[1]) if iri else Term("blank", text) if text.startswith("_:") else Term("literal", text)


class Graph:
    def __init__(self, file: UserFile, statements: Sequence[Statement]) -> None:
        self._file = file
        self._statements = statements
        self._labels: dict[Term, Statement] = {}
        order = (*LABELS, *_TITLES)
        labels = (one for one in statements if one.property.value in order and one.object.kind == "literal")
        for one in sorted(labels, key=lambda one: (_foreignness(one.object), order.index(one.property.value))):
            if one.object.value.strip() and (one.property.value in LABELS or one.subject.kind == "blank"):
                self._labels.setdefault(one.subject, one)
        self._subjects = {one.subject for one in statements}
        self._properties = {one.property for one in statements}
        self._hosts = {_host(term.value) for term in self._subjects | self._properties}
        self._about_unnamed: dict[Term, list[Statement]] = {}

    def rows(self) -> Iterator[Row]:
        facts = list(self._facts())
        for one in facts:
            if self._is_unnamed(one.subject):
                self._about_unnamed.setdefault(one.subject, []).append(one)
        reached: set[Term] = set()
        yield from (self._row(one, reached) for one in facts if not self._is_unnamed(one.subject))
        for node, (one, *_) in self._about_unnamed.items():
            if node not in reached:
                fault = f"a blank node with {last_part(one.property.value)!r} has no name. Give it an rdfs:label."
                yield Row(one.line, fault=fault)

    def _facts(self) -> Iterator[Statement]:
        in_english = {one[1:3] for one in self._statements if not _foreignness(one.object)}
        in_common = {one[1:3] for one in self._statements if _foreignness(one.object) == 1}
        for one in self._statements:
            label = self._labels.get(one.subject)
            best = 0 if one[1:3] in in_english else 1 if one[1:3] in in_common else 2
            if one is label or (one.property.value in LABELS and one.object.kind == "literal"):
                if label and label.object.value != one.object.value:
                    self._file.note("further labels ignored")
            elif one.subject in self._properties or (
                one.property.value == _TYPE
                and (one.object.value.startswith(_SCHEMA_TYPES) or self._is_unnamed(one.subject))
            ):
                self._file.note("statements left out: about the schema")
            elif _foreignness(one.object) > best:
                self._file.note("statements left out: not in English")
            else:
                yield one

    def _row(self, statement: Statement, reached: set[Term]) -> Row:
        nodes, triples = [f"<{statement.subject.value}>"], []
        try:
            for path, value in self._ends(statement, reached):
                triple = [self.name(statement.subject), " ".join(map(self.name, path)), self.value(path[-1], value)]
                if not all(triple) or is_empty_marker(triple[2]):
                    self._file.note("statements left out: no value")
                    continue
                triples.append(triple)
                if value.kind != "literal" and path[-1].value != _TYPE and triple[2] != value.value:
                    nodes.append(f"<{value.value}>")
        except Fault as error:
            return Row(statement.line, nodes=nodes, fault=f"a value of {nodes[0]} {error}")
        return Row(statement.line, triples=triples, nodes=nodes)

    def _ends(self, statement: Statement, reached: set[Term]) -> Iterator[tuple[tuple[Term, ...], Term]]:
        """Follow lists and unnamed blank nodes to their values: `:address [ :city :Oslo ]` is "address city"."""
        pending: list[tuple[tuple[Term, ...], Term]] = [((statement.property,), statement.object)]
        visited = set()
        while pending:
            path, value = pending.pop()
            if len(path) > _MAX_BLANK_DEPTH:
                raise Fault(f"has blank nodes nested beyond the limit of {_MAX_BLANK_DEPTH}. Give them labels.")
            if not self._is_unnamed(value):
                if value.value != f"{RDF}nil":
                    yield path, value
            elif value not in self._about_unnamed:
                self._file.note("statements left out: no value")
            elif value not in visited:
                visited.add(value)
                reached.add(value)
                in_order = sorted(self._about_unnamed[value], key=lambda one: one.property.value == _REST)
                for inner in reversed(in_order):
                    is_list = inner.property.value in (f"{RDF}first", _REST)
                    pending.append((path if is_list else (*path, inner.property), inner.object))

    def _is_unnamed(self, term: Term) -> bool:
        return term.kind == "blank" and term not in self._labels

    def name(self, term: Term) -> str:
        if term.kind == "literal":
            unit = term.datatype.removeprefix(_DBPEDIA_UNIT) if term.datatype.startswith(_DBPEDIA_UNIT) else ""
            return typed_value(f"{term.value} {unit}")
        if term not in self._labels and term.value.startswith(_WIKIDATA_PROPERTY):
            term = Term("iri", term.value.replace(_WIKIDATA_PROPERTY, _WIKIDATA_ENTITY))
        return typed_value(self._labels[term].object.value if term in self._labels else last_part(term.value))

    def value(self, property_: Term, term: Term) -> str:
        """A web page's address stays whole, unlike the IRI of a thing."""
        iri = term.value
        if term.kind != "iri" or term in self._labels or term in self._subjects or property_.value == _TYPE:
            return self.name(term)
        is_page_elsewhere = _host(iri) not in self._hosts and not last_part(iri)[0].isupper()
        looks_like_one = (is_page_elsewhere or _ADDRESS.fullmatch(iri)) and not _NAMESPACE.search(iri)
        is_address = iri.startswith("http") and (looks_like_one or _LINK_PROPERTY.search(last_part(property_.value)))
        return typed_value(iri) if is_address else self.name(term)
