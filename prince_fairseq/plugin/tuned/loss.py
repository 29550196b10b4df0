"""The tied embedding's two uses, lookup and output loss, with one gradient buffer between them.

The logits exist only for a chunk of tokens at a time. Their gradient is taken while they do, in the forward pass.
"""

import math
from typing import Any

import torch
from torch import Tensor

from prince_fairseq.plugin.scores import Scores
from prince_fairseq.plugin.tuned.linear import product
from prince_fairseq.plugin.tuned.memory import large_zeros_like

CHUNK_TOKENS = 768
CPU_BLOCK_SYMBOLS = 2048  # A block's logits stay in the cache while they become probabilities.


class _Lookup(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, embedding: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        ctx.save_for_backward(tokens)
        return embedding.index_select(0, tokens), embedding.detach()

    @staticmethod
    def backward(ctx: Any, from_rows: Tensor, from_output: Tensor) -> tuple[Tensor, None]:
        # A common token gets hundreds of terms, which half precision would sum badly.
        # They go to its first place in sorted order, and its other places stay zero: `unique` would wait for a GPU.
        (tokens,) = ctx.saved_tensors
        ordered = tokens.sort().values
        exact = from_rows.to(torch.promote_types(from_rows.dtype, torch.float32))
        sums = exact.new_zeros(exact.shape).index_add_(0, torch.searchsorted(ordered, tokens), exact)
        return from_output.index_add_(0, ordered, sums.to(from_output.dtype)), None


def look_up(embedding: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
    """The tokens' rows, and the handle on `embedding` that `score_features` must be given."""
    return _Lookup.apply(embedding, tokens)


class _Chunk:
    """The softmax of some tokens, kept as blocks of the vocabulary."""

    def __init__(self, features: Tensor, embedding: Tensor, target: Tensor, smoothing: float) -> None:
        self._features, self._embedding, self._target = features, embedding, target
        self._block = CPU_BLOCK_SYMBOLS if features.is_cpu else len(embedding)
        self._spread = smoothing / (len(embedding) - 1)  # fairseq's definition of label smoothing.
        self._on_target = 1 - smoothing - self._spread
        self._exponentials, peaks, sums, totals, picks = [], [], [], [], []
        for symbols in embedding.split(self._block):
            logits = product(features, symbols).to(torch.promote_types(features.dtype, torch.float32))
            picks.append(logits.gather(1, (target % self._block).clamp(max=len(symbols) - 1)[:, None]))
            totals.append(logits.sum(dim=1))
            peaks.append(logits.amax(dim=1, keepdim=True))
            self._exponentials.append(logits.sub_(peaks[-1]).exp_())
            sums.append(logits.sum(dim=1, keepdim=True))
        peak_by_block = torch.cat(peaks, dim=1)
        log_total = (peak_by_block + torch.cat(sums, dim=1).log()).logsumexp(dim=1)
        self._to_probability = (peak_by_block - log_total[:, None]).exp()
        target_logit = torch.cat(picks, dim=1).gather(1, (target // self._block)[:, None]).squeeze(1)
        self.nll = log_total - target_logit
        self.correct = target_logit >= peak_by_block.amax(dim=1)
        all_nll = len(embedding) * log_total - torch.stack(totals).sum(dim=0)
        self.loss = (self._on_target * self.nll + self._spread * all_nll).sum()

    def add_gradients(self, to_features: Tensor, to_embedding: Tensor | None, scale: Tensor | None) -> None:
        total = torch.zeros_like(to_features, dtype=self.nll.dtype)
        for index, symbols in enumerate(self._embedding.split(self._block)):
            gradient = self._exponentials.pop(0).mul_(self._to_probability[:, index, None]).sub_(self._spread)
            in_block = (self._target // self._block).eq(index).to(gradient.dtype)
            columns = (self._target % self._block).clamp(max=len(symbols) - 1)
            gradient.scatter_add_(1, columns[:, None], -self._on_target * in_block[:, None])
            gradient = (gradient if scale is None else gradient.mul_(scale)).to(symbols.dtype)
            total += product(gradient, symbols.t())
            if to_embedding is not None:
                to_embedding[index * self._block :][: self._block].add_(product(gradient.t(), self._features.t()))
        to_features.copy_(total)


def _run_chunks(
    features: Tensor, embedding: Tensor, target: Tensor, smoothing: float, differentiate: bool, scale: Tensor | None
) -> tuple[Scores, list[Any]]:
    gradients: list[Any] = []
    if differentiate:  # Under an adapter, the embedding is frozen.
        gradients = [torch.empty_like(features), large_zeros_like(embedding) if embedding.requires_grad else None]
    size = math.ceil(len(features) / math.ceil(len(features) / CHUNK_TOKENS))
    parts = []
    for start in range(0, len(features), size):
        tokens = slice(start, start + size)
        chunk = _Chunk(features[tokens], embedding, target[tokens], smoothing)
        parts.append(Scores(chunk.loss[None], chunk.nll, chunk.correct))
        if differentiate:
            chunk.add_gradients(gradients[0][tokens], gradients[1], scale)
        del chunk
    loss, nll, correct = (torch.cat(values) for values in zip(*parts, strict=True))
    return Scores(loss.sum(), nll, correct), gradients


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, features: Tensor, embedding: Tensor, target: Tensor, smoothing: float, training: bool
    ) -> tuple[Tensor, ...]:
        # float16 gradients underflow without the loss scale, which only the backward pass knows: they wait for it.
        early = training and features.dtype != torch.float16
        scores, ctx.gradients = _run_chunks(features, embedding, target, smoothing, early, None)
        ctx.smoothing = smoothing
        ctx.save_for_backward(features, embedding, target)
        ctx.mark_non_differentiable(scores.nll, scores.correct)
        return tuple(scores)

    @staticmethod
    def backward(ctx: Any, scale: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        gradients, ctx.gradients = ctx.gradients, []  # With no other owner, autograd takes them without a copy.
        if not gradients:
            features, embedding, target = ctx.saved_tensors
            gradients = _run_chunks(features, embedding, target, ctx.smoothing, True, scale)[1]
        elif not scale.is_cpu or scale != 1:
            gradients = [None if gradient is None else gradient.mul_(scale) for gradient in gradients]
        return *gradients, None, None, None


def score_features(features: Tensor, embedding: Tensor, target: Tensor, label_smoothing: float) -> Scores:
    """As `score_logits` of `features @ embedding.T`."""
    return Scores(*_OutputLoss.apply(features, embedding, target, label_smoothing, torch.is_grad_enabled()))
