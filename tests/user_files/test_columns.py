import json
import random

import pytest

from commands import prince, refusal
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.readers.columns import Columns
from prince_fairseq.facts.records import Entry, Reference, Triple

TABLE = (
    'id,Name,"Price, net",x=y,"Size (w, h)",birthPlace,q1.1,q11,margin,empty,text\n'
    "7,Aster,5,a,2x3,Oslo,p,q,#REF!,,Aster costs 5.\n"
)


def told(entries):
    return [[triple[1:] for triple in triples] for _, triples, _ in entries]


@pytest.mark.parametrize(
    ("columns", "facts"),
    [
        ("birth place, PRICE_NET=cost,", [("birthPlace", "Oslo"), ("cost", "5")]),
        ('"x=y"="a, ""b""","Price, net"', [('a, "b"', "a"), ("price, net", "5")]),
        ("Size (w, h)=size=area,q11", [("size=area", "2x3"), ("q11", "q")]),
        ("name,empty,text,q1.1", [("q1.1", "p")]),
        ("id=order number", [("order number", "7")]),
        (["x=y"], [("x=y", "a")]),
        ({"Price, net": "Cost", "q11": None}, [("Cost", "5"), ("q11", "q")]),
        ("empty", []),
    ],
)
def test_columns_are_chosen_ordered_and_relabelled(read, columns, facts):
    expected = [("7", [("Aster", *fact) for fact in facts], ["Aster costs 5."])]
    assert read("t.csv", TABLE, subject="name", columns=columns) == expected


def test_a_label_makes_a_text_of_a_column_or_a_fact_of_a_text(read):
    table = "name,text,blurb,reference\nAster,Go far,Aster says Go far.,OS-114\n"
    assert read("t.csv", table, subject="name", columns="text=slogan,blurb=text") == [
        ("1", [("Aster", "slogan", "Go far")], ["Aster says Go far."])
    ]


def test_nested_keys_and_keys_that_come_late(read, refused):
    records = [
        {"name": "A", "at": {"city": "Oslo", "zip": "0150"}, "at risk": True, "tags": []},
        {"name": "B", "late": [1, 2], "at": {"city": "Rome"}},
    ]
    lines = "\n".join(map(json.dumps, records))
    assert told(read("t.jsonl", lines, subject="name", columns="late,at=office,tags")) == [
        [("office city", "Oslo"), ("office zip", "0150")],
        [("late", "1"), ("late", "2"), ("office city", "Rome")],
    ]
    assert told(read("t.jsonl", lines, subject="name", columns="at.zip=postcode")) == [[("postcode", "0150")], []]
    assert "name, at.city, at.zip, at risk, tags, at, late." in refused(
        "t.jsonl", lines, subject="name", columns="city"
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "A | size | 1\nA | age | 2\nA | birthPlace | Oslo\nB | age | 3\n"),
        ("t.ttl", '@prefix : <http://x/> . :A :size 1; :age 2; :birthPlace "Oslo" . :B :age 3 .'),
        ("t.jsonl", '{"triples": ["A | size | 1", "A | age | 2", "A | birthPlace | Oslo"]}\n[["B", "age", 3]]'),
    ],
)
def test_the_columns_of_triples_are_their_properties(opened, refused, name, content):
    dataset = opened(name, content, columns="birth_place=home,size")
    assert [entry.triples for entry in dataset.entries("all")] == [(("A", "home", "Oslo"), ("A", "size", "1")), ()]
    assert dataset.counts == {"values left out by --columns": 2, "inputs with nothing to tell": 1}
    assert "size, age, birthPlace." in refused(name, content, columns="subject")


def test_a_gold_plan_follows_its_triples_or_is_dropped():
    entry = Entry("1", tuple(Triple("s", name, "o") for name in "abc"), (Reference("Text.", ((0, 1), (2,))),))
    assert Columns("c,a,b").of_triples(entry).references[0].plan == ((1, 2), (0,))
    assert Columns("c,a").of_triples(entry).references[0].plan is None


def test_a_property_may_be_in_another_split(tmp_path):
    (tmp_path / "train.txt").write_text("A | size | 1\n")
    (tmp_path / "test.txt").write_text("B | age | 2\nB | weight | 3\n")
    assert [entry.triples for entry in open_dataset(tmp_path, columns="size,age").entries("test")] == [
        (("B", "age", "2"),)
    ]


@pytest.mark.parametrize(("columns", "cause"), [("", "missing"), ("=x", "missing"), ("q11,Q11=x", "twice")])
def test_a_choice_that_makes_no_sense(refused, columns, cause):
    assert cause in refused("t.csv", TABLE, subject="name", columns=columns)


def test_whatever_the_refusal_lists_can_be_typed_back(read, refused):
    chance = random.Random(1)
    for _ in range(40):
        names = [
            f"{chance.choice(['', '(', chr(34)])}c{at}" + "".join(chance.choices(' ,="()é.', k=4)) for at in range(4)
        ]
        table = ",".join('"' + name.replace('"', '""') + '"' for name in ["name", *names]) + "\nA,w,x,y,z\n"
        listed = refused("t.csv", table, subject="name", columns="nope").partition("among: ")[2][:-1]
        assert [fact[1] for fact in told(read("t.csv", table, subject="name", columns=listed))[0]] == list("wxyz")


def test_through_the_commands(tmp_path):
    table = "name,colour,cost\nAster,red,5\nBirch,,6\nCedar,,\n"
    flags = ["--subject", "name", "--columns", "colour=finish"]
    result = prince("verbalize", "-", *flags, stdin=table)
    first, *rest = result.stdout.splitlines()
    assert "finish" in first and "5" not in first and rest == ["", ""]
    assert "inputs with nothing to tell: 2" in result.stderr
    (tmp_path / "texts").write_text(result.stdout)
    prince("check", "-", tmp_path / "texts", *flags, stdin=table)
    message = refusal("read", "-", "--subject", "name", "--columns", "color", stdin=table)
    assert "'color'. Did you mean colour?" in message and "name, colour, cost" in message


def test_looking_ahead_repeats_no_warning(read, warned):
    read(
        "t.jsonl",
        '{"name": "A", "a": "N/A"}\n{"a": 1}\n{"name": "B", "b": 2}',
        subject="name",
        columns="a,b",
        skip_bad=True,
    )
    assert len(warned) == 2
