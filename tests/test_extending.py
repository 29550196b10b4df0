"""The examples of docs/extending.md, as they are written there."""

import json
import os
import re
import sys

import pytest

from commands import ROOT, prince, refusal, run
from fairseq_commands import logged, message, train

PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")


@pytest.fixture
def own(tmp_path):
    """The environment in which the page's files are found."""
    for name, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", PAGE):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code)
    (tmp_path / "facts.arrows").write_text(
        "".join(f"Isle {n} -> port -> Quay = Isle {n} has Quay.\n" for n in range(9))
    )
    (tmp_path / "texts.txt").write_text("Three words here.\n" * 9)
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    return {"PYTHONPATH": path, "PRINCE_EXTENSIONS": "my_extensions"}


def test_a_noise(own, sample_corpus, tmp_path):
    flags = ("--decoder-noise", "none", "--max-update", 1, "--no-save", "--disable-validation")
    theirs = ("--user-dir", tmp_path / "my_plugin", "--task", "half_masked")
    plain, noised = (train("denoising", sample_corpus, tmp_path, *flags, *more) for more in ((), theirs))
    (first,), (second,) = logged(plain, "train_inner"), logged(noised, "train_inner")
    assert first["wpb"] == second["wpb"] and first["loss"] != second["loss"]


def test_a_reader_and_a_metric(own, tmp_path):
    commands = re.search(r"(?s)```bash\n(.*?)```", PAGE)[1]
    read, *_ = run("bash", "-ec", commands, cwd=tmp_path).stdout.splitlines()
    assert json.loads(read)["triples"] == [["Isle 0", "port", "Quay"]]
    scored = prince("score", "facts.arrows", "texts.txt", "--metrics", "words", "--json", cwd=tmp_path, **own)
    assert json.loads(scored.stdout)["all"] == {"words": 3}
    assert "cannot import absent" in refusal("read", "facts.arrows", PRINCE_EXTENSIONS="absent")


def test_an_input_format_is_kept_and_never_mistaken_for_ours(own, sample_corpus, tmp_path):
    script = f"""
from pathlib import Path
from my_extensions import InputFormat, Prefixed
from prince_fairseq import open_dataset
from prince_fairseq.facts.prepare import prepare
manifest = prepare(open_dataset("facts.arrows"), {str(sample_corpus)!r}, Path("pairs"), Prefixed())
entry = next(open_dataset("facts.arrows").entries("all"))
print(InputFormat.from_json(manifest.settings["input_format"]).source(entry.triples))
"""
    assert run(sys.executable, "-c", script, cwd=tmp_path).stdout == "describe: | Isle 0 :: port => Quay\n"
    assert "PRINCE_EXTENSIONS" in message(train("data_to_text", tmp_path / "pairs", tmp_path / "out", status=2))
    like = ("prepare", "facts.arrows", "--like", "pairs", "--out", "more")
    prince(*like, cwd=tmp_path, **own)
    assert json.loads((tmp_path / "more" / "test.jsonl").read_text().splitlines()[0])["source"].startswith("describe:")
