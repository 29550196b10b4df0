"""The tuned path against the plain one, which runs fairseq's own layers, loss and Adam."""

import pytest
import torch

from commands import prince
from fairseq_commands import logged, train

NO_DROPOUT = ("--dropout", 0, "--label-smoothing", 0.1)
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


@pytest.fixture(scope="module")
def two_decoder_pairs(tmp_path_factory, sample_pairs):
    folder = tmp_path_factory.mktemp("two") / "pairs"
    prince(
        "prepare", sample_pairs.parent / "triples", "--vocab", sample_pairs, "--out", folder, "--plan", "two-decoders"
    )
    return folder


@pytest.fixture
def small_chunks(build, monkeypatch):
    """Sends `prince_tiny` through the chunks, blocks and kernel that only larger models would reach."""
    from prince_fairseq.plugin.tuned import linear, loss

    monkeypatch.setattr(loss, "CHUNK_TOKENS", 50)
    monkeypatch.setattr(loss, "CPU_BLOCK_SYMBOLS", 96)
    monkeypatch.setattr(linear, "_FEWEST_OPERATIONS", 0)
    monkeypatch.setattr(linear, "_ONEDNN_IS_FASTER", hasattr(torch.ops.mkldnn, "_linear_pointwise"))


def one_step(build, task, data, *flags, device="cpu", dtype=torch.float32, scale=1.0):
    """The log and the gradients of one batch, both for each target token as in training."""
    from fairseq.utils import apply_to_sample

    task, model, criterion = build(task, data, *flags)
    with torch.no_grad():  # Fresh biases are all zero, which would hide a lost one.
        for name, weight in model.named_parameters():
            weight.add_(torch.randn_like(weight), alpha=0.1 if "lora" in name else 0.03)
    task.load_dataset("train", epoch=1)
    sample = apply_to_sample(lambda tensor: tensor.to(device), task.dataset("train").collater(range(24)))
    loss, size, log = criterion(model.to(device, dtype), sample)
    (loss * scale).backward()
    gradients = {
        name: weight.grad.float() / size / scale for name, weight in model.named_parameters() if weight.requires_grad
    }
    return {name: float(value) / size for name, value in log.items()}, gradients


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("task", "data", "flags"),
    [
        ("denoising", "sample_corpus", []),
        ("denoising", "sample_corpus", ["--fragments", "multi", "--checkpoint-activations"]),
        ("data_to_text", "sample_pairs", []),
        ("data_to_text", "sample_pairs", ["--adapter-rank", 3]),
        ("data_to_text", "two_decoder_pairs", ["--activation-fn", "relu"]),
    ],
)
def test_loss_and_gradients_equal_the_plain_paths(build, small_chunks, request, task, data, flags, device):
    arguments = (build, task, request.getfixturevalue(data), *NO_DROPOUT, *flags)
    tuned_log, tuned = one_step(*arguments, device=device, scale=3.0)
    plain_log, plain = one_step(
        *(a for a in arguments if a != "--checkpoint-activations"), "--plain-path", device=device
    )
    assert tuned_log == pytest.approx(plain_log, abs=1e-5)
    torch.testing.assert_close(tuned, plain, atol=1e-5, rtol=0)
    assert max(gradient.abs().max() for gradient in plain.values()) > 0.01


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("dtype", "scale"), [(torch.bfloat16, 1.0), (torch.float16, 16.0)])
@pytest.mark.one_route
def test_half_precision_follows_full_precision(build, sample_pairs, dtype, scale, device):
    arguments = (build, "data_to_text", sample_pairs, *NO_DROPOUT)
    half_log, half = one_step(*arguments, device=device, dtype=dtype, scale=scale)
    full_log, full = one_step(*arguments, "--plain-path", device=device)
    half, full = (torch.cat([gradient.flatten() for gradient in side.values()]) for side in (half, full))
    assert half_log["loss"] == pytest.approx(full_log["loss"], rel=0.01)
    assert (half - full).norm() / full.norm() < 0.03


@pytest.mark.parametrize("device", ["meta", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize(
    ("task", "data", "dtype"),
    [("denoising", "sample_corpus", torch.bfloat16), ("data_to_text", "two_decoder_pairs", torch.float16)],
)
def test_no_pass_waits_for_the_device(build, request, task, data, dtype, device):
    """The meta device holds no values, so it refuses whatever would bring one to the host, or take a shape from one."""
    from fairseq.utils import apply_to_sample

    from prince_fairseq.plugin.tuned.counts import with_token_counts

    task, model, criterion = build(task, request.getfixturevalue(data))
    task.load_dataset("train", epoch=1)
    batch = with_token_counts(task.dataset("train").collater(range(8)))
    expected = criterion(model, {name: value for name, value in batch.items() if name != "token_counts"})[1]
    batch, model = apply_to_sample(lambda tensor: tensor.to(device), batch), model.to(device, dtype)
    if device == "cuda":
        torch.cuda.set_sync_debug_mode("error")
        request.addfinalizer(lambda: torch.cuda.set_sync_debug_mode("default"))
    loss, size, _ = criterion(model, batch)
    loss.backward()
    assert size == expected and model.encoder.embed_tokens.weight.grad is not None
    assert not torch.backends.cuda.cudnn_sdp_enabled()
    del batch["token_counts"]
    with pytest.raises(RuntimeError, match=r"meta|synchronizing"):
        criterion(model, batch)


def test_the_trainer_counts_a_batch_unless_the_users_code_could_change_it(build, sample_pairs):
    from fairseq.dataclass.configs import FairseqConfig
    from fairseq.trainer import Trainer

    task, model, criterion = build("data_to_text", sample_pairs)
    task.load_dataset("train", epoch=1)
    batch, cfg = task.dataset("train").collater(range(3)), FairseqConfig()
    cfg.common.cpu = True
    trainer = Trainer(cfg, task, model, criterion)
    assert trainer._prepare_sample(batch)[0]["token_counts"][1:] == [batch["ntokens"]] * 2
    task.train_step = lambda *_: None
    assert "token_counts" not in trainer._prepare_sample(batch)[0]


def test_recomputed_activations_see_the_same_dropout(build, sample_pairs):
    flags = (build, "data_to_text", sample_pairs, "--attention-dropout", 0.1, "--activation-dropout", 0.1)
    torch.testing.assert_close(one_step(*flags, "--checkpoint-activations")[1], one_step(*flags)[1])


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(build, share):
    from prince_fairseq.plugin.tuned.transformer import _dropout

    torch.manual_seed(0)
    dropped = _dropout(torch.ones(1001, 403), torch.nn.Dropout(share))
    assert dropped.eq(0).float().mean() == pytest.approx(share, abs=0.003)
    assert dropped.mean() == pytest.approx(1, abs=0.005)


def test_other_layers_than_barts_fall_back_to_the_plain_path(build, sample_pairs, caplog):
    assert build("data_to_text", sample_pairs)[1].is_tuned
    assert not build("data_to_text", sample_pairs, "--encoder-normalize-before")[1].is_tuned
    assert "--encoder-normalize-before" in caplog.text


@pytest.mark.parametrize("part", ["encoder.layers.1", "decoder.layers.0.self_attn.k_proj", "decoder.output_projection"])
@pytest.mark.parametrize("is_hook", [True, False])
def test_hooks_and_replaced_layers_are_called(build, sample_pairs, caplog, part, is_hook):
    task, model, criterion = build("data_to_text", sample_pairs)
    module, calls = model.get_submodule(part), []

    class Counting(type(module)):
        def forward(self, *args, **kwargs):
            calls.append(part)
            return super().forward(*args, **kwargs)

    if is_hook:
        module.register_forward_hook(lambda *_: calls.append(part))
    else:
        module.__class__ = Counting
    task.load_dataset("train", epoch=1)
    criterion(model, task.dataset("train").collater(range(2)))
    assert calls == [part] and part in caplog.text


def test_whole_runs_agree_and_resume_on_either_path(sample_pairs, tmp_path):
    from prince_fairseq.checkpoint.reading import read_checkpoint

    flags = (*NO_DROPOUT, "--clip-norm", 0.5, "--weight-decay", 0.1, "--adam-eps", 1e-4, "--update-freq", 2)
    plain = train("data_to_text", sample_pairs, tmp_path / "plain", *flags, "--max-update", 6, "--plain-path")
    mixed = [
        train("data_to_text", sample_pairs, tmp_path / "mixed", *flags, "--max-update", *stage)
        for stage in ([2], [3, "--plain-path"], [6])
    ]
    norms = [[step["gnorm"] for run in runs for step in logged(run, "train_inner")] for runs in ([plain], mixed)]
    assert norms[0] == pytest.approx(norms[1], abs=0.002)
    weights = [read_checkpoint(tmp_path / name / "checkpoint_last.pt")["model"] for name in ("plain", "mixed")]
    torch.testing.assert_close(*weights, atol=1e-5, rtol=0)


def test_the_loss_is_that_of_fairseqs_own_criterion(sample_pairs, tmp_path):
    flags = (*NO_DROPOUT, "--max-update", 2, "--no-save", "--disable-validation")
    runs = [
        train("data_to_text", sample_pairs, tmp_path, *flags, "--criterion", criterion)
        for criterion in ("prince_cross_entropy", "label_smoothed_cross_entropy")
    ]
    ours, stock = ([step[key] for step in logged(run, "train_inner") for key in ("loss", "nll_loss")] for run in runs)
    assert len(ours) == 4
    assert ours == pytest.approx(stock, abs=0.002)
