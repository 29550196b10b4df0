import gzip
import json
import os
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from commands import ROOT, environment, prince, refusal, run
from prince_fairseq.facts.readers import open_dataset

READ_STDIN = [sys.executable, "-m", "prince_fairseq", "read", "-"]
BAD_THIRD_LINE = {
    "ids": (b"id,subject,property,object\n1,a,b,c\n2,d,e,\n2,d,f,g\n3,h,i,j\n", []),
    "open quote": (b'name,river\nParis,Seine\nRome,"Tiber\nCairo,Nile\n', ["--subject", "name"]),
    "bad byte": (b"name,river\nK\xc3\xb6ln,Rhine\nRome,Ti\xffber\nCairo,Nile\n", ["--subject", "name"]),
    "bars": (b"a | b | c\n\nd | e\nf | g | h\n", []),
}


@pytest.mark.parametrize("case", BAD_THIRD_LINE)
def test_a_bad_record_exits_2_or_keeps_its_place(tmp_path, case):
    content, flags = BAD_THIRD_LINE[case]
    path = tmp_path / "facts.txt"
    path.write_bytes(content)
    assert f"{path}, line 3: " in refusal("read", path, *flags)
    result = prince("read", path, *flags, "--skip-bad")
    assert [len(json.loads(line)["triples"]) for line in result.stdout.splitlines()] == [1, 0, 1]
    assert "line 3" in result.stderr and "bad records skipped: 1" in result.stderr


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(pack):
    content = pack("Title\nsubject;property;object\nKöln;river;Rhine\n".encode("utf-16"))
    result = subprocess.run(READ_STDIN, input=content, capture_output=True, cwd=ROOT, check=True)
    assert json.loads(result.stdout)["triples"] == [["Köln", "river", "Rhine"]]
    assert "standard input, line 2" in refusal("read", "-", stdin="a | b | c\nd\n")


@pytest.mark.parametrize(
    ("first", "flags"), [(b'{"triples": [["a", "b", "c"]]}\n', []), (b"name,b\na,c\n", ["--subject", "name"])]
)
def test_an_input_comes_out_while_the_pipe_is_still_open(first, flags):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": environment(PYTHONUNBUFFERED=1), "cwd": ROOT}
    with ThreadPoolExecutor() as pool, subprocess.Popen([*READ_STDIN, *flags], **pipes) as process:
        process.stdin.write(first)
        process.stdin.flush()
        try:
            line = pool.submit(process.stdout.readline).result(timeout=60)
        finally:
            process.stdin.close()
    assert json.loads(line)["triples"] == [["a", "b", "c"]]


def test_a_folder_of_splits_in_several_formats(tmp_path):
    (tmp_path / "train.csv").write_text("name,river\nParis,Seine\n")
    (tmp_path / "dev.json").write_text('[{"name": "Rome", "river": "Tiber"}]')
    (tmp_path / "README.txt").write_text("Rivers.")
    dataset = open_dataset(tmp_path, subject="name")
    assert [entry.triples[0].object for split in dataset.splits for entry in dataset.entries(split)] == [
        "Seine",
        "Tiber",
    ]


def test_a_csv_file_loads_no_heavy_library():
    script = (
        "import sys; from prince_fairseq.cli.main import main; main(['read', '-']); "
        "print({'openpyxl', 'pyoxigraph', 'mwparserfromhell', 'chardet', 'torch'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", script, stdin="subject,property,object\na,b,c\n").stdout.endswith("set()\n")


def test_a_named_pipe_whose_writer_is_done_at_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        pool.submit(pipe.write_text, "a | b | c\n")
        read = run("timeout", 60, sys.executable, "-m", "prince_fairseq", "read", pipe)
    assert json.loads(read.stdout)["triples"] == [["a", "b", "c"]]


@pytest.mark.parametrize("way", ["ids", "tar", "pipe"])
def test_a_full_temporary_folder_is_named(tmp_path, way):
    rows = "".join(f"{number},{'a' * 1000},b,c\n" for number in range(4000))
    (tmp_path / "t.csv").write_text(f"id,subject,property,object\n{rows}")
    with tarfile.open(tmp_path / "t.tar", "w") as archive:
        archive.add(tmp_path / "t.csv", "t.csv")
    given = {"ids": '"$1/t.csv"', "tar": '"$1/t.tar"', "pipe": '- < "$1/t.csv"'}[way]
    command = ["bash", "-c", f'ulimit -f 16; "$0" -B -m prince_fairseq read {given}', sys.executable, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=environment(TMPDIR=tmp_path))
    assert result.returncode == 2 and result.stderr.count("\n") == 1, result.stderr
    assert f"{tmp_path}: the temporary folder" in result.stderr
