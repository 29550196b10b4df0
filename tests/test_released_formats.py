"""Folders and checkpoints that earlier releases wrote still open, whole. Never regenerate `released/`."""

import json
import shutil

import pytest

from commands import ROOT, prince, refusal
from fairseq_commands import fairseq, logged, train

VERSION_1 = ROOT / "tests" / "released" / "1"
SHAPE = (
    "--encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 8 --encoder-ffn-embed-dim 16 "
    "--encoder-attention-heads 2 --decoder-attention-heads 2 --max-source-positions 256 --max-target-positions 256"
)


def sentences(folder):
    shown = (prince("preview", folder, "--split", split, "-n", 999, "--json").stdout for split in ("train", "valid"))
    records = [json.loads(line) for output in shown for line in output.splitlines()]
    return sorted((record["tokens"], record["entities"]) for record in records)


def test_the_corpus_and_its_binarized_form_hold_the_same_sentences(tmp_path):
    prince("binarize", VERSION_1 / "corpus", "--vocab", VERSION_1 / "binarized", "--out", tmp_path / "again")
    stored = sentences(VERSION_1 / "binarized")
    assert stored == sentences(tmp_path / "again")
    assert len(stored) == len((VERSION_1 / "corpus" / "part-000000.jsonl").read_bytes().splitlines())


def test_the_checkpoint_gives_its_recorded_loss_on_the_pairs_and_resumes(tmp_path):
    model = ("--path", VERSION_1 / "checkpoint.pt", "--batch-size", 16, "--log-format", "json")
    check = fairseq("validate", VERSION_1 / "pairs", "--task", "prince_data_to_text", *model)
    assert logged(check, "valid")[-1]["valid_loss"] == pytest.approx(5.765, abs=0.002)
    shutil.copy(VERSION_1 / "checkpoint.pt", tmp_path / "checkpoint_last.pt")
    resumed = train("data_to_text", VERSION_1 / "pairs", tmp_path, *SHAPE.split(), "--max-update", 41)
    assert [step["num_updates"] for step in logged(resumed, "train_inner")] == [41]


def test_the_exported_model_writes_what_its_checkpoint_does(tmp_path):
    shutil.copy(VERSION_1 / "checkpoint.pt", tmp_path / "checkpoint_best.pt")
    prince("export", tmp_path, "--out", tmp_path / "again")
    (tmp_path / "facts.txt").write_text("Italy | capital | Rome\n")
    flags = ("--no-guard", "--beam", 1, "--precision", "float32", "--json")
    stored, again = (
        json.loads(prince("verbalize", tmp_path / "facts.txt", "--model", folder, *flags).stdout)
        for folder in (VERSION_1 / "exported", tmp_path / "again")
    )
    assert stored == again
    assert stored["method"] == "model"


def test_a_model_that_keeps_one_precision_names_it(tmp_path):
    model = shutil.copytree(VERSION_1 / "exported", tmp_path / "model", ignore=shutil.ignore_patterns("int8"))
    assert "--precision float32" in refusal("verbalize", "-", "--model", model, stdin="Italy | capital | Rome\n")
