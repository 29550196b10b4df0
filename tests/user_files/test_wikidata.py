import json

from prince_fairseq import sample
from prince_fairseq.facts.readers import open_dataset


def statement(kind, value, datatype="", **more):
    snak = {"snaktype": "value", "datatype": datatype, "datavalue": {"type": kind, "value": value}}
    return {"mainsnak": snak, "rank": "normal", **more}


def item(number, **more):
    return statement("wikibase-entityid", {"entity-type": "item", "numeric-id": number}, **more)


def named(id_, label, **more):
    return {"type": "item", "id": id_, "labels": {"en": {"language": "en", "value": label}}, **more}


BERLIN = named(
    "Q64",
    "Berlin",
    claims={
        "P17": [item(183), item(183, qualifiers={"P582": []}), item(183, rank="deprecated")],
        "P30": [item(46)],
        "P571": [statement("time", {"time": "+1237-01-01T00:00:00Z", "precision": 9})],
        "P2044": [
            statement("quantity", {"amount": "+30", "unit": "1"}),
            statement("quantity", {"amount": "+34", "unit": "http://www.wikidata.org/entity/Q11573"}, rank="preferred"),
        ],
        "P214": [statement("string", "122530980", "external-id")],
        "P6": [{"mainsnak": {"snaktype": "somevalue"}, "rank": "normal"}],
    },
)


def test_statements_become_facts_or_are_counted(opened, warned):
    dataset = opened("t.json", json.dumps({"entities": {"Q64": BERLIN, "Q183": named("Q183", "Germany")}}, indent=1))
    (entry,) = dataset.entries("all")
    assert (entry.id, [triple[1:] for triple in entry.triples]) == (
        "Q64",
        [("country", "Germany"), ("inception", "1237"), ("elevation above sea level", "34 metre")],
    )
    assert len(entry.triples) + dataset.counts.total() == sum(map(len, BERLIN["claims"].values()))
    assert "Q46" in warned[0]


def test_a_broken_entity_names_its_line(read, refused):
    text = json.dumps(BERLIN) + "\n" + json.dumps(named("Q90", "Paris", claims={"P17": [{}]}))
    assert "line 2: not laid out as a Wikidata entity" in refused("t.json", text)
    assert [(id_, bool(triples)) for id_, triples, _ in read("t.json", text, skip_bad=True)] == [
        ("Q64", True),
        ("Q90", False),
    ]


def test_the_samples_dump():
    france = next(open_dataset(sample.WIKIDATA).entries("all"))
    assert france.triples == (("France", "capital", "Paris"), ("France", "continent", "Europe"))


def test_a_real_dump(real_data):
    dump = real_data / "wikidata" / "jsondumpdata" / "20151109" / "1000-entities.json.bz2"
    entries = {entry.id: entry for entry in open_dataset(dump, skip_bad=True).entries("all")}
    assert ("George Washington", "date of death", "14 December 1799") in entries["Q23"].triples


def dated(qualifier, year):
    return {"qualifiers": {qualifier: [statement("time", {"time": f"+{year}-01-01", "precision": 9})["mainsnak"]]}}


RDF = """
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> . @prefix pq: <http://www.wikidata.org/prop/qualifier/> .
@prefix s: <http://www.wikidata.org/entity/statement/> . @prefix v: <http://www.wikidata.org/value/> .
@prefix w: <http://wikiba.se/ontology#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix x: <http://www.w3.org/2001/XMLSchema#> . @prefix schema: <http://schema.org/> .
<https://en.wikipedia.org/wiki/Bonn> a schema:Article ; schema:about wd:Q586 ; schema:name "Bonn"@en .
wd:Q586 a w:Item ; rdfs:label "Бонн"@ru, "Bonn"@mul ; schema:description "a city"@en ;
    wdt:P17 wd:Q183, wd:Q38872 ; p:P17 s:a, s:b ; p:P1082 s:c, s:d, s:e ; wdt:P2044 +60.0 ; p:P2044 s:f ;
    wdt:P571 "-0010-01-01T00:00:00Z"^^x:dateTime .
s:a w:rank w:NormalRank ; ps:P17 wd:Q183 .
s:b w:rank w:NormalRank ; ps:P17 wd:Q38872 ; pq:P582 "1947-02-25T00:00:00Z"^^x:dateTime .
s:c ps:P1082 "+1000"^^x:decimal ; pq:P585 "1900-01-01T00:00:00Z"^^x:dateTime .
s:d ps:P1082 "+3000"^^x:decimal ; pq:P585 "2000-01-01T00:00:00Z"^^x:dateTime .
s:e w:rank w:DeprecatedRank ; ps:P1082 "+9"^^x:decimal .
s:f ps:P2044 "+60"^^x:decimal ; psv:P2044 v:g . v:g a w:QuantityValue ; w:quantityUnit wd:Q11573 .
wd:Q183 rdfs:label "Germany"@en . wd:Q38872 rdfs:label "Prussia"@en .
"""
DATED = [("country", "Germany"), ("population", "1000 (1900)"), ("population", "3000 (2000)")]


def test_rdf_is_read_as_json_is(read):
    ((id_, triples, _),) = read("t.ttl", RDF)
    assert (id_, triples[0][0]) == ("Q586", "Bonn")
    assert [fact[1:] for fact in triples] == [*DATED, ("elevation above sea level", "60 metre"), ("inception", "11 BC")]


def test_qualifiers_date_or_end_a_statement(read):
    claims = {
        "P17": [item(183, qualifiers={"P582": [{"snaktype": "novalue"}]}), item(183, **dated("P582", 1947))],
        "P1082": [
            statement("quantity", {"amount": n}, **dated("P585", y)) for n, y in (("1000", 1900), ("3000", 2000))
        ],
        "P6": [statement("string", name, **dated("P580", year)) for name, year in (("Ada", 1990), ("Bo", 1995))],
    }
    dump = f"[\n{json.dumps(named('Q586', 'Bonn', claims=claims))},\n{json.dumps(named('Q183', 'Germany'))}]"
    found = [fact[1:] for fact in read("t.json", dump)[0][1]]
    assert found == [*DATED, ("head of government", "Ada (from 1990)"), ("head of government", "Bo (from 1995)")]
