"""Resuming, kills, full disks and hostile checkpoints, in one process and in two."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from commands import ROOT, environment, run
from fairseq_commands import fairseq, logged, message, recipe, train, train_arguments
from prince_fairseq.checkpoint.reading import read_checkpoint

# bf16 is slow on processors that must emulate it.
NARROW = ["--encoder-embed-dim", 32, "--decoder-embed-dim", 32, "--encoder-layers", 1, "--decoder-layers", 1]


def weights(folder):
    return read_checkpoint(folder / "checkpoint_last.pt")["model"]


def updates(folder):
    return read_checkpoint(folder / "checkpoint_last.pt")["optimizer_history"][-1]["num_updates"]


@pytest.mark.parametrize(
    ("task", "data", "flags"),
    [
        ("denoising", "sample_corpus", ["--num-workers", 1, "--batch-size", 64]),
        ("data_to_text", "sample_pairs", []),
        ("data_to_text", "sample_pairs", ["--bf16", "--lr", 3e-5, *NARROW]),
    ],
)
def test_a_run_stopped_in_epoch_2_resumes_bit_for_bit(request, tmp_path, task, data, flags):
    data = request.getfixturevalue(data)
    flags = (*flags, "--max-epoch", 3, "--save-interval", 3, "--disable-validation")
    whole = train(task, data, tmp_path / "whole", *flags)
    stop = [step["num_updates"] for step in logged(whole, "train_inner") if step["epoch"] == 2][1]
    train(task, data, tmp_path / "parts", *flags, "--max-update", int(stop))
    assert read_checkpoint(tmp_path / "parts/checkpoint_last.pt")["extra_state"]["train_iterator"]["epoch"] == 2
    train(task, data, tmp_path / "parts", *flags)
    torch.testing.assert_close(weights(tmp_path / "parts"), weights(tmp_path / "whole"), atol=0, rtol=0)


def test_noise_differs_between_epochs_with_data_workers(sample_corpus, tmp_path):
    frozen = ("--lr", 0, "--dropout", 0, "--max-epoch", 2, "--batch-size", 96, "--no-save")
    runs = [train("denoising", sample_corpus, tmp_path, *frozen, "--num-workers", workers) for workers in (2, 0)]
    with_workers, without = ([epoch["train_entity_later_loss"] for epoch in logged(run, "train")] for run in runs)
    assert with_workers[0] != with_workers[1]
    assert with_workers == without
    assert len({check["valid_entity_later_loss"] for check in logged(runs[0], "valid")}) == 1


def test_a_finished_run_is_not_trained_further(sample_pairs, tmp_path):
    for _ in range(2):
        recipe("finetune.sh", sample_pairs, tmp_path)
    assert updates(tmp_path) == 2


def test_patience_survives_a_resume(sample_pairs, tmp_path):
    flags = ("--lr", 0, "--patience", 3, "--save-interval-updates", 1)
    for limit, reached in ((2, 2), (99, 4), (99, 4)):
        train("data_to_text", sample_pairs, tmp_path, *flags, "--max-update", limit)
        assert updates(tmp_path) == reached


def test_a_resume_refuses_another_run_but_takes_another_batch_size(sample_corpus, sample_pairs, tmp_path):
    train("denoising", sample_corpus, tmp_path, "--max-update", 3)
    assert "--task was prince_denoising" in message(train("data_to_text", sample_pairs, tmp_path, status=2))
    other_noise = train("denoising", sample_corpus, tmp_path, "--decoder-noise", "none", status=2)
    assert "--decoder-noise was entity, not none" in message(other_noise)
    assert "starts again" in train("denoising", sample_corpus, tmp_path, "--max-update", 4, "--batch-size", 96).stdout


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.001)


@pytest.mark.one_route
def test_twenty_kills_at_random_moments_lose_no_checkpoint(sample_pairs, tmp_path):
    # With a save after every update of two examples, most moments fall inside a save.
    flags = ("--batch-size", 2, "--save-interval-updates", 1, "--keep-interval-updates", 1, "--disable-validation")
    folder, draw, reached = tmp_path / "killed", random.Random(0), 0
    command, settings = train_arguments("data_to_text", sample_pairs, folder, *flags)
    for _ in range(20):
        process = subprocess.Popen(command, cwd=ROOT, env=settings, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert any(b"Saved checkpoint" in line for line in process.stdout)
        time.sleep(draw.uniform(0, 0.12))
        process.terminate()  # The fork server's client passes this on as SIGKILL.
        process.communicate()
        for path in folder.glob("*.pt"):
            read_checkpoint(path)
        assert updates(folder) > reached
        reached = updates(folder)
    train("data_to_text", sample_pairs, folder, *flags, "--max-update", reached + 1)
    train("data_to_text", sample_pairs, tmp_path / "whole", *flags[:2], "--max-update", reached + 1)
    torch.testing.assert_close(weights(folder), weights(tmp_path / "whole"), atol=0, rtol=0)


def test_a_full_disk_leaves_the_last_checkpoint(sample_pairs, tmp_path):
    train("data_to_text", sample_pairs, tmp_path, "--max-update", 1)
    command, _ = train_arguments("data_to_text", sample_pairs, tmp_path, "--max-update", 2)
    # A file size limit fails writes as a full disk does.
    full = run("bash", "-c", 'ulimit -f 2000 && exec "$@"', "bash", *command, status=2)
    assert "could not be saved (File too large)" in message(full)
    assert updates(tmp_path) == 1
    assert not list(tmp_path.glob(".*.partial-*"))
    train("data_to_text", sample_pairs, tmp_path, "--max-update", 2)
    assert updates(tmp_path) == 2


@pytest.mark.parametrize("path", [[], ["--plain-path"]])
def test_a_non_finite_loss_stops_the_run(sample_pairs, tmp_path, path):
    train("data_to_text", sample_pairs, tmp_path, "--max-update", 1)
    flags = (
        "--max-update",
        9,
        "--lr",
        1e30,
        "--reset-lr-scheduler",
        "--save-interval",
        9,
        "--disable-validation",
        *path,
    )
    assert "not finite" in message(train("data_to_text", sample_pairs, tmp_path, *flags, status=2))
    assert updates(tmp_path) == 1
    assert not (tmp_path / "crash.pt").exists()


class Foreign:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return Path.touch, (self.marker,)


def test_a_foreign_pickled_object_is_refused_without_running(sample_pairs, sample_model, tmp_path):
    path, marker = tmp_path / "foreign.pt", tmp_path / "ran"
    torch.save({**read_checkpoint(sample_model), "extra": Foreign(marker)}, path)
    reading = (sample_pairs, "--task", "prince_data_to_text", "--path", path, "--batch-size", 1)
    runs = [
        train("data_to_text", sample_pairs, tmp_path, "--finetune-from-model", path, status=2),
        *(fairseq(command, *reading, status=2, stdin="") for command in ("generate", "validate", "interactive")),
        run(sys.executable, "-m", "prince_fairseq", "import", path, "--out", tmp_path / "out", status=2),
    ]
    assert all("foreign.pt: holds a pickled" in message(each) for each in runs)
    assert not marker.exists()


def test_a_truncated_checkpoint_is_refused(sample_pairs, sample_model, tmp_path):
    (tmp_path / "checkpoint_last.pt").write_bytes(sample_model.read_bytes()[:100_000])
    assert "damaged" in message(train("data_to_text", sample_pairs, tmp_path, status=2))


def children_of(pid):
    return [
        int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]


@pytest.mark.one_route
@pytest.mark.skipif(sys.platform != "linux", reason="finds torchrun's processes in /proc")
def test_two_processes_match_one_and_resume_exactly_after_a_kill(sample_corpus, tmp_path):
    flags = ("--dropout", 0, "--max-update", 14, "--adam-eps", 1e-4, "--lr", 2e-4, "--save-interval-updates", 4)

    def torchrun(folder):
        command, _ = train_arguments("denoising", sample_corpus, folder, *flags)
        return ["torchrun", "--standalone", "--nproc-per-node", "2", "--no-python", *command]

    train("denoising", sample_corpus, tmp_path / "one", *flags, "--update-freq", 2)
    run(*torchrun(tmp_path / "two"))
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), atol=1e-5, rtol=0)

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(torchrun(tmp_path / "killed"), cwd=ROOT, env=environment(), **quiet)
    wait_for((tmp_path / "killed" / "checkpoint_last.pt").exists, process)
    os.kill(max(children_of(process.pid)), signal.SIGKILL)
    assert process.wait(timeout=300) != 0
    assert updates(tmp_path / "killed") < 14
    run(*torchrun(tmp_path / "killed"))
    torch.testing.assert_close(weights(tmp_path / "killed"), weights(tmp_path / "two"), atol=0, rtol=0)

    # One process takes over from two at the same place in the data.
    for name in ("one", "two"):
        train("denoising", sample_corpus, tmp_path / name, *flags, "--update-freq", 2, "--max-update", 16)
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), atol=1e-5, rtol=0)


@pytest.mark.one_route
def test_the_recipe_keeps_the_batch_for_any_number_of_processes(sample_pairs, tmp_path):
    flags = ("--log-format", "json", "--log-interval", 1, "--dropout", 0)
    one = recipe("finetune.sh", sample_pairs, tmp_path / "one", *flags, MAX_BATCH=3, METRIC="bleu")
    # torchrun's processes have to be its own children, so this run goes around the fork server.
    real = {"PATH": environment()["PATH"], "PROCESSES": 2, "METRIC": "bleu"}
    two = recipe("finetune.sh", sample_pairs, tmp_path / "two", *flags, MAX_BATCH=3, **real)
    for tag, keys in {"train_inner": ("bsz", "loss"), "valid": ("valid_loss", "valid_bleu")}.items():
        values = [[record[key] for record in logged(each, tag) for key in keys] for each in (one, two)]
        assert values[0] == pytest.approx(values[1], abs=0.002)
    assert logged(two, "train_inner")[0]["bsz"] == 8


@pytest.mark.one_route
def test_messages_reach_the_user_from_under_torchrun(sample_corpus, tmp_path):
    run = recipe("finetune.sh", sample_corpus, tmp_path, PATH=environment()["PATH"], PROCESSES=2, status=1)
    assert "fairseq-train: error: " in run.stderr
