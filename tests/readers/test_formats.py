"""Each benchmark format on small model-written files, good and bad."""

import json
import random
import tracemalloc

import pytest

from commands import prince, refusal
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import ReadOptions, open_dataset
from prince_fairseq.facts.records import Entry, Reference, Triple

XML = """<?xml version="1.0" encoding="{encoding}"?>
<benchmark><entries>
<entry category="Town" eid="Id1" size="1">
  <originaltripleset><otriple>a | b | c</otriple></originaltripleset>
  <modifiedtripleset><mtriple>Tromsø | twinTown | "A&amp;B"</mtriple></modifiedtripleset>
  <lex lid="Id1">Tromsø is twinned
     with A&amp;B.</lex>
  <lex lid="Id2"> </lex>
  <lex lid="Id3" lang="ru">Тромсё</lex>
</entry>
</entries></benchmark>
"""
TOWN = Entry(
    "Town-1-Id1", (Triple("Tromsø", "twinTown", '"A&B"'),), (Reference("Tromsø is twinned with A&B."),), "Town"
)
DROPPED = {"empty references dropped": 1, "references in another language than English dropped": 1}


def entries_of(folder, files, **options):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    dataset = open_dataset(folder / next(iter(files)), ReadOptions(**options))
    return list(dataset.entries("all")), dataset.counts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_webnlg_xml(tmp_path, encoding):
    path = tmp_path / "town"
    path.write_text(XML.format(encoding=encoding.removesuffix("-sig")), encoding=encoding, newline="\r\n")
    dataset = open_dataset(path)
    assert list(dataset.entries("all")) == list(dataset.entries("all")) == [TOWN]
    assert dataset.counts == DROPPED  # Not doubled by the second pass.


def test_webnlg_json_reads_like_xml(tmp_path):
    record = {
        "category": "Town",
        "lexicalisations": [{"lex": TOWN.references[0].text, "lang": ""}, {"lex": ""}, {"lex": "Тромсё", "lang": "ru"}],
        "modifiedtripleset": [TOWN.triples[0]._asdict()],
        "xml_id": "Id1",
    }
    assert entries_of(tmp_path, {"a.json": json.dumps({"entries": [{"1": record}]}, indent=3)}) == ([TOWN], DROPPED)
    del record["modifiedtripleset"][0]["object"]
    with pytest.raises(PrinceError, match=r"a\.json, entry number 1: .* does not have three parts"):
        entries_of(tmp_path, {"a.json": json.dumps({"entries": [{"1": record}]})})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-40], "town.xml, entry number 1: cut short"),
        (lambda text: text.replace(" | twinTown", ""), "town.xml, entry Id1: 'Tromsø | \"A&B\"' does not have three"),
        (lambda text: text.replace("mtriple", "x"), "town.xml, entry Id1: has no modified triples"),
        (lambda text: text.replace("<benchmark>", '<!DOCTYPE b [<!ENTITY a "a">]><benchmark>'), "XML entities"),
    ],
)
def test_bad_xml_names_the_file_and_the_record(tmp_path, spoil, message):
    (tmp_path / "town.xml").write_text(spoil(XML.format(encoding="utf-8")), encoding="utf-8")
    assert message in refusal("read", tmp_path / "town.xml")


def benchmark(*entries):
    """Each entry is (its attributes, the content of its modified triple set)."""
    xml = (
        f"<entry {attributes}><modifiedtripleset>{facts}</modifiedtripleset></entry>" for attributes, facts in entries
    )
    return f"<benchmark><entries>{''.join(xml)}</entries></benchmark>"


def test_an_eid_that_recurs_in_a_file_gives_distinct_ids(tmp_path):
    xml = benchmark(
        *(('category="Ship" eid="Id4"', f"<mtriple>Fram | crew | {size}</mtriple>") for size in (9, 12, 16))
    )
    entries, _ = entries_of(tmp_path, {"a.xml": xml})
    expected = [("Ship-1-Id4", "9"), ("Ship-1-Id4#2", "12"), ("Ship-1-Id4#3", "16")]
    assert [(entry.id, entry.triples[0].object) for entry in entries] == expected


def test_modified_triples_may_have_the_original_ones_tag(tmp_path):
    assert entries_of(tmp_path, {"a.xml": XML.format(encoding="utf-8").replace("mtriple", "otriple")})[0] == [TOWN]


def test_the_encoding_option_overrides_what_xml_declares(tmp_path):
    (tmp_path / "a.xml").write_text(XML.format(encoding="utf-8"), encoding="cp1252", errors="replace")
    assert list(open_dataset(tmp_path / "a.xml", ReadOptions(encoding="cp1252")).entries("all")) == [TOWN]


@pytest.mark.parametrize(("start", "filler"), [("<entry><lex>", "text "), ("<!--", "text "), ("", "<a>"), ("", "<a/>")])
def test_xml_that_never_ends_an_entry_is_refused_at_a_limit(tmp_path, start, filler):
    with pytest.raises(PrinceError, match="entry number 1: longer than the limit of 1 MiB"):
        entries_of(tmp_path, {"a.xml": f"<benchmark>{start}{filler * 400_000}"})


def test_xml_is_streamed(tmp_path):
    fact = f"<mtriple>a | b | {'c' * 5000}</mtriple>"
    (tmp_path / "a.xml").write_text(benchmark(*[("", fact)] * 1000))
    entries = open_dataset(tmp_path / "a.xml").entries("all")
    tracemalloc.start()
    assert sum(1 for _ in entries) == 1000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def enriched(size, sentences, mentions=""):
    def triples(tag, numbers):
        return "".join(f"<{tag}>O'Hare | p{number} | o{number}</{tag}>" for number in numbers)

    order = "".join(f"<sentence>{triples('striple', numbers)}</sentence>" for numbers in sentences)
    return (
        f"<benchmark><entry><modifiedtripleset>{triples('mtriple', range(size))}</modifiedtripleset><lex>"
        f"<sortedtripleset>{order.replace(chr(39), '')}</sortedtripleset><references>{mentions}</references>"
        "<text>A text.</text></lex></entry></benchmark>"
    )


@pytest.mark.parametrize(
    ("sentences", "plan", "repair"),
    [
        ([[2], [], [0, 1]], ((2,), (0, 1)), None),
        ([[2], [1]], ((2,), (1, 0)), "missing triples"),
        ([[1, 7], [1], [0, 2]], ((1,), (0, 2)), "foreign or repeated triples"),
        ([[]], ((0, 1, 2),), "empty"),
    ],
)
def test_gold_orders_are_repaired_and_counted(tmp_path, sentences, plan, repair):
    (entry,), counts = entries_of(tmp_path, {"e.xml": enriched(3, sentences)})
    assert entry.references[0].plan == plan
    assert counts == ({f"gold orders repaired: {repair}": 1} if repair else {})


def test_any_gold_order_comes_out_whole_and_keeps_its_order(tmp_path):
    chance = random.Random(0)
    for _ in range(100):
        size = chance.randint(1, 7)
        sentences = [chance.choices(range(9), k=chance.randint(0, 4)) for _ in range(chance.randint(0, 3))]
        (entry,), _ = entries_of(tmp_path, {"e.xml": enriched(size, sentences)})
        order = [index for sentence in entry.references[0].plan for index in sentence]
        given = list(dict.fromkeys(index for sentence in sentences for index in sentence if index < size))
        assert sorted(order) == list(range(size)) and order[: len(given)] == given


def test_wordings_leave_out_pronouns(tmp_path):
    mentions = [("OHare", "name", "the airport"), ("o0", "pronoun", "it"), ("stranger", "name", "Bob")]
    xml = "".join(f'<reference entity="{entity}" type="{kind}">{text}</reference>' for entity, kind, text in mentions)
    (entry,), counts = entries_of(tmp_path, {"e.xml": enriched(1, [[0]], xml)})
    assert entry.references[0].wordings == (("O'Hare", "the airport"),)
    assert counts == {"wordings dropped: entity not in the triples": 1}


WIKIBIO = {
    "a.box": "image:<none>\tweb_site_1:http://a.b\tclub_1:x\tclub_2:y\u00a0z\tclub_1:w\nname_1:bo\n",
    "a.title": "ann lee\nbo",
    "a.nb": "2\n1\n",
    "a.sent": "first .\nsecond .\nbo is .\n",
}


def test_wikibio_fields_and_first_sentences(tmp_path):
    (ann, bo), _ = entries_of(tmp_path, WIKIBIO)
    assert [triple[1:] for triple in ann.triples] == [("web_site", "http://a.b"), ("club", "x y\u00a0z"), ("club", "w")]
    assert (ann.triples[0].subject, ann.references, bo.references) == (
        "ann lee",
        (Reference("first ."),),
        (Reference("bo is ."),),
    )
    with_blank_ends = {name: f"{text.rstrip()}\n\n" for name, text in WIKIBIO.items()}
    assert entries_of(tmp_path, with_blank_ends)[0] == [ann, bo]


def test_wikibio_is_cut_between_fields(tmp_path):
    (ann, _), counts = entries_of(tmp_path, WIKIBIO, max_infobox_words=9)
    assert [triple.object for triple in ann.triples] == ["http://a.b", "x y\u00a0z"]
    assert counts == {"long infoboxes cut": 1}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.title", "ann lee\n", r"a\.title: ends before article 2 of .*a\.box"),
        ("a.title", "a\nb\nc\n", r"a\.title: goes on after article 2"),
        ("a.nb", "2\n", r"a\.sent: goes on after article 1"),
        ("a.nb", "2\nmany\n", r"a\.nb, line 2: 'many' is not a number"),
        ("a.sent", "first .\nsecond .\n", r"a\.sent: ends before the end of article 2"),
        ("a.box", "name_1:a\n", r"goes on after article 1, the last of .*a\.box"),
        ("a.box", "name_1:a\nname_\n", r"a\.box, line 2: 'name_' is not"),
    ],
)
def test_bad_wikibio_names_the_file_and_the_record(tmp_path, name, text, message):
    with pytest.raises(PrinceError, match=message):
        entries_of(tmp_path, WIKIBIO | {name: text})


def test_wikibio_is_streamed(tmp_path):
    def peak(repeats):
        for name, text in WIKIBIO.items():
            (tmp_path / name).write_text(f"{text.rstrip()}\n" * repeats, encoding="utf-8")
        entries = open_dataset(tmp_path / "a.box").entries("all")
        tracemalloc.start()
        assert sum(1 for _ in entries) == 2 * repeats
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(10_000) < 1.2 * peak(2_500)


def test_docred(tmp_path):
    def mention(sentence, start, end):
        return {"sent_id": sentence, "pos": [start, end], "name": "unused"}

    document = {
        "sents": [
            ["Ann", "Lee", "(", "b.", "1950", ")", "left", "Oslo", "."],
            ["Rain", "."],
            ["Lee", "'s", "here", "."],
        ],
        "vertexSet": [[mention(0, 0, 2), mention(2, 0, 1)], [mention(0, 7, 8)]],
        "labels": [{"h": 0, "t": 1, "r": "P19"}],
    }
    files = {"d.json": json.dumps([document])}
    (entry,), counts = entries_of(tmp_path, files, docred_sentences="both")
    assert entry.triples == (("Ann Lee", "P19", "Oslo"),) and any("rel_info.json" in reason for reason in counts)
    entries, counts = entries_of(tmp_path, files | {"rel_info.json": '{"P19": "place of birth"}'})
    assert [(entry.id, *entry.triples, entry.references[0].text) for entry in entries] == [
        ("1-1", ("Ann Lee", "place of birth", "Oslo"), "Ann Lee (b. 1950) left Oslo."),
        ("1-3", ("Lee", "place of birth", "Oslo"), "Lee's here."),
    ]
    assert counts == {"sentences dropped: no relation": 1}
    with pytest.raises(PrinceError, match=r"d\.json, document 2: not laid out"):
        entries_of(tmp_path, {"d.json": json.dumps([document, document | {"vertexSet": []}])})
    with pytest.raises(PrinceError, match=r"d\.json, record 1: cut short"):
        entries_of(tmp_path, {"d.json": files["d.json"][:-5]})


def test_read_prints_what_it_can_read_back(tmp_path):
    (tmp_path / "town.xml").write_text(XML.format(encoding="utf-8"), encoding="utf-8")
    printed = prince("read", tmp_path / "town.xml")
    assert "empty references dropped: 1" in printed.stderr
    assert json.loads(printed.stdout)["triples"] == [["Tromsø", "twinTown", '"A&B"']]
    assert entries_of(tmp_path, {"town.jsonl": printed.stdout})[0] == [TOWN]
    assert prince("read", "/dev/stdin", stdin=printed.stdout).stdout == printed.stdout


def test_jsonl_keeps_numbers_as_typed_and_numbers_its_lines(tmp_path):
    entries, _ = entries_of(tmp_path, {"a.jsonl": '\n{"triples": [["a", "b", 1.50]]}\n'})
    assert entries == [Entry("2", (Triple("a", "b", "1.50"),))]


@pytest.mark.parametrize(
    "line",
    [
        '{"triples": [["a", "b"]]}',
        '{"triples": [["a", "b", null]]}',
        '{"triples": []}',
        '{"triples": [["a", "b", "c"]], "references": [["x"]]}',
        '{"triples": [["a", "b", "\\ud800"]]}',
        '{"triples": [["a", "b", "c"]], "id": "x"}',
        '{"triples": [["a", ',
        pytest.param("[" * 100_000, id="nested"),
    ],
)
def test_bad_jsonl_names_the_line(tmp_path, line):
    with pytest.raises(PrinceError, match=r"a\.jsonl, line 2"):
        entries_of(tmp_path, {"a.jsonl": '{"id": "x", "triples": [["a", "b", "z"]]}\n' + line})
