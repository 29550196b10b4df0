"""Low-rank adapters: training them, and all that takes one."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from commands import prince, refusal, run
from prince_fairseq import Verbalizer
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.vocabulary import load_vocabulary
from prince_fairseq.training.run_folder import RunFolder

FACTS = [[("lakes 77", "of", "Orvale")], [("Chad", "capital", "Abc"), ("Chad", "currency", "Xyz")]]
LEARNING = {"metric": "last", "save_every": 0, "adapter_lr": 2e-2}


def texts(model):
    return [one.text for one in Verbalizer(model, guard=False, beam=1, precision="float32").stream(FACTS)]


def test_an_adapter_is_the_model_of_its_run_wherever_a_model_is_taken(train, base):
    shutil.copytree(base, "base")
    trained = train("lakes.jsonl", "run", start="base", adapter=4, updates=12, settings=LEARNING, stop_after="export")
    assert texts(trained.adapter) == texts(trained.model) != texts("base")

    state = read_checkpoint(Path("run/training/checkpoint_last.pt"))["model"]
    start, merged = (load_file(Path(folder, "model.safetensors")) for folder in ("base", trained.model))
    layer = "decoder.layers.1.encoder_attn.v_proj"
    assert {weight.dtype for weight in load_file(trained.adapter / "adapter.safetensors").values()} == {torch.float16}
    change = state[f"{layer}.lora_b"].half().float() @ state[f"{layer}.lora_a"].half().float()
    assert state[f"{layer}.weight"].equal(start[f"model.{layer}.weight"]) and change.abs().max() > 0.01
    torch.testing.assert_close(merged[f"model.{layer}.weight"], start[f"model.{layer}.weight"] + change)

    without_torch = (
        "import sys; sys.modules['torch'] = None; from prince_fairseq.cli.main import main; sys.exit(main())"
    )
    for command in (
        ["export", "run/adapter", "--out", "whole"],
        ["verbalize", "lakes.jsonl", "--model", "run/adapter"],
    ):
        run(sys.executable, "-c", without_torch, *command, cwd=Path.cwd())
    assert Path("whole/model.safetensors").read_bytes() == (trained.model / "model.safetensors").read_bytes()
    assert load_vocabulary(trained.adapter).hash == load_vocabulary(base).hash

    still = {**LEARNING, "lr": 0, "adapter_lr": 0}
    for name, rank in (("further", 4), ("full", None)):
        flags = {"adapter": rank, "settings": still, "stop_after": "export", "updates": 1}
        later = train("boats.jsonl", name, start=trained.adapter, **flags)
        torch.testing.assert_close(load_file(later.model / "model.safetensors"), merged)
    with pytest.raises(PrinceError, match="has rank 4"):
        train("boats.jsonl", "other", start=trained.adapter, adapter=2)

    shutil.copy(trained.model / "model.safetensors", "base")
    assert "differs from the one" in refusal(
        "train", "boats.jsonl", "--from", "run/adapter", "--out", "no", cwd=Path.cwd()
    )
    assert "differs from the one" in refusal("export", "run/adapter", "--out", "no", cwd=Path.cwd())
    assert not Path("no").exists()


def test_a_run_from_a_checkpoint_keeps_the_base_that_its_adapter_needs(train, sample_model):
    train("lakes.jsonl", "run", start=sample_model, adapter=1, settings=LEARNING, stop_after="export")
    Path("run").rename("moved")
    assert json.loads(Path("moved/adapter/manifest.json").read_text())["settings"]["base_model"] == "../base"
    assert texts("moved/adapter") == texts("moved/model")
    for rank in (1, 2):  # The first goes on with the checkpoint's adapter, and the second starts from it merged.
        start, still = "moved/training/checkpoint_last.pt", {**LEARNING, "adapter_lr": 0}
        later = train("boats.jsonl", f"rank-{rank}", start=start, adapter=rank, settings=still, stop_after="export")
        weights = (load_file(Path(one, "model.safetensors")) for one in (later.model, "moved/model"))
        torch.testing.assert_close(*weights, rtol=0, atol=1e-5 if rank == 1 else 1e-4)  # An adapter holds float16.
    Path("moved/adapter/adapter.safetensors").write_bytes(b"cut")
    with pytest.raises(PrinceError, match="damaged"):
        texts("moved/adapter")


def test_a_released_adapter_and_run_open(tmp_path):
    released = Path(__file__).parent.parent / "released" / "1"
    flags = ("--no-guard", "--beam", 1, "--precision", "float32", "--model", released / "adapter")
    assert RunFolder(released / "run", tmp_path).stored["adapter"] == 1
    assert prince("verbalize", "-", *flags, stdin="Italy | capital | Rome\n", XDG_CACHE_HOME=tmp_path).stdout.strip()
