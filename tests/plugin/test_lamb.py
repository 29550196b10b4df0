import itertools
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from fairseq_commands import logged, train


def run(optimizer_of, device="cpu"):
    torch.manual_seed(0)
    weights = [torch.nn.Parameter(start.to(device)) for start in (torch.randn(20, 7), torch.zeros(7))]
    optimizer = optimizer_of(weights)
    for _ in range(12):
        for weight in weights:
            weight.grad = torch.randn(weight.shape).to(device)
        optimizer.step()
    return [weight.detach().cpu() for weight in weights]


def ours(weights):
    from prince_fairseq.plugin.lamb import PrinceLamb

    return PrinceLamb(SimpleNamespace(lr=[0.01], lamb_betas="(0.9, 0.999)", lamb_eps=1e-6, weight_decay=0.01), weights)


def test_equals_optaxs_lamb():
    optax = pytest.importorskip("optax")

    def theirs(weights):
        lamb = optax.lamb(0.01, eps=1e-6, weight_decay=0.01)
        values = [weight.detach().numpy() for weight in weights]  # Views, so that the weights follow.
        states = [lamb.init(values)]

        def step():
            updates, states[0] = lamb.update([weight.grad.numpy() for weight in weights], states[0], values)
            for value, update in zip(values, updates, strict=True):
                value += np.asarray(update)

        return SimpleNamespace(step=step)

    torch.testing.assert_close(run(ours), run(theirs))


@pytest.mark.gpu
def test_apex_agrees_with_ours():
    pytest.importorskip("apex.optimizers")
    torch.testing.assert_close(run(ours, "cuda"), run(ours), atol=1e-5, rtol=1e-4)


def stand_in_for_apex(weights):
    """Our arithmetic, with the settings that apex's FusedLAMB stores and reads at each step."""
    from prince_fairseq.plugin.lamb import _Lamb

    class Demanding(_Lamb):
        def step(self, closure=None):
            assert all(group["bias_correction"] and group["grad_averaging"] for group in self.param_groups)
            super().step()

    optimizer = ours(weights)
    own = {"bias_correction": True, "grad_averaging": True, "max_grad_norm": float("inf")}
    optimizer.optimizer = Demanding(weights, {**optimizer.optimizer_config, **own})
    return optimizer


def never_apex(weights):
    from prince_fairseq.plugin.lamb import _Lamb

    optimizer = ours(weights)
    optimizer.optimizer = _Lamb(weights, optimizer.optimizer_config)
    return optimizer


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_ours_and_apexs_resume_each_other(device):
    if device == "cuda":
        pytest.importorskip("apex.optimizers")

    def taking_turns(weights):
        makers, state = itertools.cycle([never_apex, ours if device == "cuda" else stand_in_for_apex]), []

        def step():
            optimizer = next(makers)(weights)
            if state:
                optimizer.load_state_dict(state.pop())
            optimizer.step()
            state.append(optimizer.state_dict())

        return SimpleNamespace(step=step)

    torch.testing.assert_close(run(taking_turns, device), run(ours), atol=1e-5, rtol=1e-4)


def test_trains_and_resumes_through_fairseq(sample_pairs, tmp_path):
    flags = ("--optimizer", "prince_lamb", "--lr", 0.01, "--disable-validation", "--max-update")
    whole = logged(train("data_to_text", sample_pairs, tmp_path / "whole", *flags, 8), "train_inner")
    train("data_to_text", sample_pairs, tmp_path / "parts", *flags, 3)
    resumed = logged(train("data_to_text", sample_pairs, tmp_path / "parts", *flags, 8), "train_inner")
    assert whole[-1]["loss"] < whole[0]["loss"] - 0.5
    assert resumed[-1]["loss"] == whole[-1]["loss"]
