import csv
import datetime as dt
import io
import json
import os
import random
import zipfile

import openpyxl
import pytest

from commands import prince, refusal, run
from prince_fairseq import Verbalizer, open_dataset
from prince_fairseq.cli import verbalize
from prince_fairseq.cli.main import _parse
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.results import workbook
from prince_fairseq.facts.results.rows_file import new_rows_file

ADDED = ["text", "missing", "unsupported", "method"]
NAMED = ["--subject", "name"]


@pytest.fixture
def written(tmp_path):
    """Save `content` under `name`, run the command, and give the path of `out`."""

    def write(name, content, out, *flags):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        verbalize.run(_parse(["verbalize", str(tmp_path / name), "--out", str(tmp_path / out), *map(str, flags)]))
        return tmp_path / out

    return write


def rows_of(path, separator=","):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def test_a_table_comes_back_whole_with_its_texts(tmp_path):
    table = "Towns\nname;zip;Einwohner;;note\nKöln;00950;1.234,5;x;a, b\nBonn;;;;\n;;;;\nUlm;1;#REF!;;\nTotal;;9;;\n"
    (tmp_path / "in.csv").write_text(table, encoding="cp1252")
    flags = [*NAMED, "--columns", "zip,einwohner", "--skip-bad", "--encoding", "cp1252"]
    result = prince("verbalize", tmp_path / "in.csv", *flags, "--out", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfname;zip;Einwohner;;note;text;")
    header, *rows = rows_of(tmp_path / "out.csv", ";")
    assert header[5:] == ADDED
    assert [row[:5] for row in rows] == [line.split(";") for line in table.splitlines()[2:]]
    assert "00950" in rows[0][5] and [row[5] for row in rows[1:]] == [""] * 4
    for count in ("nothing to tell: 1", "bad records skipped: 1", "no input: 2"):
        assert count in result.stderr
    assert result.stdout == ""
    assert sorted(os.listdir(tmp_path)) == ["in.csv", "out.csv"]


@pytest.mark.parametrize(
    ("name", "mark", "out", "expected"),
    [
        ("a.csv", "\t", "b.csv", "\t"),
        ("a.csv", "|", "b.csv", "|"),
        ("a.tsv", "\t", "b.csv", ","),
        ("a.csv", ";", "b.TSV", "\t"),
    ],
)
def test_separators(written, name, mark, out, expected):
    path = written(name, f"name{mark}size\nA{mark}1\n", out, *NAMED)
    assert [row[:2] for row in rows_of(path, expected)] == [["name", "size"], ["A", "1"]]


def test_no_cell_can_run_as_a_formula(written):
    risky = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1-cmd|x"]
    harmless = ["-5", "-1.5", "-", "a=b"]
    lines = "\n".join(json.dumps({"name": name, "=size": 1}) for name in risky + harmless)
    header, *rows = rows_of(written("a.jsonl", lines, "b.csv", *NAMED, "--skip-bad"))
    assert header[1] == "'=size" and [row[0] for row in rows] == [f"'{cell}" for cell in risky] + harmless
    assert not any(row[2].startswith(tuple("=+-@")) for row in rows)
    path = written("a.jsonl", lines, "b.xlsx", *NAMED, "--skip-bad")
    assert [row[0] for row in rows_of(path)[1:]] == risky + harmless
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_a_csvs_values_become_numbers_only_where_nothing_is_lost(written):
    values = {"-5": -5, "1.50": 1.5, "00950": "00950", "4006381333931": "4006381333931", "1e5": "1e5", "+47": "+47"}
    path = written("a.csv", "name,x\n" + "".join(f"A,{value}\n" for value in values), "b.xlsx", *NAMED)
    assert [row[1] for row in rows_of(path)[1:]] == list(values.values())
    assert openpyxl.load_workbook(path).active["B3"].number_format == "0.00"
    assert rows_of(written("a.csv", "name;x\nA;1.234\n", "b.xlsx", *NAMED))[1][1] == "1.234"


def test_a_workbook_keeps_its_types_and_formats(written, tmp_path):
    book = openpyxl.Workbook()
    row = ["Aster", 950, 0.125, dt.datetime(2021, 3, 4), dt.time(9, 30), True, "12", None, 1200]
    book.active.append(["name", *"abcdefgh"])
    book.active.append(row)
    formats = {"B2": "00000", "C2": "0.0%", "D2": "dd/mm/yyyy", "I2": "#,##0.00"}
    for place, number_format in formats.items():
        book.active[place].number_format = number_format
    book.save(tmp_path / "a.xlsx")
    path = written("a.xlsx", None, "b.xlsx", *NAMED)
    assert rows_of(path)[1][:9] == row
    assert {place: openpyxl.load_workbook(path).active[place].number_format for place in formats} == formats
    shown = ["Aster", "00950", "12.5%", "2021-03-04", "09:30", "TRUE", "12", "", "1,200.00"]
    assert rows_of(written("a.xlsx", None, "b.csv", *NAMED))[1][:9] == shown
    typed = ["Aster", "00950", 0.125, "2021-03-04", "09:30", True, "12", None, 1200]
    assert list(rows_of(written("a.xlsx", None, "b.jsonl", *NAMED))[0].values())[:9] == typed


def test_json_keeps_its_values_and_its_broken_lines(written):
    lines = [
        '{"name": "A", "n": 1.50, "at": {"x": [1e3, null]}}',
        '{"name": ',
        '{"name": "B", "Text": "Hi.", "ok": true}',
    ]
    path = written("a.jsonl", "\n".join(lines), "b.jsonl", *NAMED, "--skip-bad")
    first, _, last = path.read_text().splitlines()
    assert first.startswith(lines[0][:-1] + ', "prince_text": "') and last.startswith(lines[2][:-1])
    assert rows_of(path)[1]["unread_record"] == lines[1] and rows_of(path)[1]["prince_text"] == ""
    header, first, *_ = rows_of(written("a.jsonl", None, "b.csv", *NAMED, "--skip-bad"))
    assert header[:7] == ["name", "n", "at", "unread_record", "Text", "ok", "prince_text"]
    assert first[:3] == ["A", "1.50", '{"x": [1e3, null]}']


def test_names_that_clash_lose_nothing(written):
    table = "name,Method,prince_method,size,size,,size_2\nA,a,b,c,d,e,f\n"
    (record,) = rows_of(written("a.csv", table, "b.jsonl", *NAMED))
    assert list(record.values())[:7] == list("Aabcdef") and record["prince_method_2"] == "template"


def test_a_bad_row_keeps_all_that_it_had(written):
    table = b'name,river,km\nRome,"Tiber,405\nOslo,Alna,15,extra\nK\xc3\xb6ln,Rh\xffine,1\nUlm\nCairo,Nile,6650\n'
    _, *rows = rows_of(written("a.csv", table, "b.csv", *NAMED, "--skip-bad"))
    assert [",".join(row[:4]).rstrip(",") for row in rows] == table.decode(errors="replace").splitlines()[1:]
    assert [bool(row[4]) for row in rows] == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,subject,property,object\n1,A,size,1\n2,B,size,2\n1,A,age,3\n"),
        ("a.csv", "subject,property,object\nA,size,1\nB,size,2\nA,age,3\n"),
        ("a.json", '[{"subject": "A", "property": "size", "object": 1}, ["B", "size", 2], ["A", "age", 3]]'),
    ],
)
def test_each_row_of_an_input_gets_its_text(written, tmp_path, name, content):
    texts = [row["text"] for row in rows_of(written(name, content, "b.jsonl"))]
    first, second = Verbalizer().stream(entry.triples for entry in open_dataset(tmp_path / name).entries("all"))
    assert texts == [first.text, second.text, first.text]


def test_a_long_input_has_its_text_once(written):
    table = "subject,property,object\n" + "".join(f"A,part,{number}\n" for number in range(101))
    assert [bool(row["text"]) for row in rows_of(written("a.csv", table, "b.jsonl"))] == [True] + [False] * 100


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "A | size | 1\nB | size | 2\nA | age | 3\n"),
        ("a.ttl", "@prefix : <http://x/> . :A :size 1; :age 3 . :B :size 2 ."),
        ("a.csv", "s,p,o\nhttp://x/A,http://x/size,1\nhttp://x/B,http://x/size,2\nhttp://x/A,http://x/age,3\n"),
    ],
)
def test_facts_without_rows_get_a_row_an_input(written, name, content):
    header, *rows = rows_of(written(name, content, "b.csv"))
    assert header == ["id", "triples", *ADDED]
    assert [row[:2] for row in rows] == [["1", "A | size | 1\nA | age | 3"], ["2", "B | size | 2"]]


def test_a_folders_files_are_joined_by_their_column_names(written, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.csv").write_text("name,size\nA,1\nB,2\n")
    (tmp_path / "in" / "b.csv").write_text("age,name\n3,C\n")
    rows = rows_of(written("in", None, "b.csv", *NAMED))
    assert [row[:3] for row in rows] == [["name", "size", "age"], ["A", "1", ""], ["B", "2", ""], ["C", "", "3"]]
    assert all(row[0] in row[3] for row in rows[1:])
    with pytest.raises(PrinceError, match="read as facts"):
        written("in", None, "in/c.csv", *NAMED)


def test_any_cell_survives_any_format(written):
    chance = random.Random(5)
    pieces = ["a", "é", "😀", ",", ";", '"', "\n", "\t", " ", "0", "1.0", "_x0041_", "_x0001_", "\x01", "\uffff", "<&"]
    cells = ["x" + "".join(chance.choices(pieces, k=5)) for _ in range(60)]
    source = io.StringIO()
    csv.writer(source).writerows([["name", "size", "junk"], *([f"N{at}", 1, cell] for at, cell in enumerate(cells))])
    flags = [*NAMED, "--columns", "size", "--encoding", "utf-8"]
    written("0.csv", source.getvalue(), "1.xlsx", *flags)
    written("1.xlsx", None, "2.jsonl", *flags)
    rows = rows_of(written("2.jsonl", None, "3.tsv", *flags), "\t")
    assert [row[2] for row in rows[1:]] == cells


def test_findings_of_any_shape_are_readable(tmp_path):
    (tmp_path / "a.txt").write_text("A | size | 1\n")
    result = {"text": "T", "misstated": (("A", "size", "1"), ("A", "b", "c")), "score": 0.91234, "ok": True, "no": None}
    for name in ("b.csv", "b.xlsx", "b.jsonl"):
        with new_rows_file(tmp_path / name, result) as out:
            for _ in out.hold(open_dataset(tmp_path / "a.txt").entries("all", out.kept)):
                out.add(result)
    assert rows_of(tmp_path / "b.csv")[1][2:] == ["T", "A | size | 1; A | b | c", "0.9123", "true", ""]
    assert rows_of(tmp_path / "b.xlsx")[1][4:6] == [0.91234, True]
    assert rows_of(tmp_path / "b.jsonl")[0]["misstated"] == [["A", "size", "1"], ["A", "b", "c"]]


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        *((name, "is an input") for name in ("a.csv", "soft.csv", "hard.csv", "t.tsv")),
        ("b.txt", r"\.xlsx"),
        ("folder.csv", "not a file"),
        ("a.csv/b.csv", "cannot be created"),
        ("long.xlsx", "row 2: 'note' is over a cell's 32,767"),
    ],
)
def test_a_bad_out_is_refused_before_the_model_loads(written, tmp_path, out, cause):
    (tmp_path / "a.csv").write_text(table := f"name,note\nA,{'x' * 40_000}\n")
    (tmp_path / "t.tsv").write_text("")
    (tmp_path / "soft.csv").symlink_to("a.csv")
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "a.csv")
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(PrinceError, match=cause):
        written("a.csv", None, out, *NAMED, "--templates", tmp_path / "t.tsv", "--model", tmp_path / "no model")
    assert (tmp_path / "a.csv").read_text() == table and len(os.listdir(tmp_path)) == 5


def test_a_failure_leaves_the_earlier_file(written, tmp_path, monkeypatch):
    (tmp_path / "b.xlsx").write_text("earlier")
    with pytest.raises(PrinceError, match="line 3"):
        written("a.csv", "name,size\nA,1\n,2\n", "b.xlsx", *NAMED)
    monkeypatch.setattr(workbook, "MAX_ROWS", 2)
    with pytest.raises(PrinceError, match="holds 2 rows"):
        written("a.csv", "name,size\nA,1\nB,2\n", "b.xlsx", *NAMED)
    assert (tmp_path / "b.xlsx").read_text() == "earlier" and len(os.listdir(tmp_path)) == 2


def test_standard_input_and_a_reader_that_leaves(tmp_path):
    (tmp_path / "a.csv").write_text("name,size\n" + "A,1\n" * 3)
    command = "prince verbalize - --subject name --json < a.csv --out"
    assert "is an input" in run("bash", "-c", f"{command} a.csv", cwd=tmp_path, status=2).stderr
    run("bash", "-c", f"{command} b.csv | true", cwd=tmp_path)
    assert len(rows_of(tmp_path / "b.csv")) == 4
    assert ".jsonl" in refusal("verbalize", "-", "--out", "-", stdin="")
