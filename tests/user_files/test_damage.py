import random

import pytest

from prince_fairseq.errors import PrinceError

FILES = {
    "t.csv": 'sep=;\nid;subject;property;object;text\n1;Köln;river;"Rhine; Rhein";About it.\n2;Lima;code;01;\n',
    "t.txt": "Köln | river | Rhine\n# note\nLima | code | 01\n",
    "t.jsonl": '{"id": 1, "triples": [["Köln", "river", "Rhine"]], "text": "It."}\n{"triples": ["a | b | c"]}\n',
    "t.json": '[{"id": 1, "subject": "Köln", "property": "river", "object": ["Rhine"]},\n["a", "b", "c"]]',
    "t.ttl": '@prefix : <http://example.org/> .\n:a :b "Köln"@de, 1.5 ; a :C ; :d [ :e ( :f "g"^^:h ) ] .\n',
    "t.nt": '<urn:x:a> <urn:x:b> "K\\u00f6ln"@de .\n<urn:x:a> <urn:x:c> _:n .\n_:n <urn:x:d> "1"^^<urn:x:e> .\n',
    "t.jsonld": '{"@context": "https://schema.org", "@id": "a:a", "name": "A", "b": [{"@value": 1}, {"c": "d"}]}',
    "t.rdf": '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="a:">'
    '<C r:about="a:a"><b>c</b></C></r:RDF>',
    "t.srj": '{"head": {"vars": ["s", "p", "o"]}, "results": {"bindings": [{"s": {"type": "uri", "value": "a:a"}, '
    '"p": {"type": "uri", "value": "a:b"}, "o": {"type": "literal", "value": "c"}}]}}',
    "t.md": "| subject | property | object |\n|-|-|-|\n| **a** | b | c \\| d |\n\n| e | f | g |\n",
    "t.wiki": "{{Infobox city\n| name = [[Cologne|Köln]]\n| a = {{start date|1|2|3}}<br>{{convert|1|m}}&#65;\n}}",
    "q.json": '{"id": "Q1", "labels": {"en": {"value": "A"}}, "claims": {"P571": [{"mainsnak": {"snaktype": "value", '
    '"datavalue": {"type": "time", "value": {"time": "+1999-01-02", "precision": 11}}}}]}}',
}


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused_by_name(read, warned, name):
    draw, whole = random.Random(name), FILES[name].encode()
    assert read(name, whole, skip_bad=True)[0][1]
    for _ in range(120):
        content = bytearray(whole)
        for _ in range(draw.randint(1, 3)):
            start = draw.randrange(len(content))
            content[start : start + draw.randint(0, 6)] = draw.choices(
                b'"\n\r\0\xff[]{}|;,:<>\\9 ', k=draw.randint(0, 2)
            )
        try:
            inputs = read(name, bytes(content), subject=draw.choice([None, None, "subject"]), skip_bad=True)
        except PrinceError as error:
            assert name in str(error)
        else:
            assert all(part.encode().strip() for _, triples, _ in inputs for triple in triples for part in triple)
