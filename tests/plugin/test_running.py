"""What stands around a run: its folder, its signals, its threads, and the other ways to start one."""

import json
import re
import shutil
import signal
import subprocess
import sys

import pytest

from commands import ROOT, environment, prince, refusal, run
from fairseq_commands import SAMPLE, fairseq, message, recipe, train, train_arguments
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.errors import PrinceError

RELEASED = ROOT / "tests" / "released" / "1"


def test_a_second_run_is_kept_out_until_the_first_is_killed(sample_pairs, tmp_path):
    command, variables = train_arguments("data_to_text", sample_pairs, tmp_path, "--save-interval", 9999)
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as first:
        next(line for line in first.stdout if "train_inner" in line)
        assert "in use by another run" in message(train("data_to_text", sample_pairs, tmp_path, status=2))
        first.terminate()  # The fork server makes this a kill.
        first.stdout.read()
    train("data_to_text", sample_pairs, tmp_path, "--max-update", 1)


@pytest.mark.one_route
def test_a_recipe_saves_when_it_is_told_to_stop(sample_pairs, tmp_path):
    command = ["bash", ROOT / "examples" / "finetune.sh", sample_pairs, tmp_path, "--log-interval", "1"]
    variables = environment(ARCH="prince_tiny", METRIC="loss", BATCH=2, DEVICE="cpu")
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as running:
        next(line for line in running.stdout if "train_inner" in line)
        running.terminate()
        running.stdout.read()
    assert running.returncode == 128 + signal.SIGTERM
    reached = int(re.search(r"stopped after update (\d+)", (tmp_path / "train.log").read_text())[1])
    assert read_checkpoint(tmp_path / "checkpoint_last.pt")["optimizer_history"][-1]["num_updates"] == reached


def test_a_run_is_not_resumed_on_other_texts(sample_pairs, sample_model, tmp_path):
    facts = shutil.copytree(sample_pairs.parent / "triples", tmp_path / "facts")
    lines = (facts / "train.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    (facts / "train.jsonl").write_text("".join(reversed(lines)), encoding="utf-8")
    prince("prepare", facts, "--vocab", sample_pairs, "--out", tmp_path / "pairs")
    shutil.copy(sample_model, tmp_path)
    assert "on other data" in message(train("data_to_text", tmp_path / "pairs", tmp_path, status=2))
    assert "name of a setting" in message(train("data_to_text", sample_pairs, tmp_path / "a${b}", status=2))


def test_decoding_prints_no_configuration(sample_pairs, sample_model):
    flags = ("--task", "prince_data_to_text", "--path", sample_model, "--max-len-b", 4, "--beam", 1)
    result = fairseq("generate", sample_pairs, *flags)
    assert max(map(len, result.stdout.splitlines())) < 1000 and "DEBUG" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("most", "cores", "busy", "threads"), [(2, 2, 0.1, 2), (2, 2, 0.6, 1), (2, 2, 2, 1), (2, 64, 9, 2), (8, 8, 3, 5)]
)
def test_training_takes_only_the_cores_that_are_free(build, most, cores, busy, threads):
    from prince_fairseq.plugin.threads import thread_count

    assert thread_count(most, cores, busy) == threads


@pytest.mark.one_route
def test_hydra_starts_from_a_checkpoint(sample_pairs, sample_model, tmp_path):
    names = {"task": "prince_data_to_text", "model": "prince_tiny", "criterion": "prince_cross_entropy"}
    config = {group: {"_name": name} for group, name in {**names, "optimizer": "adam", "lr_scheduler": "fixed"}.items()}
    config["task"]["data"] = str(sample_pairs)
    config["common"] = {"cpu": True, "user_dir": str(ROOT / "prince_fairseq")}
    config["optimization"], config["dataset"] = {"lr": [1e-9], "max_update": 1}, {"batch_size": 2, "num_workers": 0}
    config["checkpoint"] = {"finetune_from_model": str(sample_model), "save_dir": str(tmp_path / "out")}
    config["distributed_training"] = {"distributed_world_size": 1}
    (tmp_path / "run.yaml").write_text(f"# @package _group_\n{json.dumps(config)}")
    run("fairseq-hydra-train", "--config-dir", tmp_path, "--config-name", "run", cwd=tmp_path)
    start, end = (read_checkpoint(path)["model"] for path in (sample_model, tmp_path / "out" / "checkpoint_last.pt"))
    assert max((start[name] - end[name]).abs().max() for name in start) < 1e-6
    prince("export", tmp_path / "out", "--out", tmp_path / "model")


def test_the_hub_interface_names_the_right_call(build, sample_pairs, sample_model):
    from fairseq.models.bart import BARTModel

    with pytest.raises(PrinceError, match="Verbalizer"):
        BARTModel.from_pretrained(str(sample_model.parent), sample_model.name, str(sample_pairs))


def test_files_that_are_cut_short_are_refused(tmp_path):
    data, model = (shutil.copytree(RELEASED / name, tmp_path / name) for name in ("binarized", "exported"))
    for path in (data / "dict.txt", model / "ctranslate2" / "int8" / "vmap.txt"):
        path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-2]))
    assert "dict.txt" in message(recipe("pretrain.sh", data, tmp_path / "out", OBJECTIVE="bart", status=2))
    assert "dict.txt" in refusal("preview", data)
    assert "cut short" in refusal("verbalize", SAMPLE / "triples", "--model", model, "--shortlist")


@pytest.mark.parametrize("command", ["export", "import"])
def test_a_full_disk_gets_one_message_and_leaves_nothing(tmp_path, command):
    limited = ["bash", "-c", 'ulimit -f 20 && exec "$@"', "bash", sys.executable, "-m", "prince_fairseq"]
    source = RELEASED / ("checkpoint.pt" if command == "export" else "exported")
    assert "File too large" in message(run(*limited, command, source, "--out", tmp_path / "out", status=2))
    assert not list(tmp_path.iterdir())


def test_tokens_added_to_a_bart_are_left_out_with_a_notice(tmp_path):
    transformers = pytest.importorskip("transformers")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "a", "b", "ab", "<mask>"]
    sizes = {
        f"{side}_{name}": 2 for side in ("encoder", "decoder") for name in ("layers", "attention_heads", "ffn_dim")
    }
    config = transformers.BartConfig(vocab_size=len(pieces) + 1, d_model=4, **sizes)
    transformers.BartForConditionalGeneration(config).save_pretrained(tmp_path / "bart")
    model = {"vocab": {piece: token for token, piece in enumerate(pieces)}, "merges": [["a", "b"]]}
    tokenizer = {"model": model, "added_tokens": [{"content": "<row>", "id": len(pieces)}]}
    (tmp_path / "bart" / "tokenizer.json").write_text(json.dumps(tokenizer))
    assert "'<row>'" in prince("import", tmp_path / "bart", "--out", tmp_path / "out").stderr
    assert len(read_checkpoint(tmp_path / "out" / "model.pt")["model"]["encoder.embed_tokens.weight"]) == len(pieces)
