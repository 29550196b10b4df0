"""Noticing what the tuned path would skip: it calls a layer's parts, and not the layer's `forward` or its hooks."""

from typing import Any

import torch
from torch.nn.modules import module as modules

Layout = dict[str, tuple[Any, ...]]


def layout_of(model: torch.nn.Module) -> Layout:
    """What decides the code that each submodule runs."""
    return {
        name: (
            type(part),
            "forward" in vars(part),
            len(part._forward_hooks) + len(part._forward_pre_hooks),
            len(part._backward_hooks) + len(part._backward_pre_hooks),
        )
        for name, part in model.named_modules()
        if name
    }


def first_change(model: torch.nn.Module, built: Layout) -> str | None:
    if modules._global_forward_hooks or modules._global_forward_pre_hooks or modules._global_backward_hooks:
        return "a hook on all modules"
    now = layout_of(model)
    changed = (name for name in {**built, **now} if built.get(name) != now.get(name))
    return next((f"a hook on, or a change to, {name}" for name in changed), None)
