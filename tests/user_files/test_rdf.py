import pytest
import rdflib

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


@pytest.mark.parametrize("name", ["t.nt", "t"])
def test_ntriples_give_the_same_facts(read, monkeypatch, name):
    with monkeypatch.context() as patch:
        patch.setattr(rdflib, "NORMALIZE_LITERALS", False)
        text = rdflib.Graph().parse(data=TURTLE).serialize(format="nt")
    assert sorted(sorted(triples) for _, triples, _ in read(name, text)) == sorted(map(sorted, EXPECTED))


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
