import bz2
import json
import sqlite3

import pytest

from commands import prince
from corpus.dumps import align, page, records, shown, write, xml
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import read_lines

DUMP = xml(
    [
        page("Early", redirect="Middle"),
        page(
            "A", "[[early]] met [[Café|her]] in [[Loop 1]] near [[Nowhere]]. [[Late]] saw [[Own]] at [[café#Menu|it]]."
        ),
        page("Middle", "#REDIRECT [[late#Life]]"),  # As schema 0.3 has it.
        page("Loop 1", redirect="Loop 2"),
        page("Loop 2", redirect="Loop 1"),
        page("Own", redirect="Late"),
        page("Talk:A", "[[Late]] is [[Late]] and [[Late]].", namespace=1),
    ]
)
PAIRS = {"Late": "Q1", "Café": "Q2", "Own": "Q3", 'Odd, "name"': "Q4"}
EXPECTED = [
    [("Late", "Q1"), ("Café", "Q2"), ("Loop 1", None), ("Nowhere", None)],
    [("Late", "Q1"), ("Own", "Q3"), ("Café", "Q2")],
]


def entity(qid, title):
    decoys = {"labels": {"en": {"value": "enwiki"}, "de": {"value": '"enwiki":{"title":"Nowhere"}'}}}
    sitelinks = {"dewiki": {"site": "dewiki", "title": "Nowhere"}, "enwiki": {"site": "enwiki", "title": title}}
    return {"type": "item", "id": qid, **decoys, "claims": {"P1": [{"id": "Q9"}]}, "sitelinks": sitelinks}


def json_dump(**style):
    entities = [entity(qid, title) for title, qid in PAIRS.items()] + [{"type": "property", "id": "P5"}]
    return "[\n" + ",\n".join(json.dumps(item, **style) for item in entities) + "\n]\n"


def links(folder):
    return [[(entity["title"], entity["qid"]) for entity in row["entities"]] for row in records(folder)]


@pytest.mark.parametrize(
    "content",
    [
        json_dump(separators=(",", ":")),
        json_dump(sort_keys=True, ensure_ascii=False).replace("\n", "\r\n"),
        json_dump().replace("\n", ""),
        bz2.compress(json_dump().replace("\n]", ",\n]").encode()),
        'Late#Life\tQ6\nLate\tQ1\ncafé\tQ2\nOwn\tQ3\n"Late"\tQ7\nNowhere\t\nLate\tQ8\n',
        '\ufeffqid,title\r\nQ1,Late\r\nQ2,"Café"\r\nQ3,Own\r\nQ4,"Odd, name"\r\n,\r\n',
        "page_id,page_title,qid,note\r7,Late,Q1,\r8,Café,Q2,x\r9,Own,Q3,y",
        "title;qid\nLate;Q1\nCafé;Q2\nOwn;Q3".encode("utf-16"),
        "".join(
            f"http://www.wikidata.org/entity/Q{n},https://en.wikipedia.org/wiki/{title}\n"
            for n, title in enumerate(["Late", "Caf%C3%A9", "Own"], 1)
        ),
    ],
    ids=["dump", "sorted keys", "one line", "bz2", "tsv", "csv", "wide", "utf-16", "sparql"],
)
def test_links_are_followed_to_their_items(tmp_path, content):
    counts = align(tmp_path, DUMP, wikidata=[write(tmp_path / "wikidata", content)])
    assert links(tmp_path / "out") == EXPECTED
    assert counts["coverage"] == {"mentions": 7, "with a QID": 5}
    assert counts["redirects"] == {"links followed": 1, "links into a loop": 1}


def test_the_index_is_reusable_and_require_qid_keeps_aligned_mentions(tmp_path):
    align(tmp_path, DUMP, wikidata=[write(tmp_path / "wikidata", json_dump())])
    index = tmp_path / "out" / "wikidata.sqlite"
    result = prince("align", tmp_path / "input", "--wikidata", index, "--require-qid", "--out", tmp_path / "again")
    assert shown(tmp_path / "again") == ["⟦Late⟧ saw ⟦Own⟧ at ⟦it⟧."]
    assert "5 of 7 mentions have a QID (71.4%)" in result.stdout
    assert "1  too few entities with a QID" in result.stdout


def test_without_wikidata_links_are_entities_with_no_qid(tmp_path):
    align(tmp_path, DUMP, min_entities=3)
    assert links(tmp_path / "out")[1] == [("Late", None), ("Late", None), ("Café", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json_dump()[:400], "line 3: cut short"),
        (json_dump().removesuffix("]\n"), r"closing \] is missing"),
        (bz2.compress(json_dump().encode())[:-20], "cut short or damaged"),
        ("Late\tQ1\nOwn\t3\n", "line 2: not a title and a QID"),
        ("just some words\n", "hold no title with a QID"),
        (b"SQLite format 3\0" + b"x" * 200, "not a title index"),
    ],
    ids=range(6),
)
def test_bad_wikidata_is_refused_and_leaves_nothing(tmp_path, content, message):
    with pytest.raises(PrinceError, match=message):
        align(tmp_path, DUMP, wikidata=[write(tmp_path / "wikidata", content)])
    assert not (tmp_path / "out").exists()


def test_the_index_outlasts_a_dump_that_breaks_in_its_first_shard(tmp_path):
    table, whole = write(tmp_path / "titles", "Bern\tQ70\n"), xml([page("A", "It is [[Bern]].")])
    with pytest.raises(PrinceError, match="cut short"):
        align(tmp_path, whole[:-30], wikidata=[table])
    built = (tmp_path / "out" / "unfinished" / "wikidata.sqlite").stat().st_mtime_ns
    align(tmp_path, whole, wikidata=[table])
    assert (tmp_path / "out" / "wikidata.sqlite").stat().st_mtime_ns == built
    assert records(tmp_path / "out")[0]["entities"][0]["qid"] == "Q70"


def test_the_index_of_a_real_dump_equals_what_json_loads_finds(real_data, tmp_path):
    path = real_data / "wikidata" / "opentapioca" / "sample_wikidata_items.json.bz2"
    items = [json.loads(line.rstrip(",")) for line in read_lines(path) if len(line) > 2]
    expected = {item["sitelinks"]["enwiki"]["title"]: item["id"] for item in items if "enwiki" in item["sitelinks"]}
    align(tmp_path, DUMP, wikidata=[path])
    database = sqlite3.connect(tmp_path / "out" / "wikidata.sqlite")
    assert dict(database.execute("SELECT * FROM titles")) == expected
    assert len(expected) > 50
    database.close()
