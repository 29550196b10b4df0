"""`--optimizer prince_lamb`: LAMB (You et al., 2020). fairseq's own `lamb` runs only with apex."""

import ast
import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, List

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from omegaconf import II

logger = logging.getLogger(__name__)


@dataclass
class PrinceLambConfig(FairseqDataclass):
    lamb_betas: str = field(default="(0.9, 0.999)", metadata={"help": "decay rates of LAMB's two moments"})
    lamb_eps: float = field(default=1e-6, metadata={"help": "added to LAMB's denominator"})
    weight_decay: float = field(default=0.0, metadata={"help": "decoupled weight decay"})
    lr: List[float] = II("optimization.lr")


class _Lamb(torch.optim.Optimizer):
    """Adam's step, with weight decay, rescaled for each tensor to that tensor's own norm."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            group["step"] = group.get("step", 0) + 1  # Where apex keeps it, so that either resumes the other's run.
            for weight in group["params"]:
                if weight.grad is not None:
                    self._update(weight, weight.grad, group)

    def _update(self, weight: torch.Tensor, gradient: torch.Tensor, group: dict[str, Any]) -> None:
        state, (beta1, beta2), step = self.state[weight], group["betas"], group["step"]
        if not state:
            state.update(exp_avg=torch.zeros_like(weight), exp_avg_sq=torch.zeros_like(weight))
        state["exp_avg"].lerp_(gradient, 1 - beta1)
        state["exp_avg_sq"].mul_(beta2).addcmul_(gradient, gradient, value=1 - beta2)
        update = state["exp_avg_sq"].div(1 - beta2**step).sqrt_().add_(group["eps"]).mul_(1 - beta1**step)
        torch.div(state["exp_avg"], update, out=update).add_(weight, alpha=group["weight_decay"])
        weight_norm, update_norm = (each.flatten().dot(each.flatten()).sqrt() for each in (weight, update))
        trust = torch.where((weight_norm > 0) & (update_norm > 0), weight_norm / update_norm, 1.0)
        weight.addcmul_(update, trust, value=-group["lr"])


def _build(weights: list[torch.Tensor], settings: dict[str, Any]) -> torch.optim.Optimizer:
    if torch.cuda.is_available() and weights[0].is_cuda:
        try:
            from apex.optimizers import FusedLAMB

            # Left to itself, apex clips the gradient to norm 1 and adapts only the tensors that decay.
            optimizer = FusedLAMB(weights, **settings, max_grad_norm=float("inf"), use_nvlamb=True)
        except (ImportError, RuntimeError):  # apex raises the latter if it was built without CUDA.
            pass
        else:
            logger.info("using apex's FusedLAMB")
            return optimizer
    return _Lamb(weights, settings)


@register_optimizer("prince_lamb", dataclass=PrinceLambConfig)
class PrinceLamb(FairseqOptimizer):
    def __init__(self, cfg: PrinceLambConfig, params: Iterable[torch.Tensor]) -> None:
        super().__init__(cfg)
        self._optimizer = _build(list(params), self.optimizer_config)

    def load_state_dict(self, state_dict: dict[str, Any], optimizer_overrides: Any = None) -> None:
        """The stored settings replace all of the optimizer's own, and apex needs some that our LAMB does not store."""
        groups = [{**self.optimizer.defaults, **group} for group in state_dict["param_groups"]]
        super().load_state_dict({**state_dict, "param_groups": groups}, optimizer_overrides)

    @property
    def optimizer_config(self) -> dict[str, Any]:
        return {
            "lr": self.cfg.lr[0],
            "betas": ast.literal_eval(self.cfg.lamb_betas),
            "eps": self.cfg.lamb_eps,
            "weight_decay": self.cfg.weight_decay,
        }
