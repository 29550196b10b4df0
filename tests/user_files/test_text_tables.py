import codecs
import csv
import gzip
import io
import random
import unicodedata

import pytest

ROWS = [
    ["id", "subject", "property", "object", "text"],
    ["a", "Zürich", "country", "Switzerland", 'Zürich, or "Zurich", is Swiss; its code is 00950.'],
    ["b", "São Paulo", "area", "1521.10", "São Paulo covers 1521.10 km²."],
    ["a", "Zürich", "code", "00950", ""],
]
EXPECTED = [
    ("a", [("Zürich", "country", "Switzerland"), ("Zürich", "code", "00950")], [ROWS[1][4]]),
    ("b", [("São Paulo", "area", "1521.10")], [ROWS[2][4]]),
]


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


WAYS = {
    "plain": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "sep line": "sep=^\n" + saved(delimiter="^"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "spaces around quotes": saved(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "windows": saved(lineterminator="\r\n"),
    "old mac": saved(lineterminator="\r"),
    "title rows": 'Our "facts\nExported,2024-01-31\n\n' + saved(),
    "empty rows": saved([ROWS[0], [], ROWS[1], [""] * 5, *ROWS[2:], [" "]]),
    "header case": saved([[" ID", "Subject ", "PREDICATE", "Object", "Text"], *ROWS[1:]]),
    "columns reversed": saved([row[::-1] for row in ROWS]),
    "further column": saved([[*row, "source"] for row in ROWS]),
    "trailing separator": saved([[*row, ""] for row in ROWS]),
    "pandas index": saved([[number or "", *row] for number, row in enumerate(ROWS)]),
    "joined files": saved(ROWS[:2]) + "\ufeff" + saved([ROWS[0], *ROWS[2:]]),
    "decomposed accents": unicodedata.normalize("NFD", saved()),
    "code fence": f"```csv\n{saved()}```\n",
    "markdown": "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 5, *ROWS[1:]]),
    "gzip": gzip.compress(saved().encode()),
    **{name: saved().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")},
    "big-endian mark": codecs.BOM_UTF16_BE + saved().encode("utf-16-be"),
}


@pytest.mark.parametrize("name", ["facts.CSV", "facts"])
@pytest.mark.parametrize("way", WAYS)
def test_a_table_reads_the_same_however_it_was_saved(read, name, way):
    assert read(name, WAYS[way]) == EXPECTED


def test_whatever_the_csv_module_writes_comes_back(read):
    draw = random.Random(1)
    pieces = [",", ";", "|", '"', '""', "'", "\t", "\n", " ", "#", "é", "00950", "<mask>", "</s>", "=1+1", '" ,']
    for _ in range(40):
        triples = [tuple("x" + "".join(draw.choices(pieces, k=4)) + "y" for _ in "spo") for _ in range(5)]
        rows = [ROWS[0][:4], *([number, *triple] for number, triple in enumerate(triples))]
        text = saved(rows, delimiter=draw.choice(",;\t|"), quoting=draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
        assert [found for _, (found,), _ in read("t.csv", text)] == triples


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Bogotá", "Côte d’Ivoire", "Nº 5", "£5", "20 °C", "São João", "Þórshöfn"]),
        ("mac-roman", ["Zürich", "Brasília", "Montréal"]),
        ("cp1251", ["Москва столица России", "Новосибирск стоит на реке Обь", "Казань стоит на Волге"]),
        ("cp932", ["東京は日本の首都です", "京都には多くの寺があります", "富士山は日本でいちばん高い山です"]),
        ("cp949", ["서울은 대한민국의 수도이다", "부산은 항구 도시이다", "한강은 서울을 지나 흐른다"]),
    ],
)
def test_a_code_page_is_guessed_aloud(read, warned, encoding, names):
    found = read("t.txt", "".join(f"{name} | rank | 1\n" for name in names).encode(encoding))
    assert [triples[0][0] for _, triples, _ in found] == names
    assert f"read as {encoding}" in warned[0]


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Омск"), ("cp1250", "Łódź"), ("iso2022_jp", "東京")])
def test_an_encoding_that_is_given_overrides_the_guess(read, refused, encoding, name):
    content = f"subject,property,object\n{name},rank,1\n".encode(encoding)
    assert read("t.csv", content, encoding=encoding)[0][1] == [(name, "rank", "1")]
    assert "not a known encoding" in refused("t.csv", content, encoding="nonsense")


def test_one_row_an_entity(opened, read):
    text = "Cities\n\nName;ZIP;Time Zone;birthRate;Text\nOslo;0150;CET;;On CET.\nLima;;PET;1,50;\nTotal;150;;1,50;\n"
    assert read("t.csv", text, subject="NAME") == [
        ("1", [("Oslo", "ZIP", "0150"), ("Oslo", "time zone", "CET")], ["On CET."]),
        ("2", [("Lima", "time zone", "PET"), ("Lima", "birthRate", "1,50")], []),
    ]
    dataset = opened("t.csv", text, subject="name")
    list(dataset.entries("all"))
    assert dataset.counts == {"rows above the header ignored": 1, "rows of totals dropped": 1}


def test_entity_rows_with_one_id_form_one_input(read):
    text = "id,name,river\n7,Paris,Seine\n8,Rome,Tiber\n7,Rouen,Seine\n"
    assert read("t.csv", text, subject="name")[0] == (
        "7",
        [("Paris", "river", "Seine"), ("Rouen", "river", "Seine")],
        [],
    )
    assert read("t.csv", text[:-14], subject="id")[1] == ("2", [("8", "name", "Rome"), ("8", "river", "Tiber")], [])


def test_without_ids_connected_triples_form_one_input(read):
    text = (
        "France | capital | Paris\nPeru | rank | 1\n\n# a comment\nSeine|passes|Paris\nChile | rank | 1\nA|B | is | C\n"
    )
    assert [[subject for subject, _, _ in triples] for _, triples, _ in read("t.txt", text)] == [
        ["France", "Seine"], ["Peru"], ["Chile"], ["A|B"],
    ]  # fmt: skip


def test_connected_inputs_are_scipys_components(read):
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    draw = random.Random(2)
    for _ in range(20):
        edges = [(draw.randrange(60), draw.randrange(60)) for _ in range(35)]
        _, component = connected_components(coo_array(([1] * len(edges), tuple(zip(*edges, strict=True))), (60, 60)))
        expected = {}
        for number, (start, end) in enumerate(edges):
            expected.setdefault(component[start], []).append((f"n{start}", f"p{number}", f"n{end}"))
        text = "".join(f"n{start} | p{number} | n{end}\n" for number, (start, end) in enumerate(edges))
        assert [triples for _, triples, _ in read("t.txt", text)] == list(expected.values())


def test_tabs_need_no_quoting(read):
    assert read("t.tsv", 'subject\trelation\tobject\nFilm\truntime\t"83.0"(minutes)\n')[0][1][0][2] == '"83.0"(minutes)'


@pytest.mark.parametrize(
    ("text", "subject", "words"),
    [
        ("", None, ["is empty"]),
        ("subject,property,object\n", None, ["is empty"]),
        ("name,country,river\nParis,France,Seine\n", None, ["'name', 'country', 'river'", "--subject", "header"]),
        ("name,country\nParis,France\n", "city", ["'city' is not a column", "'name', 'country'"]),
        ("subject,property,relation,object\na,b,c,d\n", None, ["line 1", "more than one column", "property"]),
        ("subject,property,object,text\na,b,c,One.\na,d,e,Two.\n", None, ["line 3", "line 2", "id column"]),
        ("subject,property,object\na,b,Abilene, Texas\n", None, ["line 2", "'Texas'", "quotes"]),
        ("id,subject,property,object\n1,a,b,c\n,a,d,e\n", None, ["line 3", "no id"]),
        ('subject,property,object\na,"b\nb",c\nd,e,"f\ng,h,i\n', None, ["line 4", "quote"]),
        ("subject,property,object\na,b," + "c" * 200_000, None, ["line 2", "131,072"]),
        ("name,area\n,km\nOslo,454\n", "name", ["line 2", "'name'"]),
        ("name,area\nOslo,#REF!\n", "name", ["line 2", "#REF!"]),
        ("id,subject,property,object,text\n1,,,,Oslo is large.\n", None, ["line 2", "no facts"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_refusal_names_the_place_and_the_cause(refused, text, subject, words):
    message = refused("t.csv", text, subject=subject)
    assert all(word in message for word in ["t.csv", *words]), message


def test_a_comment_may_hold_the_separator(read, warned):
    assert read("t.csv", "name,chart\n# checked in March, 2024\n#9 Dream,9\n", subject="name") == [
        ("1", [("#9 Dream", "chart", "9")], [])
    ]
    assert "line 2" in warned[0]


@pytest.mark.parametrize("header", ["Name,Top Speed (Mb/s),Vitamin C", "NAME,TOP SPEED (MB/S),VITAMIN C"])
def test_a_header_keeps_the_capitals_of_its_units_and_letters(read, header):
    ((_, triples, _),) = read("t.csv", f"{header}\nx,1,2\n", subject="name")
    assert [triple[1] for triple in triples] == [f"top speed {header[15:21]}", "vitamin C"]
