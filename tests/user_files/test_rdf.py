import json

import pyoxigraph as ox
import pytest

TURTLE = """\
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:q1 a :City ; rdfs:label "Wien"@de, "Vienna"@en ; :p1 :Austria ; :code "01010"^^xsd:integer ;
    :motto "Anders"@de, "Different"@en .
:p1 a <http://www.w3.org/2002/07/owl#ObjectProperty> ; rdfs:label "country" .
:S%C3%A3o_Paulo a :City ; :code "01010"^^xsd:integer ; :founded "1554"^^xsd:date .
:Austria :office [ :street "Ballhausplatz" ] ; :colours ( "red" "white" ) .
"""
EXPECTED = [
    [
        ("Vienna", "type", "City"),
        ("Vienna", "country", "Austria"),
        ("Vienna", "code", "01010"),
        ("Vienna", "motto", "Different"),
        ("Austria", "office street", "Ballhausplatz"),
        ("Austria", "colours", "red"),
        ("Austria", "colours", "white"),
    ],
    [("São_Paulo", "type", "City"), ("São_Paulo", "code", "01010"), ("São_Paulo", "founded", "1554")],
]


@pytest.mark.parametrize("name", ["t.ttl", "t"])
def test_turtle_goes_by_labels_in_the_order_of_the_file(read, name):
    assert [triples for _, triples, _ in read(name, "# Cities\n" + TURTLE)] == EXPECTED


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("suffix", ["nt", "nq", "trig", "rdf", "jsonld"])
def test_every_syntax_gives_the_same_facts(read, suffix, is_named):
    syntax = ox.RdfFormat.from_extension(suffix)
    graph = ox.NamedNode("urn:x:g") if syntax.supports_datasets else ox.DefaultGraph()
    quads = [ox.Quad(*quad.triple, graph) for quad in ox.parse(TURTLE, ox.RdfFormat.TURTLE)]
    found = read(f"t.{suffix}" if is_named else "t", ox.serialize(quads, format=syntax))
    assert sorted(sorted(triples) for _, triples, _ in found) == sorted(map(sorted, EXPECTED))


def test_bad_rdf_names_its_line(read, refused):
    assert "t.ttl, line 7" in refused("t.ttl", TURTLE.replace(":founded", "nowhere:founded"))
    assert "not valid Turtle" in refused("t.ttl", TURTLE[:-20])
    assert "not valid Turtle" in refused("t.ttl", "<a:a> <a:b> " + "[ <a:b> " * 5000)
    assert "rdfs:label" in refused("t.ttl", '[] <http://example.org/p> "v" .')
    text = '<urn:x:a> <urn:x:p> "1" .\n<urn:x:b> <urn:x:p> 2 3\n<urn:x:c> <urn:x:p> "3" .\n'
    assert "t.nt, line 2" in refused("t.nt", text)
    assert [triples for _, triples, _ in read("t.nt", text, skip_bad=True)] == [
        [("a", "p", "1")],
        [],
        [("c", "p", "3")],
    ]


def test_a_dbpedia_quantity_keeps_its_unit(read):
    text = '<http://e.org/Nile> <http://e.org/length> "6650"^^<http://dbpedia.org/datatype/kilometre> .'
    assert read("t.nt", text)[0][1] == [("Nile", "length", "6650 kilometre")]


def facts(found):
    return [triple for _, triples, _ in found for triple in triples]


@pytest.mark.parametrize(
    ("statement", "value"),
    [
        (":website <https://oslo.example/Visit>", "https://oslo.example/Visit"),
        (":guide <http://example.org/guides/oslo.html>", "http://example.org/guides/oslo.html"),
        (":info <https://oslo.example/visit>", "https://oslo.example/visit"),
        (":mail <mailto:post@oslo.example>", "post@oslo.example"),
        (":band <http://dbpedia.org/resource/a-ha>", "a-ha"),
        (':mayor "N/A" ; :river :alna', "alna"),
        (":code 007", "007"),
        (':motto "Enig"@no, "Unanimiter"@mul', "Unanimiter"),
        (":river :Alna {| :since 1900 |}", "Alna"),
    ],
)
def test_values(read, statement, value):
    text = f"""PREFIX : <http://example.org/>
        :q <http://www.w3.org/2000/01/rdf-schema#label> "Осло"@ru, "Oslo"@mul ; {statement} ."""
    assert [(subject, found) for subject, _, found in facts(read("t.ttl", text))] == [("Oslo", value)]


@pytest.mark.parametrize("context", ["https://schema.org", ["http://schema.org/", {"@version": 1.1}]])
def test_json_ld_as_web_pages_carry_it(read, refused, context):
    shop = {"@type": "Bakery", "name": "Rye", "rating": 0, "address": {"@type": "PostalAddress", "postalCode": "0150"}}
    text = json.dumps({"@context": context, **shop}).replace(": 0,", ": 4.50,")
    expected = [("Rye", "type", "Bakery"), ("Rye", "rating", "4.50"), ("Rye", "address postalCode", "0150")]
    assert facts(read("t.json", text)) == expected
    assert facts(read("t.jsonl", f"{text}\n{text.replace('Rye', 'Oat')}"))[3] == ("Oat", "type", "Bakery")
    assert "fetch nothing" in refused("t.json", text.replace("schema.org", "contexts.invalid"))
    assert "limit of 60" in refused("t.jsonld", '{"a": ' * 200 + "1" + "}" * 200)


def test_rdf_xml_with_entities_in_an_old_encoding_or_cut_short(read, refused):
    text = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE r [<!ENTITY e "http://example.org/">]>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://example.org/">
        <rdf:Description rdf:about="&e;Cologne"><e:called>Köln</e:called></rdf:Description></rdf:RDF>"""
    assert facts(read("t.xml", text.encode("latin-1"))) == [("Cologne", "called", "Köln")]
    assert "line 3: cut short" in refused("t.rdf", text.removesuffix("</rdf:RDF>"))
    for entity in ('<!ENTITY f "&e;&e;">', '<!ENTITY f SYSTEM "t.rdf">'):
        assert "external, nested or huge" in refused("t.rdf", text.replace("]>", f"{entity}]>"))


def results(query, suffix):
    store = ox.Store()
    store.load(TURTLE, ox.RdfFormat.TURTLE)
    solutions = store.query(query, prefixes={"e": "http://example.org/"})
    return solutions.serialize(format=ox.QueryResultsFormat.from_extension(suffix))


@pytest.mark.parametrize("suffix", ["json", "xml", "tsv", "csv"])
def test_sparql_results(read, suffix):
    triples = results("SELECT ?s ?p ?o { ?s ?p ?o FILTER(?o IN (e:Austria, 'Vienna'@en, 'country')) }", suffix)
    assert facts(read(f"t.{suffix}", b"# Saved today\n" + triples + b"\n \n")) == [("Vienna", "country", "Austria")]
    labelled = "BIND('Vienna' AS ?cityLabel) BIND('Austria' AS ?landLabel)"
    entities = results(f"SELECT * {{ ?city e:p1 ?land OPTIONAL {{ ?city e:mayor ?mayor }} {labelled} }}", suffix)
    for subject in ("city", "cityLabel"):
        assert facts(read(f"t.{suffix}", entities, subject=subject)) == [("Vienna", "land", "Austria")]


def test_what_is_held_in_memory_has_limits(refused, monkeypatch):
    assert "limit of 60" in refused("t.ttl", "<a:a> <a:b> " + "<<( <a:a> <a:b> " * 100)
    monkeypatch.setattr("prince_fairseq.facts.readers.own.grouping.MAX_HELD_ROWS", 2)
    assert "limit of 2 records" in refused("t.txt", "a | b | c\n" * 3)
    assert "limit of 2 records" in refused("t.csv", "id,subject,property,object\n" + "1,a,b,c\n" * 3)
    monkeypatch.setattr("prince_fairseq.facts.readers.own.user_file.MAX_HELD_CHARACTERS", 100)
    for name, text in (("t.ttl", TURTLE), ("t.json", "[\n" + '["a", "b", "c"],\n' * 10)):
        assert "limit of 100 characters" in refused(name, text)
