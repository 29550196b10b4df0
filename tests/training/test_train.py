"""`prince train`, from the command line and from Python."""

import functools
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import torch

from commands import ROOT, environment, prince, refusal
from fairseq_commands import SAMPLE, quick_path
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.store.atomic import lock_folder
from prince_fairseq.training.machine import Machine
from prince_fairseq.training.recipe import SHIPPED, read_recipe


def updates_in(path):
    return read_checkpoint(Path(path))["optimizer_history"][-1]["num_updates"]


def test_one_command_takes_a_table_to_a_scored_model(base, tmp_path):
    rows = "".join(f"Mere {n},{n + 3} m,Mere {n} is {n + 3} m deep.\n" for n in range(12))
    (tmp_path / "lakes.csv").write_text(f"name,depth,text\n{rows}")
    command = ["train", "lakes.csv", "--subject", "name", "--from", base, "--out", "run:1", "--set", "epochs=4"]
    planned = prince(*command, "--dry-run", cwd=tmp_path).stdout
    assert not (tmp_path / "run:1").exists()
    result = prince(*command, cwd=tmp_path, PATH=quick_path())

    assert f"+ {planned}" in result.stderr and "--max-update 4" in planned and "protocol sacrebleu" in planned
    assert len(result.stdout + result.stderr) < 8000
    assert re.search(r"update 3/4, \d+:\d+ left, loss \d.*validation BLEU", result.stderr)
    assert re.search(r"validation after update 4: loss .*BLEU .*\n    \S", result.stderr)
    assert re.search(r"On the test split .*protocol sacrebleu.*: BLEU [\d.]+, SER", result.stdout)
    log = (tmp_path / "run:1" / "training" / "train.log").read_text()
    assert "num_updates=4" in log and not re.search(r"'common': |DEBUG|Linear\(", log)
    assert list((tmp_path / "run:1" / "tensorboard" / "valid").iterdir())
    assert "Mere 40" in prince("verbalize", "-", "--model", tmp_path / "run:1", stdin="Mere 40 | depth | 9 m\n").stdout
    again = prince(*command, "--json", cwd=tmp_path)
    assert "has finished" in again.stderr and json.loads(again.stdout)["scores"]["entries"]["all"] == 1


def test_a_folder_keeps_to_its_run(train, base, sample_model):
    first = train("lakes.jsonl", "run", start=base, stop_after="export")
    before = {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}
    for cause, other in {
        "on other data": {"data": "boats.jsonl"},
        "differ in order": {"prepare": {"order": "tree"}},
        "holds a run from": {"start": sample_model},
        "--adapter was not given": {"adapter": 2},
        "finished run whose updates": {"updates": 1},
        "lies where": {"start": "run"},
        "finished run whose lr": {"settings": {"metric": "loss", "save_every": 0, "lr": 0.5}},
    }.items():
        with pytest.raises(PrinceError, match=cause):
            train(**{"data": "lakes.jsonl", "out": "run", "start": base, **other})
    assert before == {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}
    Path("run/.lock").touch()
    with lock_folder(Path("run/.lock")), pytest.raises(PrinceError, match="in use"):
        train("lakes.jsonl", "run", start=base)
    train("lakes.jsonl", "run", start=base, updates=3, settings={"metric": "last"}, stop_after="export")
    assert json.loads((first.model / "manifest.json").read_text())["counts"]["updates"] == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data": "two.jsonl"}, "too few"),
        ({"data": "bare.jsonl"}, "with a text"),
        ({"out": "run${x}"}, "name of a setting"),
        ({"out": "."}, "its model was not made"),
        ({"start": "nowhere"}, "no such folder"),
        ({"start": None, "vocab": "anything"}, "names no weights"),
        ({"shots": 17}, "has 16 inputs"),
        ({"mix": [("boats.jsonl", 0)]}, "out of range"),
        ({"mix": [("bare.jsonl", 1)]}, "no texts"),
        ({"adapter": 0}, "not a rank"),
        ({"recipe": "quick"}, "no such recipe"),
        ({"recipe": "lakes.jsonl"}, "Model it on"),
        ({"settings": {"rate": 1}}, "'rate'"),
        ({"settings": {"batch": 0}}, "1 or more"),
        ({"precision": "fp16", "device": "cpu"}, "needs a GPU"),
    ],
)
def test_bad_input_is_refused_before_any_training(train, base, options, cause):
    Path("two.jsonl").write_text("".join(Path("lakes.jsonl").read_text().splitlines(keepends=True)[:2]))
    Path("bare.jsonl").write_text('{"triples": [["a", "b", "c"]]}\n' * 9)
    Path("model").mkdir()
    before = set(Path().iterdir())
    with pytest.raises(PrinceError, match=re.escape(cause)):
        train(**{"data": "lakes.jsonl", "out": "run", "start": base, **options})
    assert set(Path().iterdir()) == before


def test_a_rerun_never_hands_back_what_is_out_of_date(train, sample_model):
    rows = Path("lakes.jsonl").read_text().splitlines(keepends=True)
    Path("data").mkdir()
    for split, part in {"train": rows[:9], "dev": rows[9:12], "test": rows[12:]}.items():
        Path(f"data/{split}.jsonl").write_text("".join(part))
    shutil.copy(sample_model, "start.pt")
    again = functools.partial(train, "data", "run", start="start.pt", updates=None)
    short = {"epochs": 2, "metric": "loss"}
    assert again(settings=short).scores["entries"]["all"] == 8
    Path("data/test.jsonl").write_text(rows[-1])
    assert again(settings=short).scores["entries"]["all"] == 1
    with pytest.raises(PrinceError, match="finished run"):
        again(settings={"metric": "loss", "lr": 0.1}, updates=2)
    shutil.copy("run/training/checkpoint_last.pt", "start.pt")
    with pytest.raises(PrinceError, match="from other weights"):
        again(settings=short)


@pytest.mark.parametrize("own", ["model/notes.txt", "texts.txt", "start/model.pt"])
def test_a_users_files_are_never_replaced(train, base, sample_pairs, own):
    shutil.copytree(sample_pairs, "work/pairs")
    Path("work", own).parent.mkdir(exist_ok=True)
    Path("work", own).write_text("mine")
    with pytest.raises(PrinceError, match="was not made by"):
        train("work/pairs", "work", start=base)
    assert Path("work", own).read_text() == "mine"


def test_fairseqs_refusal_is_the_one_message(base, sample_pairs, tmp_path):
    said = refusal("train", sample_pairs, "--from", base, "--out", tmp_path, "--", "--bogus", PATH=quick_path())
    assert "unrecognized arguments: --bogus" in said


def test_a_corpus_is_pre_trained_and_then_fine_tuned(train):
    prince("align", SAMPLE / "wikipedia.xml", "--out", "corpus", "--workers", 1, cwd=Path.cwd())
    vocab = ROOT / "tests" / "released" / "1" / "binarized"
    pretrained = train("corpus", "pre", vocab=vocab, fairseq_flags=["--arch", "prince_tiny", "--target", "sentence"])
    assert pretrained.scores["all"]["loss"] > 0
    assert "--target sentence" in (pretrained.model / "README.md").read_text()
    tuned = train("lakes.jsonl", "run", start="pre", recipe="graph-to-text", stop_after="training")
    assert "prince_lamb" in tuned.command and updates_in("run/training/checkpoint_last.pt") == 2
    assert ">>" in next(read_examples(Path("run/pairs"), "train")).targets[0]


def test_shots_mixtures_and_averages(train, base):
    from prince_fairseq.plugin.pair_dataset import PairDataset

    settings = {"metric": "loss", "save_every": 1, "average": 2, "lr": 1e-2}
    mix = [("boats.jsonl", 1.5), ("lakes.jsonl", 0.25)]
    trained = train("lakes.jsonl", "run", start=base, shots=4, mix=mix, updates=3, settings=settings)

    examples = list(read_examples(Path("run/pairs"), "train"))
    held_out = {example.source for split in ("valid", "test") for example in read_examples(Path("run/pairs"), split)}
    assert len(examples) == 4 + 20 + 16 and held_out.isdisjoint(example.source for example in examples)
    dataset, seen = PairDataset(Path("run/pairs"), "train", with_plans=False, shuffle_seed=1), set()
    for epoch in range(1, 5):
        dataset.set_epoch(epoch)
        drawn = dataset.ordered_indices().tolist()
        assert Counter(0 if n < 4 else 1 if n < 24 else 2 for n in drawn) == {0: 4, 1: 6, 2: 1}
        seen.update(drawn)
    assert seen >= set(range(24))

    from safetensors.torch import load_file

    name = "encoder.layers.0.fc1.weight"
    first, second = (read_checkpoint(path)["model"][name] for path in Path("run/training").glob("checkpoint.best_*"))
    assert not first.equal(second)
    torch.testing.assert_close(load_file(trained.model / "model.safetensors")[f"model.{name}"], (first + second) / 2)


def test_a_smaller_few_shot_subset_is_part_of_a_larger(sample_pairs, tmp_path):
    from prince_fairseq.prepare.mixing import remix

    def subset(shots, seed):
        remix(sample_pairs, out := tmp_path / f"{shots}-{seed}", shots=shots, mix=[], seed=seed)
        assert not (out / "wordings.json").exists()
        return {example.id for example in read_examples(out, "train")}

    few, more, other = subset(5, 1), subset(20, 1), subset(5, 2)
    assert len(few) == 5 and few < more and few != other


@pytest.mark.parametrize(("number", "whom"), [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)])
def test_a_stopped_run_saves_and_the_same_command_resumes(sample_pairs, sample_model, tmp_path, number, whom):
    command = ["train", sample_pairs, "--from", sample_model, "--out", tmp_path, "--precision", "fp32"]
    command += ["--set", "save_every=0", "--set", "metric=loss", "--set", "batch=2", "--stop-after", "training"]
    arguments = [sys.executable, "-m", "prince_fairseq", *map(str, command), "--updates", "150"]
    with subprocess.Popen(
        arguments, env=environment(), stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        next(line for line in run.stderr if line.startswith("update "))
        whom(run.pid, number)
        said = run.stderr.read()
    assert run.returncode == 130 and "Traceback" not in said
    reached = int(re.search(r"stopped after update (\d+)\. It is saved", said)[1])
    assert updates_in(tmp_path / "training" / "checkpoint_last.pt") == reached < 150
    assert f"@ {reached} updates" in prince(*command, "--updates", reached + 1, PATH=quick_path()).stderr


def test_every_shipped_recipe_reads_and_a_copy_can_be_edited(tmp_path):
    assert {read_recipe(name, "fine_tuning", {}).lr for name in SHIPPED} == {1e-4, 2e-4, 3e-5, 1.65e-4}
    (tmp_path / "mine.yaml").write_text(prince("train", "--show-recipe", "prince").stdout.replace("125000", "7"))
    recipe = read_recipe(tmp_path / "mine.yaml", "pre_training", {"lr": "1e-5"})
    assert (recipe.updates, recipe.lr) == (7, 1e-5)
    script = (ROOT / "examples" / "pretrain.sh").read_text()
    assert set(shlex.split(recipe.fairseq)) <= set(shlex.split(script, comments=True))


@pytest.mark.parametrize(("processes", "split"), [(1, (2048, 8)), (3, (1820, 3)), (8, (2048, 1)), (16, (1024, 1))])
def test_an_update_is_as_large_on_any_number_of_devices(processes, split):
    assert Machine(processes=processes).split_update(16384, 2048) == split
