import json

import pytest

PERU, ROME = [("Perú", "capital", "Lima"), ("Perú", "code", "051")], [("Rome", "river", "Tiber")]
EXPECTED = [("1", PERU, ["About Perú."]), ("2", ROME, [])]
ENTRIES = [{"id": "1", "triples": PERU, "references": ["About Perú."]}, {"id": "2", "triples": ROME}]
FLAT = [
    {"id": 1, "subject": "Perú", "predicate": "capital", "object": "Lima", "text": "About Perú."},
    {"id": 2, "subject": "Rome", "predicate": "river", "object": "Tiber", "text": None},
    {"id": 1, "subject": "Perú", "predicate": "code", "object": "051"},
]


def lines(records, end="\n"):
    return "".join(json.dumps(record, ensure_ascii=False) + end for record in records)


def respelled(spell):
    return lines([{"Triples": list(map(spell, PERU)), "Text": "About Perú."}, {"Triples": list(map(spell, ROME))}])


WAYS = {
    "lines": lines(ENTRIES),
    "blank lines and commas": lines(ENTRIES, ",\r\n \r\n"),
    "utf-16": lines(ENTRIES).encode("utf-16"),
    "cp1252": lines(ENTRIES).encode("cp1252"),
    "pasted": f"```json\n// facts\n{lines(ENTRIES)}```",
    "list": json.dumps(ENTRIES),
    "indented list": json.dumps(ENTRIES, indent=2),
    "an item a line": f"[{json.dumps(ENTRIES[0])},\n{json.dumps(ENTRIES[1])}]",
    "indented objects": "\n".join(json.dumps(entry, indent=2) for entry in ENTRIES),
    "wrapped": json.dumps({"version": 1, "data": ENTRIES}),
    "triples as objects": respelled(lambda triple: dict(zip(["subject", "relation", "object"], triple, strict=True))),
    "triples as text": respelled(" | ".join),
    "a triple a line": lines(FLAT),
    "a list of triple objects": json.dumps(FLAT, indent=1),
}


@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "t"])
@pytest.mark.parametrize("way", WAYS)
def test_json_reads_the_same_however_it_was_saved(read, name, way):
    assert read(name, WAYS[way]) == EXPECTED


@pytest.mark.parametrize("text", [json.dumps(PERU + ROME), json.dumps(PERU + ROME, indent=1), lines([PERU, ROME])])
def test_bare_triples(read, text):
    assert read("t.json", text) == [("1", PERU, []), ("2", ROME, [])]


def test_an_object_an_entity(read):
    text = """{"name": "Oslo", "area": 454.10, "big": 1e3, "capital": true, "mayor": null, "lakes": NaN,
        "rivers": ["Alna", "Akerselva"], "harbour": {"depth": 11}, "text": "About Oslo."}"""
    ((_, triples, texts),) = read("t.json", text, subject="name")
    assert texts == ["About Oslo."]
    assert [triple[1:] for triple in triples] == [
        ("area", "454.10"), ("big", "1e3"), ("capital", "true"), ("rivers", "Alna"), ("rivers", "Akerselva"),
        ("harbour depth", "11"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"triples": [["a", "b"]]}', "not a triple"),
        ('{"triples": [["a", "b", null]]}', "no object"),
        ('{"triples": [["a", "b", {"c": 1}]]}', "not a triple"),
        ('{"triples": [["a", "b", "\\ud800"]]}', "not text"),
        ('{"triples": [["a", "b", "c"]], "triples": [["d", "e", "f"]]}', "twice"),
        ('{"id": 1, "triples": [["a", "b", "c"]]}', "used twice"),
        ('{"triples": [["a", "b", "c"]], "references": [{"a": 1}]}', "list of texts"),
        ('{"name": "Oslo"}', "--subject"),
        ("7", "no triples"),
        ('{"triples": [["a", "b", "c"', "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_record_is_refused_or_keeps_its_place(read, refused, record, cause):
    text = lines(ENTRIES[:1]) + record + "\n" + lines([{"triples": ROME}])
    message = refused("t.jsonl", text)
    assert "t.jsonl, line 2" in message and cause in message
    assert [triples for _, triples, _ in read("t.jsonl", text, skip_bad=True)] == [PERU, [], ROME]


def test_a_document_names_the_line_too(refused):
    assert "line 3: " in refused("t.json", '[\n{"triples": [["a", "b", "c"]]},\n{"triples": []}\n]')
    assert "line 3, column" in refused("t.json", '[\n{"triples": [["a", "b", "c"]]},\n{triples: []}\n]')
    assert "cut short" in refused("t.json", '[\n{"triples": [["a", "b", "c"]]},\n')
    assert "limit of 20" in refused("t.json", '{"name": "a", "b": ' + "[" * 50 + "]" * 50 + "}", subject="name")


@pytest.mark.parametrize(
    "text",
    [
        '{"triples": [["Perú", "capital", "Lima"],\n ["Perú", "code", "051"],\n ["Perú", "code", "051"]]}',
        '[["Perú", "capital", "Lima"]\n,["Perú", "code", "051"]\n]',
        json.dumps({"columns": ["property", "subject", "object"], "data": [[p, s, o] for s, p, o in PERU]}),
    ],
    ids=["wrapped lines", "commas first", "pandas split"],
)
def test_other_layouts_of_one_input(read, text):
    ((_, triples, _),) = read("t.json", text)
    assert triples[:2] == PERU


def test_one_bare_triple(read):
    assert read("t.jsonl", lines(ROME)) == [("1", ROME, [])]


def test_triples_under_data_keep_their_id_and_text(read):
    assert read("t.jsonl", lines([{"id": 1, "text": "About Perú.", "data": PERU}, {"id": 2, "data": ROME}])) == EXPECTED


@pytest.mark.parametrize(
    "record",
    [
        {"subject": "Rome", "property": "river", "object": "Tiber", "unit": "km"},
        {"triples": [{"subject": "Rome", "property": "river", "object": "Tiber", "unit": "km"}]},
        {"triples": ROME, "unit": "km"},
        {"data": ROME, "unit": "km"},
    ],
)
def test_a_key_that_is_not_read_is_named_and_counted(opened, warned, record):
    dataset = opened("t.json", json.dumps(record))
    assert [entry.triples for entry in dataset.entries("all")] == [tuple(ROME)]
    assert dataset.counts == {"keys ignored": 1} and "'unit'" in warned[0]


def test_a_malformed_row_spoils_the_input_with_its_id(read):
    text = lines([*FLAT[:2], {**FLAT[2], "object": {"value": 51}}])
    assert read("t.jsonl", text, skip_bad=True) == [("1", [], []), ("2", ROME, [])]


def test_entities_under_any_one_key_and_a_warning_for_lists_of_objects(read, warned):
    jobs = [{"at": "Kew", "year": 1901}, {"at": "Wisley", "year": 1905}]
    ((_, triples, _),) = read("t.json", json.dumps({"staff": [{"name": "Jo", "jobs": jobs}]}), subject="name")
    assert [triple[2] for triple in triples] == ["Kew", "1901", "Wisley", "1905"]
    assert "'jobs'" in warned[0]


@pytest.mark.parametrize(
    ("table", "subject"),
    [
        ({"name": {"0": "Oslo", "1": "Lima"}, "river": {"0": "Alna", "1": "Rímac"}}, "name"),
        ({"name": ["Oslo", "Lima"], "river": ["Alna", "Rímac"]}, "name"),
        ({"0": {"name": "Oslo", "river": "Alna"}, "1": {"name": "Lima", "river": "Rímac"}}, "name"),
        ({"columns": ["river"], "index": ["Oslo", "Lima"], "data": [["Alna"], ["Rímac"]]}, "index"),
        ({"columns": ["name", "river"], "index": [0, 1], "data": [["Oslo", "Alna"], ["Lima", "Rímac"]]}, "name"),
        (
            {
                "schema": {"primaryKey": ["index"]},
                "data": [{"index": 0, "name": "Oslo", "river": "Alna"}, {"index": 1, "name": "Lima", "river": "Rímac"}],
            },
            "name",
        ),
        ({"subject": ["Oslo", "Lima"], "property": ["river", "river"], "object": ["Alna", "Rímac"]}, None),
    ],
)
def test_each_orientation_of_a_data_frame(read, table, subject):
    expected = [("1", [("Oslo", "river", "Alna")], []), ("2", [("Lima", "river", "Rímac")], [])]
    assert read("t.json", json.dumps(table), subject=subject) == expected
