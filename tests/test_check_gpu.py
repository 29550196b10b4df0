"""The GPU check's own code, on the CPU."""

import json
import sys

from commands import run
from fairseq_commands import quick_path


def check(out, *flags, status):
    command = (sys.executable, "scripts/check_gpu.py", "--device", "cpu", "--tiny", "--json", "--out", out, *flags)
    report = json.loads(run(*command, status=status, PATH=quick_path()).stdout)
    assert report == json.loads((out / "report.json").read_text())
    assert "nothing here ran on a GPU" in (out / "report.md").read_text()
    return report["parts"]


def test_every_part_gives_its_figures(tmp_path):
    parts = check(tmp_path, status=0)
    assert parts["fine-tuning"]["last_loss"] < parts["fine-tuning"]["first_loss"]
    assert parts["pretraining-recomputed"]["last_loss"] == parts["pretraining"]["last_loss"]
    assert parts["fine-tuning-plain-path"]["target_tokens_per_second"] > 0
    assert parts["decoding"]["int8_x2_texts_per_second"] > 0 and parts["attention"]["math_ms"] > 0
    assert "deselected" in parts["tests"]["outcome"]


def test_a_part_that_fails_or_has_no_time_is_reported(tmp_path):
    without_data = check(tmp_path, "--only", "pretraining", status=1)
    assert without_data == {"pretraining": {"status": "failed: see pretraining.log"}}
    parts = check(tmp_path, "--minutes", 0.002, status=1)
    assert {part["status"].partition(": ")[2] for part in parts.values()} == {"out of time"}
