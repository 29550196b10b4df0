"""Tables with more in them than data, and data that only looks so."""

import pytest

PEAKS = "name,height,huts\nAlder,1200,3\nBirch,900,4\n"
FACTS = [("Alder", "height", "1200"), ("Alder", "huts", "3"), ("Birch", "height", "900"), ("Birch", "huts", "4")]


@pytest.fixture
def facts(read, warned):
    return lambda text, subject="name": [one for _, triples, _ in read("t", text, subject=subject) for one in triples]


@pytest.mark.parametrize(
    "row",
    [
        "Total (2 peaks),2100,7",
        'All peaks,"2,100",7',
        "Average,1050,3.5",
        "† Measured twice, in 1990 and in 2010.",
        "*Provisional,,",
        "Note: heights are rounded,,",
        "\nSource,Alpine club,",
        "\nThe huts close in winter",
    ],
)
def test_totals_and_notes_are_left_out_aloud(facts, warned, row):
    assert facts(PEAKS + row) == FACTS
    assert len(warned) == 1 and "left out" in warned[0]


@pytest.mark.parametrize("name", ["Total Recall", "*NSYNC", "Source Code", "Source", "Note: A Novel", "All Saints"])
def test_a_name_may_look_like_one(facts, warned, name):
    assert facts(f"{PEAKS}{name},1990,1")[-1] == (name, "huts", "1")
    assert not warned


@pytest.mark.parametrize(("text", "line"), [(PEAKS + "Gesamt,2100,7", 4), ("name,height\nPeak,metres\nAlder,12", 2)])
def test_a_doubtful_row_is_kept_aloud(facts, warned, text, line):
    assert facts(text) and f"line {line}" in warned[0]


def test_a_second_header_row_gives_names_or_units(facts):
    assert facts("name,visits,,huts\nName,2010,2020,\nAlder,5,6,3") == [
        ("Alder", "visits 2010", "5"), ("Alder", "visits 2020", "6"), ("Alder", "huts", "3"),
    ]  # fmt: skip
    assert [fact[2] for fact in facts("name,height,rock,huts\nUnits,[m],,-\nAlder,12,slate,3")] == [
        "12 m",
        "slate",
        "3",
    ]


def test_empty_markers_are_counted_and_values_like_them_stay(opened, facts, warned):
    text = "name,a,b,c,d,e,f,g\nWindhoek,null,n/a,-,NaN,NA,Null,None"
    assert [fact[2] for fact in facts(text)] == ["NA", "Null", "None"]
    dataset = opened("t.txt", "Oslo | mayor | \\N\nOslo | code | NO\n")
    assert [entry.triples for entry in dataset.entries("all")] == [(("Oslo", "code", "NO"),)]
    assert dataset.counts == {"empty markers left out": 1}


def test_a_code_that_repeats_the_name_and_a_row_of_only_markers(read, warned):
    found = read("t.csv", "name,reference,price\nAlder Pump,Alder AP 200,£5\nBirch,,£7\nCedar,,NULL\n", subject="name")
    assert [[value for _, _, value in triples] for _, triples, _ in found] == [["Alder AP 200", "£5"], ["£7"], []]
    assert not any("figures" in warning for warning in warned)


def test_a_reference_is_a_text_only_if_it_reads_like_one(read):
    cells = ["AB 12/7", "https://a.example/alder", "Lee et al. 2004.", "It is high.", "alder is high"]
    found = read("t.csv", "name,reference,height\n" + "".join(f"Alder,{cell},12\n" for cell in cells), subject="name")
    assert [triples[0][2] for _, triples, _ in found[:3]] == cells[:3]
    assert [texts for _, _, texts in found] == [[], [], [], cells[3:4], cells[4:]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('name,size,note\nBolt,"3,new\nNut,4,old\nPipe,12",old\n', "line 2: has a quote that is closed only on line 4"),
        ('name;note\nBolt;"new\nPipe;12"\n', "line 2: has a quote"),
        ("name,height,huts\nAlder,1200,3\nBirch,4\n", "line 3: has 2 of the header's 3"),
        ("id,name,huts\n1,Alder,3\n2,Ash,1\n1,Birch,3\n", "line 4: 'Birch' has the same id as 'Alder' on line 2"),
        ("name,huts\nNULL,3\n", "line 2: has nothing under 'name'"),
        ("| name | huts |\n|-|-|\n| Alder | 3 |\n\n| lake | depth |\n|-|-|\n| Ash | 9 |", "line 5: starts a second"),
    ],
)
def test_what_is_ambiguous_is_refused(refused, text, words):
    assert words in refused("t", text, subject="name")


@pytest.mark.parametrize("value", ["The Old Yard\nOxford, UK", "one\n\ntwo", "1 High St, Oxford\nOX1,UK"])
def test_a_value_may_take_several_lines(facts, value):
    assert facts(f'name,address\nMill,"{value}"\n') == [("Mill", "address", value)]


def test_entities_that_share_a_text_may_share_an_id(read):
    ((_, triples, texts),) = read("t.csv", "id,name,huts,text\n1,Alder,3,Both have huts.\n1,Ash,4,\n", subject="name")
    assert (len(triples), texts) == (2, ["Both have huts."])


@pytest.mark.parametrize("edge", ["|", ""])
def test_markdown_is_read_as_it_shows(facts, edge):
    rows = ["name | a | b | c", "--- | :-: | - | -", r'**Lamp** | `x \| y` | "hot | [A\_1](https://a.example)<br>2*3*4']
    text = "\n".join(f"{edge} {row} {edge}" for row in rows)
    assert facts(text) == [("Lamp", "a", "x | y"), ("Lamp", "b", '"hot'), ("Lamp", "c", "A_1 2*3*4")]
