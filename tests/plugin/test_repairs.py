"""The repairs that no other test would miss. Each probe must also fail on fairseq without that repair."""

import sys

import pytest
import torch

from commands import run
from fairseq_commands import logged, recipe, train

PROBES = {
    "keep_last_batch": """
batches = data_utils.batch_by_size(numpy.arange(13), lambda _: 1, max_sentences=99, required_batch_size_multiple=8)
assert sum(map(len, batches)) == 13""",
    "unshare_transformer_defaults": """
TransformerConfig().encoder.layers = 99
assert TransformerConfig().encoder.layers != 99""",
    "keep_bf16_off_tpus": """
assert not options.parse_args_and_arch(options.get_generation_parser(), ["data", "--bf16"]).tpu""",
    "load_safely": """
flags = argparse.Namespace(count=numpy.int64(3), counts=numpy.arange(4), mean=numpy.float64(1))
torch.save({"optimizer_history": [{"best_loss": 0}], "extra_state": {"flags": flags}}, sys.argv[1])
assert checkpoint_utils.load_checkpoint_to_cpu(sys.argv[1])["extra_state"]["flags"].count == 3""",
    "save_atomically": """
pathlib.Path(sys.argv[1]).write_text("old")
pathlib.Path(sys.argv[1] + "new").write_text("new")
with open(sys.argv[1]) as reader:
    PathManager.copy(sys.argv[1] + "new", sys.argv[1], overwrite=True)
    assert reader.read() == "old" and pathlib.Path(sys.argv[1]).read_text() == "new" """,
    "write_utf8": """
print("Łódź")""",
}
RUNNER = """
import argparse, pathlib, sys, numpy, torch
from fairseq import checkpoint_utils, options
from fairseq.data import data_utils
from fairseq.file_io import PathManager
from fairseq.models.transformer import TransformerConfig
if sys.argv[2] == "repaired":
    import prince_fairseq
for name, probe in {probes!a}.items():
    try:
        exec(probe)
    except Exception:
        print("failed", name)
"""


def failures(tmp_path, state):
    script = RUNNER.format(probes=PROBES)
    output = run(sys.executable, "-c", script, tmp_path / "probe.pt", state, PYTHONIOENCODING="ascii").stdout
    return {line.split()[1] for line in output.splitlines() if line.startswith("failed")}


def test_each_probe_fails_without_its_repair_and_passes_with_it(tmp_path):
    assert failures(tmp_path, "stock") >= PROBES.keys() - {"keep_last_batch"}  # Only the PyPI rebuilds drop a batch.
    assert failures(tmp_path, "repaired") == set()


def test_bf16_trains_on_a_cpu(sample_pairs, tmp_path):
    steps = logged(train("data_to_text", sample_pairs, tmp_path, "--bf16", "--max-update", 6), "train_inner")
    assert steps[-1]["loss"] < steps[0]["loss"] - 0.5


def test_fairseqs_own_denoising_task_reads_our_data(sample_corpus, tmp_path):
    run = recipe("pretrain.sh", sample_corpus, tmp_path, "--log-format", "json", OBJECTIVE="bart")
    assert "task: DenoisingTask" in run.stdout
    assert logged(run, "valid")[-1]["valid_num_updates"] == 2


@pytest.mark.gpu
class TestOnGpu:
    @pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
    def test_training_lowers_the_loss(self, sample_pairs, tmp_path, precision):
        settings = {"DEVICE": "cuda", "PROCESSES": 1, "PRECISION": precision, "UPDATES": 30, "LR": 1e-3}
        result = recipe("finetune.sh", sample_pairs, tmp_path, "--log-format", "json", METRIC="bleu", **settings)
        assert logged(result, "valid")[-1]["valid_loss"] < logged(result, "valid")[0]["valid_loss"]

    @pytest.mark.slow
    def test_prince_large_fits_16_gb(self, sample_corpus, bart_vocabulary, tmp_path):
        corpus = sample_corpus.parent / "corpus"
        run(
            sys.executable,
            "-m",
            "prince_fairseq",
            "binarize",
            corpus,
            "--vocab",
            bart_vocabulary,
            "--out",
            tmp_path / "data",
        )
        flags = ("--checkpoint-activations", "--no-save", "--log-format", "json", "--log-interval", 1)
        settings = {"DEVICE": "cuda", "PROCESSES": 1, "ARCH": "prince_large", "UPDATE_TOKENS": 2048, "UPDATES": 3}
        steps = logged(recipe("pretrain.sh", tmp_path / "data", tmp_path, *flags, **settings), "train_inner")
        assert torch.cuda.get_device_properties(0).total_memory / 2**30 - min(step["gb_free"] for step in steps) < 15
